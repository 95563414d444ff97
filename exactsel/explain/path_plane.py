"""A path of two predictors in the plane that they span, with true angles. Points are complex numbers."""

from cmath import exp, phase
from collections.abc import Sequence
from itertools import pairwise
from math import degrees
from typing import Any

from exactsel.errors import InputError
from exactsel.exact.printing import show
from exactsel.explain.canvas import COLOURS, drawing
from exactsel.explain.path_labels import Sheet, plain_name, settle
from exactsel.explain.path_numbers import shown
from exactsel.explain.path_profiles import Profiles
from exactsel.explain.path_tables import runs
from exactsel.search.paths import TITLES, Path
from exactsel.search.paths.real import Real, precisely

_COLUMN = 1.12  # a column's drawn length, where the projection of y has length 1
_JOINT = "#7B3294"  # a move on both columns
_RESIDUALS = 12  # Of a longer path, only a few residuals are drawn.
_ARROWS = 300  # A finer staircase is one line.
_WIDTH = 6.4


def spans_plane(path: Path) -> bool:
    """Tell whether a path has exactly two predictors, and they are independent."""
    return len(path.problem.names) == 2 and path.space.rank == 2


def plane_figure(path: Path, answer: bool = True, profiles: bool = False) -> Any:
    """Return the drawing of the plane, with the coefficient profiles below it if asked.

    Without `answer` it shows only the columns and the projection of the response, and is the same for every method.
    """
    if not spans_plane(path):
        raise InputError("the drawing of the plane needs exactly two predictors, which must be independent.")
    plane = Plane(path, answer)
    left, right, bottom, top = plane.bounds
    height = min(5.6, max(2.4, _WIDTH * (top - bottom) / (right - left)))
    words = f"{TITLES[path.method]} in the plane of" if answer else "The plane of"
    title = f"{words} {' and '.join(plane.names)}"
    with drawing(_WIDTH + 0.4, height + 0.9 + 3.2 * profiles, title) as figure:
        parts = figure.subfigures(2, height_ratios=[height + 0.9, 3.2]) if profiles else [figure]
        axes = parts[0].subplots()
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        axes.set_axis_off()
        parts[0].suptitle(title, fontsize=11)
        parts[0].supxlabel(plane.caption, fontsize=8, color="0.3")
        below = Profiles(parts[1].subplots(), path) if profiles else None
        settle(figure)
        plane.draw(Sheet(axes))
        if below:
            below.label()
    return figure


