import pytest

from tests.search.subsets import hard


@pytest.mark.parametrize("kind", ["ordinary", "dependent", "perfect fit"])
@pytest.mark.parametrize("start", [(), (0, 1, 2)])
def test_many_columns_at_once_give_the_tableau_of_one_at_a_time(kind, start):
    stepwise = root = hard(kind, 0, 11).gram.state(start)
    for column in range(3, 11):
        stepwise = stepwise.move([column])
    for keep in [(), None]:
        moved = root.move(range(3, 11), keep)
        assert (moved.rss, moved.determinant) == (stepwise.rss, stepwise.determinant)
        assert (moved.basis, moved.aliased) == (stepwise.basis, stepwise.aliased)
    assert moved.rows == stepwise.rows
