"""Predictions through the Python package: for all probes, and the median call with one."""

from functools import partial
from statistics import median

import numpy as np

import rankcast
from protocol import report, timed

gallery, probes = rankcast.Gallery(np.load("gallery.npy")), np.load("probes.npy")
predict = partial(rankcast.load("model").predict, gallery=gallery)
# The first call prepares the gallery.
predict(probes=probes[0])
found, seconds = timed(partial(predict, probes=probes))
one = median(timed(partial(predict, probes=probe))[1] for probe in probes[:41])
report({"job": seconds, "one": one}, found.score, [int(entry) for entry in found.subject])
