"""Scoring logged candidate lists on Spark.

    python -m rankcast.spark --model site.model --lists lists.parquet -o predictions.parquet

The lists have the columns `probe`, `candidate` and `score`, with their rows in any order and any
partition. Every worker needs this package. `predict` and `estimate` are for your own jobs.
"""

import argparse
import json
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

import rankcast
from rankcast import Model, Observed, Report

_PREDICTIONS = "probe string, subject string, score double, p_correct double, decision string"


def predict(model: Model, lists: DataFrame, *, distance: bool = False) -> DataFrame:
    """A row for each probe, as `Model.predict` gives it, in no set order."""
    shared = lists.sparkSession.sparkContext.broadcast(model)

    def work(batches: Iterable[Any]) -> Iterator[Any]:
        for columns in _columns(batches):
            found = shared.value.predict(columns, distance=distance)
            yield pa.record_batch({name: _arrow(column) for name, column in found.items()})

    return _by_probe(lists).mapInArrow(work, _PREDICTIONS)


def estimate(model: Model, lists: DataFrame, *, distance: bool = False) -> Report:
    """What `Model.estimate` gives for all the lists, merged from the workers' parts."""
    shared = lists.sparkSession.sparkContext.broadcast(model)

    def work(batches: Iterable[Any]) -> Iterator[Any]:
        parts = (shared.value.observe(columns, distance=distance) for columns in _columns(batches))
        if first := next(parts, None):
            yield pa.record_batch({"state": [reduce(Observed.__add__, parts, first).state]})

    states = _by_probe(lists).mapInArrow(work, "state binary").collect()
    return model.estimate_observed(Observed(bytes(row.state)) for row in states)


def _by_probe(lists: DataFrame) -> DataFrame:
    """A row for each probe, so that no Arrow batch cuts a list."""
    kinds = {"probe": "string", "candidate": "string", "score": "double"}
    typed = lists.select([sql.col(name).cast(kind).alias(name) for name, kind in kinds.items()])
    return typed.groupBy("probe").agg(sql.collect_list(sql.struct(*kinds)).alias("rows"))


def _columns(batches: Iterable[Any]) -> Iterator[Any]:
    # Spark runs a worker on each core, and judges drift over all batches, not in each.
    rankcast.set_threads(1)
    warnings.simplefilter("ignore", rankcast.Notice)
    for batch in batches:
        if batch.num_rows:
            yield pa.RecordBatch.from_struct_array(batch.column("rows").flatten())


def _arrow(column: Any) -> Any:
    return pa.array(column, pa.string() if isinstance(column, list) else None, from_pandas=True)


def main(arguments: list[str] | None = None) -> None:
    """Write the predictions as Parquet, and print the estimate as JSON."""
    parser = argparse.ArgumentParser("python -m rankcast.spark", description=main.__doc__)
    parser.add_argument("--model", required=True, help="the model file, on the driver")
    parser.add_argument("--lists", required=True, help="Parquet: probe, candidate, score")
    parser.add_argument("-o", "--output", required=True, help="a new Parquet folder")
    parser.add_argument("--distance", action="store_true", help="smaller scores are more similar")
    given = parser.parse_args(arguments)
    try:
        model = rankcast.load(given.model)
        lists = SparkSession.builder.appName("rankcast").getOrCreate().read.parquet(given.lists)
        predict(model, lists, distance=given.distance).write.parquet(given.output)
        print(model.guarantee, file=sys.stderr)
        print(json.dumps(estimate(model, lists, distance=given.distance)))
    except (OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
