"""A fitted model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, TypeAlias, Unpack

from rankcast import _native
from rankcast._input import Input, Path, Scores, source
from rankcast._results import Predictions, Report

Method: TypeAlias = Literal["calibrated", "em"]


@dataclass(frozen=True)
class Observed:
    """Counts of some traffic, with no id or score. Parts add up, in any order, to the whole."""

    state: bytes

    def __add__(self, other: "Observed") -> "Observed":
        return Observed(_native.merge(self.state, other.state))


class Model:
    """What `fit` learned. It never changes, pickles, and may be shared between threads."""

    summary: Report | None
    """How the fit went on held-out subjects. The model file does not hold it."""

    def __init__(self, native: _native.Model, summary: Report | None = None) -> None:
        self._native, self.summary = native, summary

    @property
    def guarantee(self) -> str:
        """What `accept` promises, in a sentence."""
        return self._native.guarantee

    def predict(self, scores: Scores | None = None, **input: Unpack[Input]) -> Predictions:
        """Say which hits to believe."""
        return Predictions(*self._native.predict(self._source(scores, input)))

    def estimate(
        self,
        scores: Scores | None = None,
        *,
        method: Method = "calibrated",
        window: int | None = None,
        fail_under: float | None = None,
        **input: Unpack[Input],
    ) -> Report:
        """Estimate the CMC of unlabelled traffic, and of each `window` probes of it."""
        if window is not None and window < 1:
            raise ValueError("window must be at least 1")
        return Report(
            self._native.estimate(self._source(scores, input), method, window, fail_under)
        )

    def observe(
        self, scores: Scores | None = None, *, method: Method = "calibrated", **input: Unpack[Input]
    ) -> Observed:
        """Count one part of the traffic, on any machine, for `estimate_observed`."""
        return Observed(self._native.observe(self._source(scores, input), method))

    def estimate_observed(self, parts: Iterable[Observed]) -> Report:
        """What `estimate` would give for all the parts together."""
        if not (parts := list(parts)):
            raise ValueError("there is no traffic to estimate from")
        return Report(self._native.estimate_observed(reduce(Observed.__add__, parts).state))

    def save(self, path: Path) -> None:
        """Write the file that `load` and the command line's `--model` read."""
        self._native.save(path)

    def _source(self, scores: Scores | None, input: Input) -> _native.Source:
        return source(scores, input, metric=self._native.metric)

    def __repr__(self) -> str:
        return f"<rankcast.Model {self._native}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"file": self._native.to_bytes(), "summary": self.summary}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._native, self.summary = _native.Model(state["file"]), state["summary"]


def load(path: Path) -> Model:
    """Read a model that `Model.save` or `rankcast fit` wrote."""
    return Model(_native.Model.load(path))


def estimate(model: Model, scores: Scores | None = None, **options: Any) -> Report:
    """The same as `model.estimate`."""
    return model.estimate(scores, **options)