class Plane:
    """The first column points to the right, and the second into the upper half of the plane."""

    def __init__(self, path: Path, answer: bool) -> None:
        self.path, self.answer, space = path, answer, path.space
        self.names = [plain_name(name) for name in path.problem.names]
        self.response = plain_name(path.problem.response)
        self.target_name = "ŷ" if self.response == "y" else f"projection of {self.response}"
        self.runs = runs(path) if answer else []
        if path.method == "stagewise" and len(path.steps) <= 3 * _RESIDUALS:
            self.runs = [range(i, i + 1) for run in self.runs for i in run]
        gram, full = space.gram, space.least_squares
        with precisely():
            self.lengths = [space.lengths[j].ball for j in (0, 1)]
            area = self.lengths[0] * self.lengths[1]
            self.cosine = Real.of(gram[0][1]).ball / area
            self.sine = Real.of(full.determinant, space.multiplier**2).ball.sqrt() / area
            explained = Real.of(gram[-1][-1] * full.determinant * space.multiplier - full.rss)
            self.flat = not explained.sign  # The response is orthogonal to the plane.
            self.unit = (explained.ball / Real.of(full.determinant * space.multiplier).ball).sqrt() + self.flat
            self.target = self._point(space.slopes(full))
            self.tips = [0j, *(self._point(path.steps[run[-1]].inner_coefficients) for run in self.runs)]
        self.columns = [1 + 0j, complex(float(self.cosine), float(self.sine))]

    def _point(self, coefficients: Sequence[Real]) -> complex:
        a, b = (value.ball * length / self.unit for value, length in zip(coefficients, self.lengths))
        return complex(float(a + b * self.cosine), float(b * self.sine))

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        points = [*self.tips, self.target, *(_COLUMN * column for column in self.columns)]
        xs, ys = [z.real for z in points], [z.imag for z in points]
        margin = 0.17 * max(max(xs) - min(xs), max(ys) - min(ys))
        sides = margin * (1 + max(map(len, [*self.names, self.target_name])) / 16)
        return min(xs) - sides, max(xs) + sides, min(ys) - margin, max(ys) + margin

    @property
    def caption(self) -> str:
        centred = "centred " * self.path.problem.intercept
        lines = [f"Angles are true; the {centred}columns show direction only."]
        if self.target_name == "ŷ":
            lines[0] += " ŷ is the projection of y on the plane."
        if len(self.tips) > 1:
            lines.append("Each move starts at the tip of the last. Dashed: the residual's part in the plane.")
        return "\n".join(lines)

    def draw(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.point = abs(complex(*(sheet.to_data((1, 0)) - sheet.to_data((0, 0)))))  # the length of one point
        for column in self.columns:
            self._line([-2 * column, 2 * column], color="0.8", linewidth=0.6, zorder=0)
            self._arrow(0, _COLUMN * column, "0.35", 1.1, zorder=1)
        self._arrow(0, self.target, "black", 1.5, zorder=2)
        self._line([self.target], color="black", marker="o", markersize=3.5, zorder=6)
        self._arc(0, *self.columns, 24)
        moves, residuals = self._moves(), self._residuals()
        bisector = self._bisector()
        # The labels that matter most choose first.
        for column, name in zip(self.columns, self.names):
            sheet.label(name, [_COLUMN * column], column, fontsize=12)
        sheet.label(self.target_name, [self.target], self.target or -1j, fontsize=12)
        opening = phase(self.columns[1])
        on_arc = [24 * self.point * exp(1j * opening * share) for share in (0.5, 0.25, 0.75)]
        sheet.label(f"{degrees(opening):.4g}°", on_arc, on_arc[0], fontsize=8, color="0.3")
        for text, start, end, colour in [*moves, *bisector, *residuals]:
            along = [start + share * (end - start) for share in (0.5, 0.35, 0.65, 0.2, 0.8)]
            outward = 1j * (end - start) * (-1 if ((self.target / 2 - start) / (end - start)).imag > 0 else 1)
            sheet.label(text, along, outward, 44, fontsize=9, color=colour)

    def _line(self, places: Sequence[complex], **look: Any) -> None:
        self.sheet.axes.plot([z.real for z in places], [z.imag for z in places], **look)
        self.sheet.avoid(places)

    def _arrow(self, start: complex, end: complex, colour: str, width: float, zorder: float) -> None:
        points = abs(end - start) / self.point
        if points < 5:
            return self._line([start, end], color=colour, linewidth=min(width, 1.2), zorder=zorder)
        look = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "mutation_scale": min(13, 0.6 * points)}
        ends = (end.real, end.imag), (start.real, start.imag)
        self.sheet.axes.annotate("", *ends, arrowprops=look | {"shrinkA": 0, "shrinkB": 0}, zorder=zorder)
        return self.sheet.avoid([start, end])

    def _arc(self, centre: complex, start: complex, end: complex, radius: float) -> None:
        first, turn = start / abs(start) * radius * self.point, phase(end / start)
        self._line([centre + first * exp(1j * turn * k / 24) for k in range(25)], color="0.4", linewidth=0.7)

    def _moves(self) -> list[tuple[str, complex, complex, str]]:
        """Draw the moves, and return their labels."""
        path, labels = self.path, []
        if len(self.runs) > _ARROWS:
            self._line(self.tips, color=_JOINT, linewidth=1.4, zorder=4)
            return []
        for run, (start, end) in zip(self.runs, pairwise(self.tips)):
            step, before = path.steps[run[-1]], path.steps[run[0] - 1]
            colour = COLOURS[step.moving[0]] if len(step.moving) == 1 else _JOINT
            self._arrow(start, end, colour, 2 if len(self.runs) <= _RESIDUALS else 1.4, zorder=4)
            if path.method != "stagewise" and abs(end - start) > 9 * self.point:
                with precisely():
                    changes = [(step.inner_coefficients[j] - before.inner_coefficients[j], j) for j in step.moving]
                    terms = " ".join(f"{_signed(change)} {self.names[j]}" for change, j in changes if change.sign)
                labels.append((f"{run[0]}:  {terms}", start, end, colour))
            if path.method in ("pursuit", "omp") and len(step.moving) == 1:
                self._right_angle(start, end)
        if path.method == "stagewise" and self.runs:
            count = len(path.steps) - 1
            text = f"{count:,} step{'s' * (count > 1)} of ε = {_short(path.step)}"
            labels.append((text, 0j, next(tip for tip in self.tips[::-1] if tip), "0.2"))
            longest = max(pairwise(self.tips), key=lambda move: abs(move[1] - move[0]))
            labels[0] = (text, *longest, "0.2")
        return labels[:_RESIDUALS]

    def _right_angle(self, start: complex, corner: complex) -> None:
        side, arms = 6 * self.point, [start - corner, self.target - corner]
        if min(map(abs, arms)) > 3 * side:
            a, b = (side * arm / abs(arm) for arm in arms)
            self._line([corner + a, corner + a + b, corner + b], color="0.4", linewidth=0.7)

    def _residuals(self) -> list[tuple[str, complex, complex, str]]:
        """Draw the residuals that are long enough to see, and return their labels."""
        marked = [
            (run[-1], tip) for run, tip in zip(self.runs, self.tips[1:]) if abs(self.target - tip) > 3 * self.point
        ]
        labels = []
        for index, tip in marked[:: len(marked) // 4 + 1] if len(marked) > _RESIDUALS else marked:
            self._line([tip, self.target], color="0.45", linewidth=0.8, linestyle=(0, (4, 3)), zorder=3)
            # A residual that the next move covers needs no name of its own.
            covered = index + 1 == len(self.path.steps) - 1 and self.path.stop == "least_squares"
            if abs(self.target - tip) > 24 * self.point:
                labels.append((plain_name(f"r{index}"), tip, self.target, "0.35" if not covered else "0.2"))
        return labels

    def _bisector(self) -> list[tuple[str, complex, complex, str]]:
        """Where LAR or the lasso moves at equal angles to the columns, draw both angles."""
        path, gram = self.path, self.path.space.gram
        if not path.has_knots or (path.scale == "raw" and gram[0][0] != gram[1][1]):
            return []
        for run, (start, end) in zip(self.runs, pairwise(self.tips)):
            if len(path.steps[run[0]].moving) == 2 and (points := abs(end - start) / self.point) > 20:
                for j, value in path.steps[run[0] - 1].inner_correlations.items():
                    arm = value.sign * self.columns[j]
                    self._line([start, start + arm * min(points, 70) * self.point], color=COLOURS[j], linewidth=0.7)
                    self._arc(start, arm, end - start, min(points / 2, 26) + 4 * j)
                return [("bisector", start, end, _JOINT)]
        return []


def _short(value: Any) -> str:
    return show(value, 3).replace("sqrt", "√").replace("*", "·")


def _signed(value: Real) -> str:
    size = _short(shown(abs(value), 3))
    return ("+ " if value.sign > 0 else "− ") + size
