"""Models in a running program: pickles, threads, forks, signals, callbacks."""

import multiprocessing
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import rankcast


def copy(value):
    return pickle.loads(pickle.dumps(value))


def test_everything_pickles(world, gallery, model):
    before = model.predict(gallery=gallery, probes=world.traffic)
    after = copy(copy(model).predict(gallery=copy(gallery), probes=world.traffic))
    assert pd.DataFrame(after).equals(pd.DataFrame(before))
    assert after.summary == before.summary
    assert copy(model).summary.to_html() == model.summary.to_html()


def test_one_probe_at_a_time_on_many_threads_equals_the_batch(world, gallery, model):
    def one(probe):
        return model.predict(gallery=gallery, probes=probe).p_correct[0]

    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(one, world.traffic[:40]))
    assert alone == list(model.predict(gallery=gallery, probes=world.traffic).p_correct[:40])


def test_parts_of_an_estimate_add_up(world, gallery, model):
    parts = [model.observe(gallery=gallery, probes=part) for part in np.split(world.traffic, 3)]
    whole = model.estimate(gallery=gallery, probes=world.traffic)
    assert model.estimate_observed(copy(parts)) == whole


def test_another_scale_is_a_warning_at_the_caller_and_is_never_accepted(world, gallery, list_model):
    scores, entries = gallery.search(world.traffic, 10)
    with pytest.warns(rankcast.Notice, match="scale") as caught:
        found = list_model.predict((100 * scores, entries))
    assert caught[0].filename == __file__
    assert "accept" not in found.decision


def test_a_foreign_or_absent_model_is_refused():
    with pytest.raises(ValueError, match="not a rankcast model"):
        rankcast.load(__file__)
    with pytest.raises(FileNotFoundError):
        rankcast.load("absent.model")


def nearest(gallery, probe):
    return int(gallery.search(probe, 1)[1][0, 0])


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_work(world, gallery):
    assert nearest(gallery, world.gallery[7]) == 7
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(nearest, (gallery, world.gallery[9])).get(timeout=60) == 9


class Signals:
    """Smooth curves, each measured again a little shifted."""

    def __init__(self):
        rng = np.random.default_rng(2)
        self.weights, self.shifts = rng.standard_normal((2, 300, 30)), rng.normal(0, 0.06, 300)
        self.gallery = rankcast.Gallery([self.curve(row, 0) for row in range(300)])
        self.probes = np.array([self.retry(row, (0, 0, 0, 0)) for row in range(300)])

    def curve(self, row, shift):
        angles = np.outer(np.linspace(0, 2 * np.pi, 64) + shift, np.arange(1, 31))
        return np.sin(angles) @ self.weights[0, row] + np.cos(angles) @ self.weights[1, row]

    def retry(self, row, offset):
        return self.curve(row, 2 * (self.shifts[row] + (offset[0] + offset[2]) / 2))

    def fit(self, retry):
        labels = [row if row < 150 else None for row in range(300)]
        given = {"gallery": self.gallery, "probes": self.probes, "probe_labels": labels}
        return rankcast.fit(**given, repair=True, retry=retry, closed_set=True)


@pytest.mark.filterwarnings("ignore::rankcast.Notice")
def test_repair_calls_a_python_matcher():
    signals = Signals()
    given = {"gallery": signals.gallery, "probes": signals.probes, "retry": signals.retry}
    found = pd.DataFrame(signals.fit(signals.retry).predict(**given))[150:]
    before, after = (
        np.mean(found[name] == found.probe) for name in ("original_subject", "subject")
    )
    assert after > before + 0.1
    assert 1 < found.calls.mean() < 12


def test_the_matchers_own_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Signals().fit(lambda *_: 1 / 0)


def test_ctrl_c_stops_a_job_that_is_still_running():
    # The job cannot end until the test lets it, and it calls Python, which takes the GIL.
    released = threading.Event()

    def retry(*_):
        if not released.is_set():
            signal.raise_signal(signal.SIGINT)
            released.wait(60)

    with pytest.raises(KeyboardInterrupt):
        Signals().fit(retry)
    released.set()
