
// Conveniences only: the page says everything without them.
for (const block of document.querySelectorAll(".block")) {
  const text = block.querySelector("pre");
  const button = block.appendChild(document.createElement("button"));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

// A touch screen shows no tooltips, so a cell's is repeated under its figure. In a picture, the cells
// that hold the same source light up.
for (const figure of document.querySelectorAll("figure")) {
  const readout = figure.querySelector("output");
  readout.textContent = "Point at a square to read it.";
  figure.addEventListener("pointerover", ({ target }) => {
    if (!target.matches("i[title]")) return;
    readout.textContent = target.title;
    for (const cell of figure.querySelectorAll(".lit")) cell.classList.remove("lit");
    const { source } = target.dataset;
    const kin = source ? figure.querySelectorAll(`[data-source="${source}"]`) : [target];
    for (const cell of kin) cell.classList.add("lit");
  });
}
