"""A real Spark, with two executors in processes of their own."""

import os
import sys

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

import sluice
from case_files import assert_expected, cases, suite_of, tables_of, to_arrow
from support import NOW


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    yield session
    session.stop()


def frame_of(spark, table):
    return spark.createDataFrame(table, from_arrow_schema(table.schema, prefer_timestamp_ntz=True))


@pytest.mark.parametrize("case", cases("rules", on="spark"))
def test_rule(spark, case):
    frames = {name: frame_of(spark, to_arrow(table)) for name, table in tables_of(case).items()}
    assert_expected(
        case, sluice.check(frames, suite_of(case), now=NOW, max_record_anomalies=0).to_dict(), ordered=False
    )


def test_counts_read_the_table_once_and_collect_none_of_it(spark):
    reads = spark.sparkContext.accumulator(0)
    rows = spark.sparkContext.parallelize(range(1000), 4).map(lambda n: (reads.add(1), (n, f"u{n}@example.com"))[1])
    suite = [sluice.between("n", min=-low) for low in range(9)] + [
        sluice.not_null(["n", "email"]),
        sluice.format("email", "email"),
        sluice.aggregate("n", "mean", max=500),
    ]
    result = sluice.check(spark.createDataFrame(rows, "n long, email string"), suite)
    assert (result.success, result.tables[0].rows, reads.value) == (True, 1000, 1000)


def test_failed_rows_and_split_are_spark_frames(spark):
    table = pa.table(
        {"id": [1, 1, 2, 2, 3], "total": [None, 5.0, 7.0, 7.0, 1.0], "who": [{"email": f"{n}@x"} for n in range(5)]}
    )
    frame = frame_of(spark, table).cache()
    suite = [
        sluice.not_null("total", on_fail="quarantine"),
        sluice.unique("id", on_fail="quarantine"),
        sluice.not_null("who.email"),
    ]
    result = sluice.check(frame, suite, mask="who.email")
    assert result.anomalies[0].source_records[0]["values"] == {"id": 1, "total": None, "who": {"email": "<masked>"}}
    assert {row.who for row in result.failed_rows().collect()} == {"<masked>"}
    good, bad = sluice.split(frame, suite, max_quarantined=2)
    assert good.schema == frame.schema
    assert sorted((row.id, row.total) for row in good.collect()) == [(1, 5.0), (2, 7.0), (3, 1.0)]
    assert sorted((row.id, row._failed_checks) for row in bad.collect()) == [(1, "not_null(total)"), (2, "unique(id)")]
    with pytest.raises(sluice.GateFailed, match="max_quarantined"):
        sluice.split(frame, suite)
    assert sluice.expect_column_unique(frame, "id") == {"success": False, "duplicate_count": 2}
    assert frame.storageLevel.useMemory


def test_what_cannot_run_there_says_so(spark):
    frame = spark.sql("SELECT '5' AS qty, 1 AS id")
    with pytest.raises(sluice.Error, match=r"reading qty \(text\) as a number cannot run exactly on spark"):
        sluice.check(frame, [sluice.between("qty", min=1)])
    with pytest.raises(sluice.Error, match="another source"):
        sluice.check({"t": frame, "other": pa.table({"id": [1]})}, [sluice.exists_in("id", "other")])
    with pytest.raises(sluice.Error, match="never collected"):
        sluice.check(frame, not_null="id", failed_rows="rows.csv")
