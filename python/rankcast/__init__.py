"""Says whether to believe the top hit of a 1:N search, from its similarity scores alone.

    model = rankcast.fit(index.search(labelled, 50), probe_labels=who, gallery_labels=enrolled)
    predictions = pandas.DataFrame(model.predict(index.search(today, 50)))

Every function takes its input in the same ways: see `Input`. Bad input raises `ValueError`, a
file that cannot be read or written `OSError`, and things to know come as `Notice` warnings.
"""

from rankcast._commands import audit, compare, evaluate, fit, forecast, search, set_threads
from rankcast._gallery import Gallery
from rankcast._input import Input
from rankcast._model import Model, Observed, estimate, load
from rankcast._native import VERSION as __version__
from rankcast._notices import Notice
from rankcast._results import Predictions, Report

__all__ = [
    "Gallery",
    "Input",
    "Model",
    "Notice",
    "Observed",
    "Predictions",
    "Report",
    "__version__",
    "audit",
    "compare",
    "estimate",
    "evaluate",
    "fit",
    "forecast",
    "load",
    "search",
    "set_threads",
]
