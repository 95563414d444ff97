import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix, Rational, eye, oo, sqrt, zeros

from exactsel import InputError, Problem, worked_example
from exactsel.errors import LimitError
from exactsel.exact.printing import rounded_form
from tests import reference
from tests.reference import problem_of, tables


@given(tables(), st.booleans())
def test_a_fit_is_the_orthogonal_projection(rows, intercept):
    fit, model = problem_of(rows, intercept=intercept).fit(), range(len(rows[0]) - 1)
    H, X, y = fit.projection, reference.design(rows, model, intercept), Matrix(rows)[:, -1]
    assert H == H.T == H * H == reference.hat(rows, model, intercept)
    assert X.T * fit.residuals == zeros(X.cols, 1)
    assert (fit.fitted, fit.residuals, fit.leverages) == (H * y, (eye(len(rows)) - H) * y, H.diagonal().T)
    assert (fit.rss, fit.rank, fit.residual_df) == (fit.residuals.dot(fit.residuals), H.trace(), len(rows) - H.trace())
    assert X * Matrix([value or 0 for value in fit.coefficients.values()]) == fit.fitted
    assert [name for name, value in fit.coefficients.items() if value is None] == list(fit.aliased)


@given(tables(), st.booleans())
def test_rss_never_rises_with_a_larger_model(rows, intercept):
    problem = problem_of(rows, intercept=intercept)
    rss = {model: problem.fit(model).rss for model in reference.subsets(len(problem.names))}
    assert all(rss[large] <= rss[small] for small in rss for large in rss if {*small} <= {*large})


@given(tables(max_predictors=2, min_rows=4), st.booleans())
def test_press_is_the_leave_one_out_error(rows, intercept):
    fit, errors = problem_of(rows, intercept=intercept).fit(), []
    X, y = reference.design(rows, fit.model, intercept), Matrix(rows)[:, -1]
    X = X[:, list(X.rref()[1])]
    for left_out in range(len(rows)):
        others = [i for i in range(len(rows)) if i != left_out]
        A, b = X[others, :], y[others, :]
        if A.rank() < X.cols:
            assert fit.score("press") is None
            return
        errors.append(y[left_out] - ((X[left_out, :] * (A.T * A).solve(A.T * b))[0] if X.cols else 0))
    assert fit.score("press") == sum(error**2 for error in errors)


X = [[1, 2], [2, 1], [3, 5], [4, 3], [5, 7], [6, 4], [7, 9]]
Y = [3, 2, 7, 4, 9, 9, 10]


@pytest.mark.parametrize("intercept", [True, False])
def test_every_statistic_agrees_with_statsmodels(intercept):
    from statsmodels.regression.linear_model import OLS

    peer = OLS(Y, [[1] * intercept + row for row in X]).fit()
    fit = Problem(X, Y, intercept=intercept).fit()
    for ours, theirs in [
        (fit.coefficients, peer.params),
        (fit.se, peer.bse),
        (fit.t, peer.tvalues),
        (fit.p, peer.pvalues),
    ]:
        assert [float(value) for value in ours.values()] == pytest.approx(list(theirs), rel=1e-9)
    ours = [fit.rss, fit.r2, fit.adj_r2, fit.mse, fit.s**2, fit.f, fit.f_p, fit.partial_f("x2"), fit.partial_p("x2")]
    ours += [fit.score("aic:statsmodels"), fit.score("bic:statsmodels"), fit.tss]
    theirs = [peer.ssr, peer.rsquared, peer.rsquared_adj, peer.scale, peer.scale, peer.fvalue, peer.f_pvalue]
    theirs += [peer.tvalues[-1] ** 2, peer.pvalues[-1], peer.aic, peer.bic, peer.ssr + peer.ess]
    assert [float(value) for value in ours] == pytest.approx(theirs, rel=1e-9)


def test_the_worked_example_with_its_square_roots():
    problem = worked_example()
    assert problem.X[0, :] == Matrix([[1, 1, 3]]) / sqrt(8)
    assert [problem.fit(model).rss for model in ([], "x1", "x3", "x1,x3", "x1,x2")] == [22, 13, 10, Rational(17, 2), 4]
    fit = problem.fit("x1,x3")
    assert fit.score() == Rational(25, 2)
    assert (fit.projection * problem.y).expand() == fit.fitted == (problem.X * Matrix([3, 0, 3]) / 2).expand()


def test_irrational_inner_products():
    rows = [[sqrt(2), 1, 1], [1, sqrt(3), 2], [0, 1, sqrt(2)], [2, 0, 5]]
    fit, X, y = problem_of(rows).fit(), reference.design(rows, [0, 1]), Matrix(rows)[:, -1]
    assert (X.T * (y - X * Matrix([*fit.coefficients.values()]))).expand() == zeros(3, 1)
    assert fit.residuals.dot(fit.residuals).expand() == fit.rss
    assert rounded_form(fit.t["x1"] ** 2, 30) == rounded_form(fit.partial_f("x1"), 30)


def test_scales_that_no_double_survives():
    rows = [[10**30 + a, Rational(b, 10**30), y] for (a, b), y in zip(X, Y)]
    assert problem_of(rows).fit().rss == Problem(X, Y).fit().rss


def test_a_perfect_fit():
    fit = Problem(X, [2 * a - 1 for a, _ in X]).fit()
    assert (fit.rss, fit.r2, fit.f, fit.f_p, fit.score("aic"), fit.score("cp")) == (0, 1, oo, 0, -oo, None)
    assert ([*fit.se.values()], [*fit.t.values()], [*fit.p.values()]) == ([0] * 3, [-oo, oo, None], [0, 0, None])
    assert fit.partial_f("x2") is None


def test_no_degrees_of_freedom_and_a_constant_response():
    saturated = Problem(X[:3], Y[:3]).fit()
    assert (saturated.mse, saturated.s, saturated.f, saturated.se["x1"], saturated.p["x1"]) == (None,) * 5
    assert (saturated.score("bic"), saturated.score("rss+2k")) == (None, 4)
    constant = Problem(X, [5] * 7).fit()
    assert (constant.rss, constant.r2, constant.adj_r2, constant.f) == (0, None, None, None)


def test_the_later_of_dependent_columns_is_aliased():
    fit = Problem([[4, a, b, a + b] for a, b in X], Y).fit()
    assert (fit.aliased, fit.rank, fit.se["x4"], fit.partial_f("x4")) == (("x1", "x4"), 3, None, None)
    assert fit.score("bic") == Problem(X, Y).fit().score("bic")
    assert fit.score("rss+1k") == fit.rss + 4


def test_refusals():
    with pytest.raises(InputError, match="'x2' is not in the model x1"):
        Problem(X, Y).fit("x1").partial_f("x2")
    with pytest.raises(LimitError, match="2,000 rows"):
        _ = Problem(range(2001), range(2001)).fit().projection


def test_the_inner_product_of_two_residuals():
    rows = [[*x, y] for x, y in zip(X, Y)]
    residuals = (eye(len(rows)) - reference.hat(rows, [0])) * Matrix(rows)
    assert Rational(str(Problem(X, Y).solve((0,)).residual_product(1, 2))) == residuals[:, 1].dot(residuals[:, 2])


def test_a_small_coefficient_of_a_perfect_fit_has_an_infinite_t():
    assert Problem([2, 4, 8], [1, 2, 4]).fit().t["x1"] == oo


def test_the_only_predictor_can_be_tested():
    fit = Problem(X, Y).fit(["x1"])
    assert fit.partial_f("x1") == fit.f
