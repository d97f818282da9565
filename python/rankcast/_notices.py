"""The library's notices, as warnings."""

import inspect
import warnings


class Notice(UserWarning):
    """Something to know although the job went on, such as drift or a failed enrolment."""


def warn(text: str) -> None:
    """Warn at the first frame outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Notice, stacklevel=level)
