"""Draws the geometric means as an SVG bar chart."""

from html import escape

from results import BEST_PEER, NOT_PEERS, OURS, Mean

NAMES = {
    OURS: "Stridewise",
    BEST_PEER: "Best peer, case by case",
    "executorch": "ExecuTorch",
    "xnnpack": "XNNPACK",
    "onednn": "oneDNN",
    "eigen": "Eigen",
}
TITLES = {
    "models/permute_copy": "Model permutes",
    "random/permute_copy": "Random permutes",
    "models/repeat": "Model repeats",
    "random/repeat": "Random repeats",
    "rows": "Slice, cat, split, pad, flip, roll, index_select",
    "elementwise": "Selections, comparisons and arithmetic",
}
COLOURS = {OURS: "#0969da", BEST_PEER: "#57606a"}
PEER_COLOUR = "#afb8c1"
WIDTH, MARGIN, BARS_LEFT, BARS_WIDTH, ROW = 720, 16, 190, 470, 19


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def _bars(means: dict[str, Mean]) -> list[tuple[str, float]]:
    peers = sorted((n for n in means if n not in NOT_PEERS), key=lambda n: -means[n].speed)
    best = [BEST_PEER] if len(peers) > 1 else []
    return [(name, means[name].speed) for name in (OURS, *best, *peers)]


def draw(groups: dict[str, dict[str, Mean]]) -> str:
    """Shows the standard workloads if there are any, and otherwise every group."""
    shown = [group for group in TITLES if group in groups] or list(groups)
    fastest = max(speed for group in shown for _, speed in _bars(groups[group]))
    scale = BARS_WIDTH / max(fastest, 1)
    memcpy_x = BARS_LEFT + scale
    bold = 'font-weight="600"'

    y = MARGIN + ROW
    heading = "Speed relative to memcpy: one thread, geometric mean, longer is faster"
    parts = [_text(MARGIN, y - 6, heading, f'font-size="15" {bold}')]
    top = y = y + ROW
    parts.append(_text(memcpy_x, y - 4, "memcpy", 'text-anchor="middle"'))
    for group in shown:
        title = f"{TITLES.get(group, group)} ({groups[group][OURS].cases} cases)"
        parts.append(_text(MARGIN, y + 13, title, bold))
        for name, speed in _bars(groups[group]):
            y += ROW
            length = speed * scale
            parts += [
                _text(BARS_LEFT - 8, y + 13, NAMES.get(name, name), 'text-anchor="end"'),
                f'<rect x="{BARS_LEFT}" y="{y + 2}" width="{length:.1f}" height="{ROW - 4}" '
                f'fill="{COLOURS.get(name, PEER_COLOUR)}"/>',
                _text(BARS_LEFT + length + 6, y + 13, f"{speed:.2f}"),
            ]
        y += ROW + 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + MARGIN}" '
            'font-family="sans-serif" font-size="12" fill="#1f2328">',
            f"<title>{heading}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            f'<path d="M{memcpy_x:.0f} {top}V{y}" stroke="#8c959f" stroke-dasharray="4 3"/>',
            *parts,
            "</svg>\n",
        ]
    )
