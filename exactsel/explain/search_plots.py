"""Drawings of subset searches: score against size, and the lattice of subsets."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from math import comb, isnan
from textwrap import fill
from typing import Any

from exactsel.exact.printing import show
from exactsel.explain.canvas import COLOURS, coordinate, drawing
from exactsel.regression.names import Model
from exactsel.search.results import METHODS, Search

LATTICE_PREDICTORS = 5
_LOOKS = {
    "best": {"color": COLOURS[2], "marker": "o", "linestyle": "-", "linewidth": 3.5, "markersize": 9},
    "forward": {"color": COLOURS[1], "marker": "^", "linestyle": "--", "linewidth": 1.5, "markersize": 6},
    "backward": {"color": COLOURS[0], "marker": "v", "linestyle": ":", "linewidth": 1.8, "markersize": 6},
    "stepwise": {"color": COLOURS[3], "marker": "s", "linestyle": "-.", "linewidth": 1.5, "markersize": 6},
}
_BEND = {"forward": 0.12, "backward": 0.12, "stepwise": 0.2}


def search_figure(searches: Sequence[Search]) -> Any:
    """Return the scores by size and, for up to five predictors, the lattice with the paths on it."""
    problem = searches[0].problem
    count = len(problem.units)
    if not 0 < count <= LATTICE_PREDICTORS or problem.anonymous:
        with drawing(7, 4.4, "Score against model size for each search") as figure:
            draw_scores(figure.subplots(), searches)
        return figure
    height = 0.95 * (count + 1) + 0.6
    with drawing(
        max(7, 1.15 * comb(count, count // 2)), 3.4 + height, "Scores by size, and the lattice of subsets"
    ) as figure:
        upper, lower = figure.subplots(2, 1, height_ratios=[3, height])
        draw_scores(upper, searches)
        draw_lattice(lower, searches)
    return figure


def draw_scores(axes: Any, searches: Sequence[Search]) -> None:
    """Draw each search's scores, or its RSS if no score is finite, and ring each selection."""
    problem = searches[0].problem
    finite = any(not isnan(coordinate(step.score)) for search in searches for step in search.steps)
    value, label = ("score", problem.criterion.label) if finite else ("rss", "RSS")
    for number, search in enumerate(searches):
        look, chosen = _LOOKS[search.method], search.selection
        heights = [coordinate(getattr(step, value)) for step in search.steps]
        axes.plot([step.size for step in search.steps], heights, label=METHODS[search.method], **look)
        if chosen:
            ring = {"markersize": 15 + 5 * number, "markerfacecolor": "none", "color": look["color"], "clip_on": False}
            axes.plot(chosen.size, coordinate(getattr(chosen, value)), "o", **ring)
    hidden = sorted({step.size for s in searches for step in s.steps if isnan(coordinate(getattr(step, value)))})
    absent = f" (no finite {label} at {', '.join(map(str, hidden[:6]))}{', …' * (len(hidden) > 6)})" if hidden else ""
    axes.set(xlabel=f"Predictors{absent}", ylabel=label, title=f"{label} by size; a ring marks each selection")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.margins(0.06, 0.12)
    axes.legend()


def draw_lattice(axes: Any, searches: Sequence[Search]) -> None:
    """Draw every subset with its RSS and score, the greedy paths as arrows, and the best of each size shaded."""
    problem = searches[0].problem
    units = problem.units
    # Long names are numbered, and a key stands below.
    short = all(len(name) <= 3 for name in units.values())
    tags = {unit: name if short else str(number + 1) for number, (unit, name) in enumerate(units.items())}
    widest = comb(len(units), len(units) // 2)
    places: dict[Model, tuple[float, int]] = {}
    titles: dict[Model, str] = {}
    for level in range(len(units) + 1):
        row = list(combinations(units, level))
        for place, chosen in enumerate(row):
            model = tuple(sorted(problem.forced + sum(chosen, ())))
            places[model] = ((place + 0.5) / len(row) - 0.5) * min(widest, 1.6 * len(row)), -level
            titles[model] = ",".join(tags[unit] for unit in chosen) or ("forced" if problem.forced else "none")
    for (a, (ax, ay)), (b, (bx, by)) in combinations(places.items(), 2):
        if ay - by == 1 and {*a} <= {*b}:
            axes.plot([ax, bx], [ay, by], color="0.85", linewidth=0.8, zorder=0)
    best = next((search for search in searches if search.method == "best"), None)
    leading = {model for step in best.steps for model in (step.model, *step.tied)} if best else set()
    boxes = {}
    for model, (x, y) in places.items():
        fit, optimal = problem.scored(model), best and best.selection and best.selection.model == model
        values = [f"{key} {show(v, 4)}" for key, v in (("RSS", fit.rss), ("score", fit.score)) if v is not None]
        box = {"boxstyle": "round,pad=0.3", "facecolor": "#d5f0e6" if model in leading else "white"}
        edge = {"edgecolor": COLOURS[2] if model in leading else "0.6", "linewidth": 2.5 if optimal else 0.8}
        text = "\n".join([titles[model], *values])
        boxes[model] = axes.text(x, y, text, ha="center", va="center", fontsize=8, bbox=box | edge, zorder=2)
    for search in searches:
        for start, end in pairwise(search.steps if search is not best else ()):
            look = _LOOKS[search.method]
            arrow = {"arrowstyle": "-|>", "color": look["color"], "linewidth": 2, "shrinkA": 1, "shrinkB": 1}
            ends = {"patchA": boxes[start.model].get_bbox_patch(), "patchB": boxes[end.model].get_bbox_patch()}
            bend = {"connectionstyle": f"arc3,rad={_BEND[search.method]}"}
            axes.annotate("", places[end.model], places[start.model], arrowprops=arrow | ends | bend, zorder=3)
    key = "" if short else fill(";  ".join(f"{tags[unit]} = {name}" for unit, name in units.items()), 90)
    shading = "; shaded: best of its size" if best else ""
    axes.set(
        xlim=(-widest / 2 - 0.1, widest / 2 + 0.1), ylim=(-len(units) - 0.4, 0.4), xticks=[], yticks=[], xlabel=key
    )
    axes.set_title(f"Every subset, with the paths in the colours above{shading}")
    axes.spines[:].set_visible(False)
