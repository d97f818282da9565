"""The top 50 of one probe at a time, by `numpy` or by `faiss`: the median time of a call."""

import sys
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from protocol import Array, report, timed, unit_rows

Search = Callable[[Array], tuple[Array, Array]]


def by_numpy(gallery: Array) -> Search:
    def search(probe: Array) -> tuple[Array, Array]:
        row = gallery @ probe
        best = np.argpartition(row, -50)[-50:]
        best = best[np.argsort(-row[best])]
        return row[best], best

    return search


def by_faiss(gallery: Array) -> Search:
    import faiss

    index = faiss.IndexFlatIP(gallery.shape[1])
    index.add(gallery)
    return lambda probe: index.search(probe[None], 50)


search = {"numpy": by_numpy, "faiss": by_faiss}[sys.argv[1]](unit_rows("gallery.npy"))
lists, seconds = zip(
    *(timed(partial(search, probe)) for probe in unit_rows("probes.npy")), strict=True
)
scores, entries = zip(*lists, strict=True)
report({"job": median(seconds)}, scores, entries)
