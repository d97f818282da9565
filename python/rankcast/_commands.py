"""The jobs that need no model, with the command line's options as keywords."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, Unpack

from rankcast import _native
from rankcast._input import Input, Scores, grouping, source
from rankcast._model import Model
from rankcast._native import DEFAULT_SEED
from rankcast._results import Report

Predictor: TypeAlias = Literal["trust", "svm", "backprop", "weibull", "margin", "q", "top-score"]


def evaluate(
    scores: Scores | None = None,
    *,
    max_rank: int | None = None,
    fpir: Sequence[float] = (0.1, 0.01, 0.001),
    ranks: Sequence[int] = (1, 10),
    fmr: Sequence[float] = (1e-2, 1e-3, 1e-4),
    threshold: float | None = None,
    group_by: str | Iterable[Any] | None = None,
    seed: int = DEFAULT_SEED,
    **input: Unpack[Input],
) -> Report:
    """Measure the CMC, FNIR at FPIR, mAP and the 1:1 error rates on labelled probes.

    `group_by` is a value for each probe, or the name of a column of a labels file.
    """
    group_by, groups = grouping(group_by)
    return Report(_native.evaluate(source(scores, input, groups), locals()))


def fit(
    scores: Scores | None = None,
    *,
    predictor: Predictor = "trust",
    rerank: bool = False,
    repair: bool | str = False,
    budget: int | None = None,
    step: float | None = None,
    max_error: float = 0.05,
    confidence: float = 0.95,
    max_fpir: float = 0.05,
    closed_set: bool = False,
    stranger_share: float | None = None,
    seed: int = DEFAULT_SEED,
    **input: Unpack[Input],
) -> Model:
    """Learn from labelled probes when the search fails. Unlabelled ones count as traffic.

    With probability `confidence`, at most `max_error` of the hits that the model accepts are
    wrong, and at most `max_fpir` of strangers are accepted. `repair` is `True` or a strategy's
    name; it needs images or `retry`, and spends at most `budget` matcher calls on a probe, in
    offsets that are multiples of `step`.
    """
    if not repair and (budget is not None or step is not None or input.get("retry")):
        raise ValueError("budget, step and retry are for repair; add repair=True")
    settings = locals() | {"repair": "guided" if repair is True else repair or None}
    model, summary = _native.fit(source(scores, input), settings)
    return Model(model, Report(summary))


def compare(
    scores: Scores | None = None,
    *,
    predictors: Sequence[Predictor] = (),
    splits: int = 10,
    group_by: str | Iterable[Any] | None = None,
    seed: int = DEFAULT_SEED,
    **input: Unpack[Input],
) -> Report:
    """Rank the predictors (by default, all that the evidence allows) on held-out subjects."""
    group_by, groups = grouping(group_by)
    return Report(_native.compare(source(scores, input, groups), locals()))


def forecast(
    scores: Scores | None = None,
    *,
    gallery_size: int,
    current_size: int | None = None,
    threshold: float | None = None,
    seed: int = DEFAULT_SEED,
    **input: Unpack[Input],
) -> Report:
    """Forecast from labelled probes the accuracy at a gallery of `gallery_size` subjects."""
    return Report(_native.forecast(source(scores, input), locals()))


def audit(gallery: Any = None, *, top: int = 10, quick: bool = False, **input: Any) -> Report:
    """Find a gallery's f, its weakest entries and, unless `quick`, its duplicates and hubs.

    The input is that of other jobs without the probes: `gallery` or `gallery_scores`.
    """
    for key in input.keys() & {"probes", "probe_labels", "probe_ids", "retry"}:
        raise ValueError(f"audit reads the gallery alone; leave out {key}")
    keywords: Any = input | {"gallery": gallery}
    return Report(_native.audit(source(None, keywords), locals()))


def search(scores: Scores | None = None, *, k: int = 50, **input: Unpack[Input]) -> dict[str, Any]:
    """List each probe's best `k` entries, as the columns `probe`, `candidate` and `score`."""
    return _native.search(source(scores, input), locals())


def set_threads(count: int | None) -> None:
    """Use this many threads from now on, or one for each core. Results do not depend on it."""
    if count is not None and count < 1:
        raise ValueError("the number of threads must be at least 1")
    _native.set_threads(count)
