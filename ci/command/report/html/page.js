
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

const filters = document.querySelector(".filters");
const selects = filters ? [...filters.querySelectorAll("select")] : [];
const cards = [...document.querySelectorAll(".finding")];
const shownIn = (part) => part.querySelectorAll(".finding:not([hidden])").length;

function applyFilters() {
  const chosen = selects.filter((select) => select.value);
  for (const card of cards) {
    card.hidden = !chosen.every(({ name, value }) => card.dataset[name].split(" ").includes(value));
  }
  // A group's heading speaks of all its findings, so under a filter it shows which are left.
  for (const group of document.querySelectorAll(".cause")) {
    group.hidden = !shownIn(group);
    group.open = chosen.length > 0;
  }
  for (const section of document.querySelectorAll("#findings > section")) {
    section.hidden = !shownIn(section);
    section.querySelector(".count").textContent = shownIn(section);
  }
  filters.querySelector("p").textContent = `${shownIn(document)} of ${cards.length} findings`;
}

function filterBy(values) {
  for (const select of selects) select.value = values[select.name] ?? "";
  if (filters) applyFilters();
}

// A link to a card unfolds it, even if a filter hides it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches("details")) return;
  if (target.closest("[hidden]")) filterBy({});
  target.open = (target.closest(".cause") ?? target).open = true;
  target.scrollIntoView();
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener("change", applyFilters);
  filters.querySelector("button").addEventListener("click", () => filterBy({}));
  applyFilters();
}
for (const tile of document.querySelectorAll(".tile")) {
  tile.addEventListener("click", () => filterBy(tile.dataset));
}
for (const link of document.querySelectorAll(".ranking a")) {
  link.addEventListener("click", () => reveal(link.hash));
}
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
