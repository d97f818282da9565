"""The CMC of a four-column score file, by hand in polars. Its imports are not timed."""

import numpy as np
import polars as pl

from protocol import Array, report, timed


def cmc() -> Array:
    names = pl.String()
    schema = pl.Schema({"claimed": names, "real": names, "probe": names, "score": pl.Float64()})
    lines = pl.scan_csv(
        "scores.txt", separator=" ", has_header=False, schema=schema, quote_char=None
    )
    score, mated = pl.col("score"), pl.col("claimed") == pl.col("real")
    # Of six ways to write this, a window over plain strings was the fastest.
    above = lines.filter(score >= score.filter(mated).max().over("probe"))
    ranks = above.group_by("probe").len("rank").collect()
    counts = np.bincount(ranks["rank"].to_numpy() - 1, minlength=50)
    return np.asarray(counts.cumsum() / len(ranks))


shares, seconds = timed(cmc)
report({"job": seconds}, shares[:50])
