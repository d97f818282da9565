"""Arrays, frames and labels, as they come."""

import tracemalloc

import faiss
import numpy as np
import pandas as pd
import polars as pl
import pytest

import rankcast


def hits(*scores, **keywords):
    return rankcast.evaluate(*scores, **keywords).cmc_hits[0]


@pytest.fixture
def expected(world):
    return int(np.sum((world.labelled @ world.gallery.T).argmax(axis=1) == np.arange(600)))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.longdouble, ">f4"])
@pytest.mark.parametrize("order", "CF")
def test_any_float_type_and_order(world, dtype, order):
    gallery, probes = (np.array(a, dtype, order=order) for a in (world.gallery, world.labelled))
    unit = gallery.astype(float) / np.linalg.norm(gallery.astype(float), axis=1, keepdims=True)
    expected = np.argsort(-probes.astype(float) @ unit.T)[::2, :3]
    assert np.array_equal(rankcast.Gallery(gallery).search(probes[::2], 3)[1], expected)
    scores = np.array([[0.5, 0.25, 0], [0.5, 0.25, 0.125], [0, 0.25, 1]], dtype, order=order)
    assert rankcast.evaluate(scores, probe_labels=range(3)).cmc_hits == [2, 3, 3]


def test_c_order_float32_is_not_copied():
    vectors = np.ones((2000, 500), np.float32)
    tracemalloc.start()
    gallery = rankcast.Gallery(vectors, metric="dot")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < vectors.nbytes / 10
    del vectors
    assert gallery.search(np.ones(500), 1)[0] == 500


@pytest.mark.parametrize(
    "wrap",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        pd.Categorical,
        pl.Series,
        lambda v: dict(enumerate(v)),
    ],
)
def test_labels_are_any_sequence(world, gallery, expected, wrap):
    assert hits(gallery=gallery, probes=world.labelled, probe_labels=wrap(world.names)) == expected


@pytest.mark.parametrize(
    "wrap", [list, pd.Series, pl.Series, lambda v: pd.Series(v, dtype="Int64")]
)
def test_a_missing_label_is_unlabelled_and_leaves_integers_whole(wrap):
    found = rankcast.evaluate(
        np.eye(3), probe_labels=wrap([0, None, 2]), gallery_labels=np.arange(3)
    )
    assert (found.mated, found.unlabelled, found.cmc[0]) == (2, 1, 1)


@pytest.mark.parametrize("kind", [faiss.IndexFlatIP, faiss.IndexFlatL2])
def test_faiss_output_with_padding(world, expected, kind):
    index = kind(24)
    index.add(world.gallery)
    assert hits(index.search(world.labelled, 610), probe_labels=range(600)) == expected


def test_an_ivf_index_whose_lists_end_early(world):
    index = faiss.index_factory(24, "IVF12,Flat", faiss.METRIC_INNER_PRODUCT)
    index.train(world.gallery)
    index.add(world.gallery)
    scores, entries = index.search(world.labelled, 100)
    assert (entries == -1).any()
    found = hits((scores, entries), probe_labels=range(600), gallery_labels=range(600))
    assert found == np.sum(entries[:, 0] == np.arange(600))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_lists_as_a_frame_in_any_order(world, gallery, list_model, frame):
    lists = rankcast.search(gallery=gallery, probes=world.traffic, k=10)
    order = np.random.default_rng(0).permutation(6000)
    shuffled = frame({name.title(): np.array(column)[order] for name, column in lists.items()})
    found = pl.DataFrame(list_model.predict(shuffled)).sort("probe")
    whole = pl.DataFrame(list_model.predict(gallery.search(world.traffic, 10)))
    assert found.equals(whole.sort("probe"))


def test_subjects_in_the_frame_and_groups():
    lists = {"probe": list("ppqq"), "candidate": list("abab"), "score": [0.9, 0.1, 0.8, 0.7]}
    named = lists | {"probe_subject": list("AABB"), "candidate_subject": list("ABAB")}
    found = rankcast.evaluate(named, group_by=["day", "night"])
    assert {group["group"]: group["rank1"]["value"] for group in found.groups} == {
        "day": 1,
        "night": 0,
    }


def test_gallery_scores_open_the_svm_and_the_audit(world):
    pairs, labels = world.gallery @ world.gallery.T, {"probe_labels": range(200)}
    scores = world.labelled[:200] @ world.gallery.T
    with pytest.raises(ValueError, match="gallery"):
        rankcast.fit(scores, predictor="svm", **labels)
    model = rankcast.fit(scores, predictor="svm", gallery_scores=pairs, **labels)
    assert model.summary.held_out["auc"] > 0.7
    assert rankcast.audit(gallery_scores=pairs).f == pytest.approx(
        rankcast.audit(world.gallery).f, 1e-4
    )


@pytest.mark.parametrize(
    ("scores", "keywords", "error", "words"),
    [
        (np.eye(3), {"probe_labels": [0, 1]}, ValueError, "2 probe labels for 3 rows"),
        (np.eye(3), {"probe_labels": "who.csv"}, ValueError, "flat sequence"),
        (1 - np.eye(3), {"probe_labels": range(3)}, ValueError, "distance"),
        (np.eye(3), {"probe_labels": range(3), "metric": "l2"}, ValueError, "metric does not go"),
        (np.eye(3), {"probe_labels": range(3), "max_rank": -1}, ValueError, "max_rank"),
        (np.eye(3), {"probe_lables": range(3)}, TypeError, "probe_lables"),
        (np.zeros((2, 2, 2)), {}, ValueError, "matrix of numbers"),
        (np.zeros((2, 0)), {}, ValueError, None),
        ((np.eye(3, dtype=int), np.eye(3)), {}, ValueError, r"\(D, I\)"),
        ({"probe": ["p"], "score": [1]}, {}, ValueError, "candidate"),
        (None, {"gallery": np.eye(3), "probes": np.eye(2)}, ValueError, "dimensions"),
        (None, {}, ValueError, "give scores"),
        ("absent.csv", {}, FileNotFoundError, "absent.csv"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(scores, keywords, error, words):
    with pytest.raises(error, match=words):
        rankcast.evaluate(scores, **keywords)
