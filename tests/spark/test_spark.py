"""A real Spark, with two executors in processes of their own."""

import os
import sys
from decimal import Decimal

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

import sluice
from support.case_files import assert_expected, cases, suite_of, tables_of, to_arrow
from support.command import NOW
from support.explanations import SUITE, TABLE, assert_explained
from support.quarantine_cases import assert_split, suites_of
from support.servers import free_port


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(free_port()),
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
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


@pytest.mark.parametrize("case", cases("quarantine"))
def test_quarantine(spark, case):
    # The steps do not depend on the order of the checks, and Spark is slow, so one order is enough here.
    halves = sluice.split(frame_of(spark, to_arrow(case)), suites_of(case)[1])
    assert_split(case, *([row.asDict() for row in half.collect()] for half in halves))


def test_explanations(spark):
    assert_explained(sluice.check({"t": frame_of(spark, to_arrow(TABLE))}, SUITE).to_dict()["tables"][0]["checks"])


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
    assert {row.who.email for row in result.failed_rows().collect()} == {"<masked>"}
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


def counts(data, suite):
    result = sluice.check(data, suite, max_record_anomalies=0).to_dict()
    checks = result["tables"][0]["checks"]
    keys = ("status", "failed_rows", "asserted_rows", "observed")
    return {each["name"]: {key: each[key] for key in keys if key in each} for each in checks}


@pytest.fixture(params=["true", "false"], ids=["ansi", "not ansi"])
def either_mode(spark, request):
    spark.conf.set("spark.sql.ansi.enabled", request.param)
    yield
    spark.conf.unset("spark.sql.ansi.enabled")


def test_extreme_numbers_give_the_native_result(spark, either_mode):
    def decimals(scale, *texts):
        return pa.array([text and Decimal(text) for text in texts], pa.decimal128(38, scale))

    table = pa.table(
        {
            "i": [-(2**63), 2**53 + 1, 2**24 + 1, None],
            "d": [-(2.0**63), 2.0**53, 0.1, 1.0],
            "r": pa.array([0.1, 2.0**53, 2.0**24, 1.0], pa.float32()),
            "whole": decimals(0, "1", "-" + "9" * 38, "0", None),
            "fine": decimals(18, "1.000000000000000001", "-12345678901234567890.123456789012345678", "0.1", "0"),
            "small": decimals(18, "0.000000000000000001", "1", "0.1", None),
        }
    )
    expressions = [
        "abs(i) < 5",
        "-i > 0",
        "i * i * i <> 0",
        "i = d",
        "r = i",
        "r = fine",
        "r <> 16777217",
        "fine <= whole",
        "whole = fine",
        "whole >= 0.1",
        "whole IN (1.2, 0)",
        "fine + small > fine",
        "fine - small = 1",
        "small * 3 > 0",
        "small * small > 0",
        "abs(fine) = 12345678901234567890.123456789012345678",
        f"-whole = {'9' * 38}",
    ]
    suite = [sluice.satisfies(each) for each in expressions]
    suite += [sluice.aggregate(name, "stddev", min=0) for name in ("small", "fine", "i")]
    suite.append(sluice.exists_in("fine", "data", to="whole"))
    assert counts(frame_of(spark, table).coalesce(1).cache(), suite) == counts(table, suite)


def test_collations_are_ignored_at_any_depth_and_kept_in_the_rows(spark):
    frame = spark.sql(
        """SELECT c AS top, struct(c AS code) AS t, 'x' AS code, array(c) AS list
           FROM (SELECT collate(v, 'UTF8_LCASE') AS c FROM VALUES ('a'), ('A') AS rows (v))"""
    )
    suite = [sluice.accepted_values(name, ["a"]) for name in ("top", "t.code")] + [
        sluice.unique("t"),
        sluice.unique("list"),
    ]
    failed = {name: figures["failed_rows"] for name, figures in counts(frame, suite).items()}
    assert failed == {"accepted_values(top)": 1, "accepted_values(t.code)": 1, "unique(t)": 0, "unique(list)": 0}
    good, _ = sluice.split(frame, [sluice.unique("t.code", on_fail="quarantine")])
    assert (good.count(), good.schema) == (2, frame.schema)


def test_columns_that_arrow_lacks_never_matter(spark):
    frame = spark.sql(
        """SELECT 1 AS id, INTERVAL '1-2' YEAR TO MONTH AS months, make_interval(1, 2, 3) AS mixed, 2 AS sluice_key1,
           parse_json('{"a": 1}') AS v, struct(parse_json('1') AS v, 5 AS n) AS s, NULL AS nothing FROM range(2)"""
    )
    result = sluice.check(frame, [sluice.unique("id"), sluice.between("s.n", max=5), sluice.not_null("v")])
    failed = {each.name: each.failed_rows for each in result.tables[0].checks}
    assert failed == {"unique(id)": 1, "between(s.n)": 0, "not_null(v)": 0}
    assert result.anomalies[0].source_records[0]["values"]["v"] == '{"a":1}'
    assert result.failed_rows().count() == 1


def test_rows_a_microsecond_apart_lose_in_one_order(spark):
    rows = ["(1, TIMESTAMP '2026-01-01 00:00:00.000001')", "(1, TIMESTAMP '2026-01-01 00:00:00.000002')"]
    for order in (rows, rows[::-1]):
        frame = spark.sql(f"SELECT * FROM VALUES {', '.join(order)} AS v (id, at)")
        assert [row.at.microsecond for row in sluice.check(frame, unique="id").failed_rows().collect()] == [2]


def test_a_masked_child_leaves_its_siblings_exact(spark):
    frame = spark.sql(
        """SELECT CAST(NULL AS INT) AS id, struct('a@x' AS email, 0.12345678901234567890123BD AS share) AS who,
           struct('b@x' AS email) AS whole"""
    )
    row = sluice.check(frame, not_null="id", mask=["who.email", "whole"]).failed_rows().first()
    assert (tuple(row.who), row.whole) == (("<masked>", Decimal("0.12345678901234567890123")), "<masked>")


def test_an_error_quotes_no_value(spark):
    frame = spark.sql("SELECT card, CAST(card AS INT) AS n FROM (SELECT concat('hush', id) AS card FROM range(1))")
    with pytest.raises(sluice.Error, match="CAST_INVALID_INPUT") as raised:
        sluice.check(frame, not_null="n", mask="card")
    assert "hush" not in f"{raised.value} {raised.value.__context__}"


def test_spark_connect(spark, monkeypatch):
    pytest.importorskip("grpc_status", reason="Spark Connect's client needs grpcio-status and zstandard")
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    session = ConnectSession(f"sc://127.0.0.1:{spark.conf.get('spark.connect.grpc.binding.port')}")
    # As `builder.remote()` does, which refuses to run beside a classic session.
    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    frame = session.sql("SELECT id % 2 AS id, struct('a@x' AS email, id AS n) AS who FROM range(3)")
    suite = [sluice.unique("id", on_fail="quarantine")]
    assert [tuple(row.who) for row in sluice.check(frame, suite).failed_rows().collect()] == [("a@x", 2)]
    assert sluice.check(frame, suite, mask="who.email").failed_rows().first().who.email == "<masked>"
    good, bad = sluice.split(frame, suite, max_quarantined=1)
    assert (good.columns, good.count(), bad.count()) == (["id", "who"], 2, 1)
    session.stop()
