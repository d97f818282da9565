"""A gallery of embeddings, prepared once and searched many times."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankcast import _native, _values

Metric: TypeAlias = Literal["cosine", "dot", "l2", "l1"]


class Gallery:
    """Enrolled embeddings, a row an entry, with the subject and the id of each.

    A C-order `float32` array is used in place: do not change it while the gallery lives.
    """

    def __init__(
        self,
        vectors: ArrayLike,
        labels: _values.Labelling | None = None,
        ids: Iterable[Any] | None = None,
        metric: Metric = "cosine",
    ) -> None:
        self._vectors = _values.rows(vectors, np.float32, "the gallery")
        self._labels = _values.labels("gallery", ids, labels)
        self._metric = metric
        self._native = _native.Gallery(self._vectors, self._labels, metric)

    def search(
        self, probes: ArrayLike, k: int = 50
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each probe's best `k` entries, exactly, as faiss's `(D, I)`.

        Larger is more similar: for `l2` and `l1` a score is minus the distance. Lists are no
        longer than the gallery, and a failed comparison is NaN with the row -1.
        """
        vectors, k = _values.rows(probes, np.float32, "the probes"), min(k, len(self))
        source = _native.Source.embeddings(self._native, vectors, _values.Labels())
        scores, entries = _native.nearest(source, {"k": k})
        return scores.reshape(-1, k), entries.reshape(-1, k)

    def __len__(self) -> int:
        return len(self._vectors)

    def __repr__(self) -> str:
        return f"<rankcast.Gallery {len(self)} x {self._vectors.shape[1]}, {self._metric}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Gallery, (self._vectors, self._labels.subjects, self._labels.ids, self._metric)
