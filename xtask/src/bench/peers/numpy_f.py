"""Wang and Ji's f from all pairs of a gallery, in blocks. Each pair is multiplied only once."""

import numpy as np

from protocol import Array, report, timed, unit_rows

BLOCK = 2048
LAMBDA = 20.0


def quality(gallery: Array) -> float:
    count = len(gallery)
    sums, squares = np.zeros(count), np.zeros(count)
    ones = np.ones(BLOCK, np.float32)
    for top in range(0, count, BLOCK):
        rows = slice(top, top + BLOCK)
        for left in range(top, count, BLOCK):
            columns = slice(left, left + BLOCK)
            scores = gallery[rows] @ gallery[columns].T
            if left == top:
                np.fill_diagonal(scores, 0)
            for total in (sums, squares):
                if total is squares:
                    np.square(scores, out=scores)
                total[rows] += scores @ ones[: scores.shape[1]]
                if left != top:
                    total[columns] += ones[: len(scores)] @ scores
    mean = sums / (count - 1)
    leads = (1 - mean) / np.sqrt(squares / (count - 1) - mean**2)
    return float(np.exp(leads / LAMBDA).mean())


vectors = unit_rows("gallery.npy")
f, seconds = timed(lambda: quality(vectors))
report({"job": seconds}, [f])
