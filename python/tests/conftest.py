"""Synthetic embeddings, and the command to compare with."""

import os
import shlex
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

import rankcast


@pytest.fixture(scope="session")
def world():
    """600 subjects with one entry each, and two noisy probes of each."""
    rng = np.random.default_rng(1)
    gallery = rng.standard_normal((600, 24))

    def unit(vectors):
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    def probes():
        return unit(gallery + rng.uniform(0.2, 1.6, (600, 1)) * rng.standard_normal(gallery.shape))

    names = [f"s{row}" for row in range(600)]
    return SimpleNamespace(gallery=unit(gallery), labelled=probes(), traffic=probes(), names=names)


@pytest.fixture(scope="session")
def gallery(world):
    return rankcast.Gallery(world.gallery, world.names)


@pytest.fixture(scope="session")
def model(world, gallery):
    return rankcast.fit(gallery=gallery, probes=world.labelled, probe_labels=world.names)


@pytest.fixture(scope="session")
def list_model(world, gallery):
    lists = gallery.search(world.labelled, 10)
    return rankcast.fit(lists, probe_labels=world.names, gallery_labels=world.names)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line in a new current folder, and gives its output."""
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        words = [os.environ.get("RANKCAST", "rankcast"), *shlex.split(arguments)]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
