"""The top 50 of each probe by faiss. The argument is how many of them to report."""

import sys

import faiss
import numpy as np

from protocol import report, timed

gallery, probes = np.load("gallery.npy"), np.load("probes.npy")
faiss.normalize_L2(gallery)
faiss.normalize_L2(probes)
index = faiss.IndexFlatIP(gallery.shape[1])
index.add(gallery)
(scores, entries), seconds = timed(lambda: index.search(probes, 50))
kept = int(sys.argv[1])
report({"job": seconds}, scores[:, :kept], entries[:, :kept])
