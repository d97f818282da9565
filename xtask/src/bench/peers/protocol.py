"""How a peer reports to `cargo xtask bench`. It runs in the folder that holds the job's input."""

import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")
Array = NDArray[Any]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result of `work`, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def unit_rows(path: str) -> Array:
    """The rows of a .npy file, scaled to unit length."""
    rows: Array = np.load(path)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


def report(seconds: dict[str, float], values: ArrayLike = (), picks: ArrayLike = ()) -> None:
    """Prints the timings, and writes the answer: numbers, and indexes that were chosen."""
    np.asarray(values, np.float64).tofile("values.f64")
    np.asarray(picks, np.float64).tofile("picks.f64")
    print(json.dumps(seconds))
