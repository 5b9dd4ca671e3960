import numpy as np
import pytest

from speechsyntax.io.same_length import same_length_batches


@pytest.mark.parametrize("seed", range(5))
def test_every_row_comes_once_in_order_unpadded_and_within_the_limit(seed):
    random = np.random.default_rng(seed)
    lengths = np.repeat(random.choice([0, 2, 3, 11], 20), random.integers(1, 9, 20))
    rows = [random.random(length) for length in lengths]
    batches = list(same_length_batches(enumerate(rows), 10))
    assert [name for names, _ in batches for name in names] == list(range(len(rows)))
    for names, batch in batches:
        assert np.array_equal(batch, [rows[name] for name in names])
        assert batch.size <= 10 or len(batch) == 1


def test_batches_are_as_full_as_they_can_be():
    batches = same_length_batches(enumerate([[1, 2]] * 5 + [[3]] * 2), 6)
    assert [names for names, _ in batches] == [(0, 1, 2), (3, 4), (5, 6)]
