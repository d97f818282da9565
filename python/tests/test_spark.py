"""The Spark job, on two local workers."""

import json
import sys

import pandas as pd
import pytest

import rankcast


@pytest.mark.slow
def test_two_workers_give_what_one_process_gives(
    world, gallery, list_model, tmp_path, monkeypatch, capsys
):
    from pyspark.sql import SparkSession

    from rankcast import spark

    lists = pd.DataFrame(rankcast.search(gallery=gallery, probes=world.traffic, k=10))
    lists.loc[len(lists)] = ["failed", None, None]
    lists = lists.astype({"score": float})
    (tmp_path / "lists").mkdir()
    for part in range(3):
        lists[part::3].to_parquet(tmp_path / f"lists/{part}.parquet", index=False)
    list_model.save(tmp_path / "model")

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "64",
    }
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate():
        spark.main(["--model", "model", "--lists", "lists", "-o", "out"])

    assert json.loads(capsys.readouterr().out) == list_model.estimate(lists)
    found, expected = pd.read_parquet("out"), pd.DataFrame(list_model.predict(lists))
    found, expected = (rows.sort_values("probe", ignore_index=True) for rows in (found, expected))
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
