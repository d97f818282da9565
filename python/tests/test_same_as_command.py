"""The package and the command line give the same numbers and share the model file."""

import io
import json
import os
from pathlib import Path

import faiss
import numpy as np
import pandas as pd
import pytest

import rankcast

FILES = (
    "--gallery gallery.npy --gallery-labels who.csv --probes labelled.npy --probe-labels who.csv"
)


@pytest.fixture
def arrays(world, command):
    for name in ("gallery", "labelled", "traffic"):
        np.save(name, getattr(world, name))
    pd.DataFrame({"id": range(600), "subject": world.names}).to_csv("who.csv", index=False)
    labels = {"probe_labels": world.names, "gallery_labels": world.names}
    return {"gallery": world.gallery, "probes": world.labelled, **labels}


def assert_same_rows(found, text):
    ids = dict.fromkeys(("probe", "subject", "candidate"), str)
    expected = pd.read_csv(io.StringIO(text), dtype=ids, float_precision="round_trip")
    pd.testing.assert_frame_equal(pd.DataFrame(found), expected, check_exact=True)


@pytest.mark.parametrize(
    ("job", "options", "keywords"),
    [
        ("evaluate", "", {}),
        ("compare", "--splits 2 --predictors trust,q", {"splits": 2, "predictors": ["trust", "q"]}),
        ("forecast", "--gallery-size 2000", {"gallery_size": 2000}),
    ],
)
def test_reports(arrays, command, job, options, keywords):
    found = getattr(rankcast, job)(**arrays, **keywords)
    assert found == json.loads(command(f"{job} {FILES} {options} --json --report page.html"))
    assert str(found).strip() == command(f"{job} {FILES} {options}").strip()
    assert found.to_html() == Path("page.html").read_text()


def test_audit_and_search(arrays, command, gallery):
    expected = json.loads(command("audit --gallery gallery.npy --gallery-labels who.csv --json"))
    assert rankcast.audit(gallery) == expected
    assert_same_rows(rankcast.search(**arrays, k=3), command(f"search {FILES} -k 3"))


@pytest.mark.usefixtures("arrays")
def test_models_predictions_and_estimates(world, model, command):
    command(f"fit {FILES} -o theirs")
    model.save("ours")
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()
    loaded, arrays = rankcast.load("theirs"), {"gallery": world.gallery, "probes": world.traffic}
    files = "--model ours --gallery gallery.npy --probes traffic.npy"
    assert_same_rows(loaded.predict(**arrays), command(f"predict {files}"))
    from_files = loaded.predict(gallery="gallery.npy", probes=Path("traffic.npy"))
    assert_same_rows(from_files, command(f"predict {files}"))
    assert rankcast.estimate(loaded, **arrays) == json.loads(command(f"estimate {files} --json"))


@pytest.mark.slow
def test_faiss_on_lfw(command):
    folder = Path(os.environ["RANKCAST_DATA"], "lfw-embeddings").absolute()
    gallery, probes = (np.load(folder / f"closed-{side}.npy") for side in ("gallery", "probes"))
    gallery, probes = gallery.astype(np.float32), probes.astype(np.float32)
    entries, who = (pd.read_csv(folder / f"closed-{side}.csv") for side in ("gallery", "probes"))
    faiss.normalize_L2(gallery)
    faiss.normalize_L2(probes)
    index = faiss.IndexFlatIP(gallery.shape[1])
    index.add(gallery)
    lists = index.search(probes, 50)
    labels = {"gallery_labels": entries.subject, "gallery_ids": entries.id, "probe_ids": who.id}
    model = rankcast.fit(lists, probe_labels=who.subject, **labels)
    found = model.predict(lists, **labels)

    np.savez("lists.npz", D=lists[0], I=lists[1])
    files = f"--scores lists.npz --gallery-labels '{folder}/closed-gallery.csv'"
    files += f" --probe-labels '{folder}/closed-probes.csv'"
    command(f"fit {files} -o model")
    assert_same_rows(found, command(f"predict --model model {files}"))
    assert sum(found.subject == who.subject) == 3428
