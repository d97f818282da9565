"""What jobs return: dicts that go straight into pandas or polars."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol


class _Written(Protocol):
    @property
    def notices(self) -> list[str]: ...
    def json(self) -> str: ...
    def text(self) -> str: ...
    def html(self) -> str: ...


@dataclass
class _Pickled:
    """A native result in all its forms, which can be pickled."""

    notices: list[str]
    forms: tuple[str, str, str]

    @classmethod
    def of(cls, result: _Written) -> "_Pickled":
        return cls(result.notices, (result.json(), result.text(), result.html()))

    def json(self) -> str:
        return self.forms[0]

    def text(self) -> str:
        return self.forms[1]

    def html(self) -> str:
        return self.forms[2]


class _Fields(dict[str, Any]):
    """A dict whose keys can be read as attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"{type(self).__name__} has no {name!r}; it has {', '.join(self)}")
        return self[name]


class Report(_Fields):
    """A result with the keys of the command's `--json`. `print` shows the command's table."""

    def __init__(self, result: _Written) -> None:
        super().__init__(json.loads(result.json()), notices=result.notices)
        self._result = result

    def to_html(self) -> str:
        """The page that the command's `--report` writes."""
        return self._result.html()

    def __str__(self) -> str:
        return self._result.text()

    def __repr__(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (_Pickled.of(self._result),)


class Predictions(_Fields):
    """The columns `probe`, `subject`, `score`, `p_correct` and `decision`, a row for each probe.

    Ids and subjects are text. A probe with no score has the subject `None` and the score NaN.
    """

    def __init__(self, columns: dict[str, Any], result: _Written) -> None:
        super().__init__(columns)
        self._result = result

    @cached_property
    def summary(self) -> Report:
        """The counts by decision, what `accept` promises, and whether the traffic has drifted."""
        return Report(self._result)

    def __reduce__(self) -> tuple[Any, ...]:
        return Predictions, (dict(self), _Pickled.of(self._result))
