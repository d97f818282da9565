"""The ways to give probes and a gallery."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankcast._gallery import Gallery, Metric
from rankcast._native import Source
from rankcast._values import Labelling, Labels, labels, listed, rows

Path: TypeAlias = str | PathLike[str]
Offset: TypeAlias = tuple[float, float, float, float]
Scores: TypeAlias = ArrayLike | tuple[ArrayLike, ArrayLike] | Mapping[str, Any] | Path


class Input(TypedDict, total=False):
    """The keywords that name a job's input, as on the command line.

    Give either `scores` (each function's first argument), or `gallery` and `probes`, or `dataset`.
    Scores are a matrix with a row for each probe, faiss's `(D, I)`, a data frame with the columns
    `probe`, `candidate` and `score`, or a file. Files go with files, and arrays with arrays.
    """

    gallery: Gallery | ArrayLike | Path
    """Embeddings, or a file of embeddings or images."""
    probes: ArrayLike | Path
    """The same for the probes."""
    probe_labels: Labelling | Path | None
    """Each probe's subject, in row order or by id. `None` or NaN is an unlabelled probe."""
    gallery_labels: Labelling | Path | None
    """Each entry's subject. Without them each entry is its own subject, named by its id."""
    probe_ids: Iterable[Any] | None
    """The probes' ids, if they are not the row numbers."""
    gallery_ids: Iterable[Any] | None
    """The entries' ids. A model knows its gallery by them, so give them if rows may move."""
    gallery_scores: ArrayLike | Path
    """The square matrix of scores between the gallery's entries."""
    distance: bool
    """Whether smaller scores are more similar. A `(D, I)` that rises is so anyway."""
    metric: Metric
    """How embeddings are compared: by default the model's metric, or the cosine."""
    retry: Callable[[int, Offset], ArrayLike | None]
    """For repair: gives the embedding, or the full row of scores, of a perturbed probe."""
    dataset: Path
    """A manifest of images whose set `gallery` is enrolled."""
    set: str
    """The set of `dataset` to search with."""
    format: str
    """The format of a score file."""
    matcher: str
    """The matcher for images."""
    params: Mapping[str, Any]
    """Its settings."""
    detector: Path
    """A YuNet model that finds the eyes in images without marks."""


_MAIN = ("scores", "gallery", "dataset", "gallery_scores")
_PROBES = {"probe_labels", "probe_ids", "groups"}
_ENTRIES = {"gallery_labels", "gallery_ids"}
_LIST_COLUMNS = ("probe", "candidate", "score")
_FILES = {"scores", "gallery", "probes", "dataset", "gallery_scores", "detector"}
_FILES |= {"probe_labels", "gallery_labels"}
_FILE_OPTIONS = {"distance", "metric", "set", "format", "matcher", "params"}


def source(
    scores: Scores | None,
    keywords: Input,
    groups: Iterable[Any] | None = None,
    metric: Metric | None = None,
) -> Source:
    """The native form of an input. `metric` is the default for embeddings."""
    for key in keywords.keys() - Input.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {key!r}")
    everything = {"scores": scores, "groups": groups, **keywords}
    given = {key: value for key, value in everything.items() if value is not None}
    retry = keywords.get("retry")
    given.pop("retry", None)
    main = next((key for key in _MAIN if key in given), None)
    if main is None:
        raise ValueError("give scores, or gallery= and probes=, or dataset=")
    if isinstance(given[main], str | PathLike):
        found = _files(given)
    elif main == "scores":
        found = _scores(given)
    elif main == "gallery":
        found = _embeddings(given, metric or "cosine")
    else:
        _allow(given, {"gallery_scores", "distance"} | _ENTRIES, "gallery scores")
        found = _square(given)
    return found if retry is None else found.with_retry(_flattened(retry))


def _allow(given: Mapping[str, Any], keys: set[str], kind: str) -> None:
    """Refuse what would be ignored."""
    if extra := sorted(given.keys() - keys):
        name = extra[0].replace("groups", "a sequence as group_by")
        raise ValueError(f"{name} does not go with {kind}; leave it out")


def _files(given: dict[str, Any]) -> Source:
    _allow(given, _FILES | _FILE_OPTIONS, "files")
    for key in given.keys() & _FILES:
        if not isinstance(given[key], str | PathLike):
            raise ValueError(f"the input is in files, so {key} must be a file too")
    params = [f"{key}={value}" for key, value in given.get("params", {}).items()]
    return Source.files(given | {"params": params})


def _side(given: Mapping[str, Any], side: str) -> Labels:
    groups = given.get("groups") if side == "probe" else None
    return labels(side, given.get(f"{side}_ids"), given.get(f"{side}_labels"), groups)


def _embeddings(given: dict[str, Any], metric: Metric) -> Source:
    gallery, keys = given["gallery"], {"gallery", "probes"} | _PROBES
    if isinstance(gallery, Gallery):
        _allow(given, keys, "a Gallery, which has its own labels and metric")
    else:
        _allow(given, keys | _ENTRIES | {"metric"}, "embeddings")
        named = given.get("gallery_labels"), given.get("gallery_ids")
        gallery = Gallery(gallery, *named, given.get("metric", metric))
    probes = rows(given["probes"], np.float32, "the probes") if "probes" in given else None
    return Source.embeddings(gallery._native, probes, _side(given, "probe"))


def _scores(given: dict[str, Any]) -> Source:
    _allow(given, {"scores", "gallery_scores", "distance"} | _PROBES | _ENTRIES, "scores")
    scores, distance = given["scores"], bool(given.get("distance"))
    columns = _columns(scores)
    if all(name in columns for name in _LIST_COLUMNS):
        found = _long_form(scores, columns, given)
    elif isinstance(scores, Mapping) or columns.keys() & _LIST_COLUMNS:
        raise ValueError(f"candidate lists need the columns {', '.join(_LIST_COLUMNS)}")
    elif isinstance(scores, tuple):
        found = Source.lists(
            *_lists(scores), _side(given, "probe"), _side(given, "gallery"), distance
        )
    else:
        found = Source.matrix(
            _matrix(scores), _side(given, "probe"), _side(given, "gallery"), distance
        )
    return found.with_gallery_scores(_square(given)) if "gallery_scores" in given else found


def _square(given: Mapping[str, Any]) -> Source:
    entries, distance = _side(given, "gallery"), bool(given.get("distance"))
    return Source.matrix(_matrix(given["gallery_scores"]), entries, entries, distance)


def _matrix(scores: Any) -> NDArray[Any]:
    array = np.asarray(scores)
    return rows(array, np.float32 if np.can_cast(array.dtype, np.float32) else np.float64, "scores")


def _lists(pair: tuple[Any, ...]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    arrays = [np.asarray(part) for part in pair]
    if len(arrays) != 2 or arrays[0].shape != arrays[1].shape or arrays[1].dtype.kind not in "iu":
        raise ValueError("a tuple must be (D, I): scores, then integer ids of the same shape")
    return rows(arrays[0], np.float64, "D"), rows(arrays[1], np.int64, "I")


def _columns(table: Any) -> dict[str, Any]:
    """A table's column names, by their lower case."""
    names = table if isinstance(table, Mapping) else getattr(table, "column_names", None)
    names = getattr(table, "columns", ()) if names is None else names
    return {str(name).strip().lower(): name for name in names}


def _long_form(table: Any, columns: Mapping[str, Any], given: dict[str, Any]) -> Source:
    ids = [listed(table[columns[name]], name) for name in ("probe", "candidate")]
    for side, name, column in (("probe", "probe", ids[0]), ("gallery", "candidate", ids[1])):
        if f"{name}_subject" in columns and f"{side}_labels" not in given:
            subjects = listed(table[columns[f"{name}_subject"]], f"{name}_subject")
            by_id = dict(zip(column, subjects, strict=True))
            if len(by_id) != len(set(zip(column, map(str, subjects), strict=True))):
                raise ValueError(f"a {name} has two values of {name}_subject; keep one")
            by_id.pop(None, None)
            given = given | {f"{side}_labels": by_id}
    scores = np.require(table[columns["score"]], np.float64, ["C", "A", "E"])
    sides = _side(given, "probe"), _side(given, "gallery")
    return Source.columns(ids, scores, *sides, bool(given.get("distance")))


def _flattened(
    retry: Callable[[int, Offset], ArrayLike | None],
) -> Callable[[int, Offset], NDArray[np.float64] | None]:
    def call(probe: int, offset: Offset) -> NDArray[np.float64] | None:
        values = retry(probe, offset)
        return None if values is None else rows(values, np.float64, "the retry").ravel()

    return call


def grouping(group_by: str | Iterable[Any] | None) -> tuple[str | None, Iterable[Any] | None]:
    """The name of the column to group by, and its values unless a file has them."""
    if group_by is None or isinstance(group_by, str):
        return group_by, None
    return "group", group_by
