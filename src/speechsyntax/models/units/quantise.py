"""From a layer's states to units: average a few frames, and name the nearest of k centres."""

from collections.abc import Iterable

import numpy as np

from speechsyntax.config.errors import UserError

FITTED_VECTORS = 100_000


def averaged(states: np.ndarray, frames: int) -> np.ndarray:
    """The mean of each run of so many frames. The last run may be shorter."""
    starts = np.arange(0, len(states), frames)
    sizes = np.diff(starts, append=len(states)).astype(np.float32)
    return np.add.reduceat(states, starts) / sizes[:, None]


def fit_centres(sample: Iterable[np.ndarray], count: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    vectors = np.concatenate(list(sample))
    if (distinct := len({hash(vector.tobytes()) for vector in vectors})) < count:
        raise UserError(
            f"units.count is {count}, but the training speech has only {distinct} different "
            "stretches of units.unit_ms. Lower either, or give more speech."
        )
    with threadpool_limits(1):  # with more, the order of the sums changes from run to run
        return KMeans(count, n_init=1, random_state=seed).fit(vectors).cluster_centers_


def units_of(vectors: np.ndarray, centres: np.ndarray, merge_repeats: bool) -> np.ndarray:
    """(T, 1), between two boundary marks. The mark is the number after the last unit's."""
    units = (np.einsum("kd,kd->k", centres, centres) - 2 * vectors @ centres.T).argmin(1)
    if merge_repeats:
        units = units[np.diff(units, prepend=-1) != 0]
    return np.r_[len(centres), units, len(centres)][:, None]
