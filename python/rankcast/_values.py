"""Arrays and labels, in the forms that the native module takes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Labelling: TypeAlias = Iterable[Any] | Mapping[Any, Any]


class Labels(NamedTuple):
    """Who the probes, or the entries, are: a value for each row, where there is any."""

    ids: list[Any] | None = None
    subjects: list[Any] | None = None
    groups: list[Any] | None = None


def labels(
    side: str,
    ids: Iterable[Any] | None,
    subjects: Labelling | None,
    groups: Iterable[Any] | None = None,
) -> Labels:
    """The labels of one side. A mapping is looked up by `ids`, or gives them if there are none."""
    names = None if ids is None else listed(ids, f"{side}_ids")
    if isinstance(subjects, Mapping):
        names = list(subjects) if names is None else names
        subjects = [subjects.get(name) for name in names]
    return Labels(
        names,
        None if subjects is None else listed(subjects, f"{side}_labels"),
        None if groups is None else listed(groups, "group_by"),
    )


def listed(values: Any, name: str) -> list[Any]:
    """A sequence, an array or a data frame's column as a list, with `None` for what is missing."""
    if isinstance(values, str | bytes | set | frozenset) or getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a flat sequence with a value for each row")
    if hasattr(values, "isna"):
        values = values.to_numpy(dtype=object, na_value=None)
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def rows(values: ArrayLike, dtype: DTypeLike, name: str) -> NDArray[Any]:
    """A C-order matrix, copied only if it is not one of `dtype` already. A vector is one row."""
    array = np.atleast_2d(values)
    if array.ndim != 2 or array.dtype.kind not in "fiuO":
        raise ValueError(f"{name} must be a matrix of numbers, not {array.dtype} {array.shape}")
    return np.require(array, dtype, ["C", "A", "E"])
