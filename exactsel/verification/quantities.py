"""The numbers that a book prints about a model: their true values, and the formulas that make them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Expr, Integer, betainc_regularized, sqrt

from exactsel.errors import InputError, Undetermined, quoted
from exactsel.exact.field import from_sympy, signed_root, to_sympy
from exactsel.exact.surd import Number
from exactsel.regression.criteria import Terms, criterion_named
from exactsel.regression.fit import Fit
from exactsel.regression.gram import Gram
from exactsel.regression.names import INTERCEPT, Model
from exactsel.regression.problem import Problem


@dataclass(frozen=True)
class Inputs(Terms):
    """What the formula of a statistic may use, besides the terms of a criterion."""

    reduced: Expr = None  # the RSS without the term
    q: Expr = None  # the degrees of freedom of the term
    b: Expr = None  # its coefficient
    v: Expr = None  # the coefficient's variance in units of σ²


@dataclass(frozen=True)
class Statistic:
    """`formula` is the textbook's route to the value. The value itself is `Fit`'s, which knows the degenerate cases."""

    label: str
    latex: str
    formula: Callable[[Inputs], Expr]
    needs: tuple[str, ...] = ()  # fields of `Inputs`, besides k, d and p
    scale_free: bool = True  # whether correlations settle it


def _mse(t: Inputs) -> Expr:
    return t.rss / (t.n - t.p)


def _tail(t: Inputs, tested: Expr, without: Expr) -> Expr:
    return betainc_regularized((t.n - t.p) / 2, tested / 2, 0, t.rss / without)


_RSS, _TSS, _MSE = r"\mathrm{RSS}", r"\mathrm{TSS}", r"\mathrm{RSS}/(n - p)"
_ONE, _OVERALL, _PARTIAL = ("rss", "n"), ("rss", "n", "tss"), ("rss", "n", "reduced", "q")
STATISTICS = {
    "size": Statistic("size", "", lambda t: t.k),
    "parameters": Statistic("number of coefficients", "", lambda t: t.p),
    "df": Statistic("residual degrees of freedom", "n - p", lambda t: t.n - t.p, ("n",)),
    "rss": Statistic("RSS", "", lambda t: t.rss, ("rss",), False),
    "tss": Statistic("TSS", "", lambda t: t.tss, ("tss",), False),
    "ss_regression": Statistic(
        "regression sum of squares", f"{_TSS} - {_RSS}", lambda t: t.tss - t.rss, ("rss", "tss"), False
    ),
    "r2": Statistic("R²", f"1 - {_RSS}/{_TSS}", lambda t: 1 - t.rss / t.tss, ("rss", "tss")),
    "mse": Statistic("MSE", _MSE, _mse, _ONE, False),
    "s": Statistic("s", rf"\sqrt{{{_MSE}}}", lambda t: sqrt(_mse(t)), _ONE, False),
    "f": Statistic(
        "F", rf"\frac{{({_TSS} - {_RSS})/d}}{{{_MSE}}}", lambda t: (t.tss - t.rss) / t.d / _mse(t), _OVERALL
    ),
    "f_p": Statistic("p-value of F", "", lambda t: _tail(t, t.d, t.tss), _OVERALL),
    "coef": Statistic("coefficient", "", lambda t: t.b, ("b",)),
    "se": Statistic("standard error", rf"\sqrt{{v\,{_MSE}}}", lambda t: sqrt(t.v * _mse(t)), (*_ONE, "v")),
    "t": Statistic("t", rf"b/\sqrt{{v\,{_MSE}}}", lambda t: t.b / sqrt(t.v * _mse(t)), (*_ONE, "b", "v")),
    "p": Statistic("p-value", "", lambda t: _tail(t, t.q, t.reduced), _PARTIAL),
    "partial_f": Statistic(
        "partial F",
        rf"\frac{{({_RSS}_0 - {_RSS})/q}}{{{_MSE}}}",
        lambda t: (t.reduced - t.rss) / t.q / _mse(t),
        _PARTIAL,
    ),
    "extra_ss": Statistic(
        "extra sum of squares", f"{_RSS}_0 - {_RSS}", lambda t: t.reduced - t.rss, ("rss", "reduced"), False
    ),
    "partial_r2": Statistic("partial R²", f"1 - {_RSS}/{_RSS}_0", lambda t: 1 - t.rss / t.reduced, ("rss", "reduced")),
    "r2_change": Statistic(
        "change in R²", f"({_RSS}_0 - {_RSS})/{_TSS}", lambda t: (t.reduced - t.rss) / t.tss, ("rss", "reduced", "tss")
    ),
    "term_df": Statistic("degrees of freedom", "", lambda t: t.q, ("q",)),
}
OF_COEFFICIENT = ("coef", "se", "t")
OF_TERM = (*OF_COEFFICIENT, "p", "partial_f", "extra_ss", "partial_r2", "r2_change", "term_df")


@dataclass(frozen=True)
class Quantity:
    """One number about one model. `what` is a key of `STATISTICS`, or "score" for the problem's criterion.

    >>> from exactsel import worked_example
    >>> quantity = Quantity.of(worked_example(), "rss+3k", (0, 2))
    >>> quantity.label, quantity.value
    ('RSS + 3k', 29/2)
    """

    problem: Problem
    what: str
    model: Model
    term: Model = ()  # the columns tested; none stands for the intercept

    @classmethod
    def of(cls, problem: Problem, what: str, model: Model, term: Model = ()) -> "Quantity":
        """Return the quantity, where `what` may also name a criterion."""
        if what in STATISTICS or what == "score":
            return cls(problem, what, model, term)
        return cls(problem.replace(criterion=criterion_named(what)), "score", model, term)

    @cached_property
    def statistic(self) -> Statistic:
        if self.what != "score":
            return STATISTICS[self.what]
        criterion = self.problem.criterion
        return Statistic(criterion.label, criterion.latex, criterion.formula, criterion.needs, criterion.scale_free)

    @property
    def label(self) -> str:
        return self.statistic.label

    @property
    def term_name(self) -> str:
        return self.problem.label(self.term) if self.term else INTERCEPT

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.problem, self.model)

    @property
    def smaller(self) -> Model:
        """The model without the term."""
        return tuple(column for column in self.model if column not in self.term)

    @cached_property
    def value(self) -> Expr | None:
        """The true value; None where it is undefined. Raises `Undetermined` if the givens do not settle it."""
        if self.what in OF_TERM:
            return self._of_term()
        if self.what in ("size", "parameters", "df", "ss_regression"):
            return self.statistic.formula(self.inputs)
        return self.fit.score() if self.what == "score" else getattr(self.fit, self.what)

    def _of_term(self) -> Expr | None:
        if not {*self.term} <= {*self.model} or not (self.term or self.problem.intercept):
            raise InputError(f"{quoted(self.term_name)} is not in the model {self.problem.label(self.model)}.")
        if self.what in OF_COEFFICIENT or (self.what == "p" and not self.term):
            if len(self.term) > 1:
                raise InputError(f"{self.what} is of one coefficient, and the term names {len(self.term)}.")
            if self.term_name not in self.fit.coefficients:
                raise Undetermined("the intercept needs the columns' sums. Add a column named 1 to the cross-products.")
            return self._of_coefficient(self.fit.coefficients[self.term_name])
        if not self.term:
            raise InputError(f"{self.what} is of a predictor, not of the intercept.")
        if self.what in ("p", "partial_f"):
            names = self.problem.names_of(self.term)
            return self.fit.partial_p(names) if self.what == "p" else self.fit.partial_f(names)
        divisor = {"partial_r2": self.inputs.reduced, "r2_change": self.inputs.tss}.get(self.what, 1)
        return self.statistic.formula(self.inputs) if divisor else None

    def _of_coefficient(self, b: Expr | None) -> Expr | None:
        if self.what == "coef":
            return b
        if self.what == "p" or b is None or not self.fit.mse or not self.problem.gram.possible:
            return getattr(self.fit, self.what)[self.term_name]
        # `Fit` would take a root for every coefficient, and each root is factored.
        variance: Number = from_sympy(self.inputs.v * self.fit.mse)
        coefficient: Number = from_sympy(b)
        return signed_root(variance) if self.what == "se" else signed_root(coefficient**2 / variance, coefficient)

    @cached_property
    def inputs(self) -> Inputs:
        """The values that go into the formula. Ask for them only where `value` is defined."""
        scored = self.fit.scored
        counts = Inputs(k=Integer(scored.size), d=Integer(scored.slopes), p=Integer(scored.rank))
        if self.what == "score":
            return Inputs(**vars(scored.terms(self.problem.criterion)))
        return replace(counts, **{name: self._input(name) for name in self.statistic.needs})

    def _input(self, name: str) -> Expr:
        problem, scored = self.problem, self.fit.scored
        match name:
            case "n":
                return Integer(problem.known_rows)
            case "q":
                return Integer(scored.rank - problem.scored(self.smaller).rank if self.term else 1)
            case "rss" | "tss":
                return getattr(self.fit, name)
            case "b":
                return self.fit.coefficients[self.term_name]
            case "reduced" if self.term:
                return to_sympy(problem.scored(self.smaller).known_rss)
            case "reduced":
                return self.fit.rss + self._input("b") ** 2 / self._input("v")
        assert isinstance(problem.source, Gram)
        solution = self.fit.solution
        if not self.term:
            return to_sympy(solution.intercept_variance(problem.known_rows))
        return to_sympy(solution.slope_variances[solution.basis.index(self.term[0])])


@dataclass(frozen=True)
class Product:
    """The inner product or the correlation of two columns, given by position. The response is the last column."""

    problem: Problem
    what: str
    columns: tuple[int, int]
    centred: bool

    @property
    def label(self) -> str:
        return "correlation" if self.what == "correlation" else "centred " * self.centred + "inner product"

    def _entry(self, i: int, j: int) -> Number:
        problem, gram = self.problem, self.problem.gram
        if gram.means is not None and not self.centred:
            return gram.entries[i][j] + problem.known_rows * gram.means[i] * gram.means[j]
        if self.centred and not problem.intercept:
            raise InputError(f"the {self.label} is taken about the means, and the problem has no intercept.")
        return gram.entries[i][j]

    @cached_property
    def value(self) -> Expr | None:
        i, j = self.columns
        if self.what == "inner":
            return to_sympy(self._entry(i, j))
        lengths = self._entry(i, i) * self._entry(j, j)
        return signed_root(self._entry(i, j) ** 2 / lengths, self._entry(i, j)) if lengths > 0 else None
