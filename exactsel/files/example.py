"""The worked example, on which forward selection misses the best model."""

from exactsel.regression.problem import Problem

BASIS = {
    "a": [1, 1, 1, 1, -1, -1, -1, -1],
    "b": [1, 1, -1, -1, 1, 1, -1, -1],
    "c": [1, -1, 1, -1, 1, -1, 1, -1],
    "r": [1, -1, -1, 1, 1, -1, -1, 1],
}
RECIPE = {"x1": "a", "x2": "b", "x3": "a + b + c", "y": "3*a + 3*b + 2*r"}


def worked_example() -> Problem:
    """Return eight rows built from the orthonormal columns a, b, c and r, scored by RSS + 2k.

    >>> worked_example().fit(["x1", "x3"]).rss
    17/2
    """
    return Problem(BASIS, scale="1/sqrt(8)", define=RECIPE, predictors=["x1", "x2", "x3"], criterion="rss+2k")
