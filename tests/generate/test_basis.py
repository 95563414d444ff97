from operator import mul

import pytest

from exactsel.files.example import BASIS
from exactsel.generate.basis import sign_vectors


@pytest.mark.parametrize("rows", [*range(8, 64, 4), 1000])
def test_vectors_are_centred_orthogonal_signs(rows):
    vectors = [(1,) * rows, *sign_vectors(rows)]
    assert len(vectors) == (rows if rows < 32 else 16)
    assert {sign for vector in vectors for sign in vector} == {1, -1}
    for i, u in enumerate(vectors):
        assert [sum(map(mul, u, v)) for v in vectors] == [rows * (i == j) for j in range(len(vectors))]


def test_eight_rows_start_with_the_worked_examples_basis():
    assert [list(vector) for vector in sign_vectors(8)[:4]] == list(BASIS.values())
