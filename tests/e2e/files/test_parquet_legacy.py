"""Parquet that pyarrow does not write: ENUM, Spark's Julian calendar and BIT_PACKED levels."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, failed_rows

LEGACY = {"org.apache.spark.version": "3.5.1", "org.apache.spark.legacyDateTime": ""}
EVERY_ROW = "checks: [satisfies: 'false']"


def patch(old, new):
    """Changes some Thrift for other of the same length."""
    whole = Path("t.parquet").read_bytes()
    assert old in whole and len(old) == len(new)
    Path("t.parquet").write_bytes(whole.replace(old, new))


def write_labelled(table, labels, **options):
    with pq.ParquetWriter("t.parquet", table.schema, store_schema=False, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(labels)


def shown(run):
    return [record["values"] for anomaly in run.table["anomalies"] for record in anomaly["source_records"]]


@pytest.mark.parametrize("nested", [False, True])
def test_an_enum_is_text(nested):
    values = ["paid", "", "PAID"]
    columns = {"status": values}
    if nested:
        columns |= {"o": [{"status": each} for each in values], "all": [[each] for each in values]}
    write_labelled(pa.table(columns), {})
    patch(b"\x25\x00\x4c\x1c\x00\x00", b"\x25\x08\x4c\x4c\x00\x00")
    assert str(pq.ParquetFile("t.parquet").schema.column(0).logical_type) == "Enum"
    field = "o.status" if nested else "status"
    run = check("t.parquet", [{"satisfies": f"{field} <> ''"}, {"satisfies": f"lower({field}) = 'paid'"}])
    assert failed_rows(run) == {f"satisfies({field})": 1, f"satisfies({field}) #2": 1}
    if nested:
        assert shown(check("t.parquet", EVERY_ROW))[0] == {"status": "paid", "o": {"status": "paid"}, "all": ["paid"]}


def julian_day(day):
    """Days since 1970 of the Julian calendar's day with this year, month and number."""
    year, month = (day.year - 1, day.month + 9) if day.month < 3 else (day.year, day.month - 3)
    return 365 * year + year // 4 + (153 * month + 2) // 5 + day.day - 719_471


OLD_DAYS = [date(1, 1, 1), date(100, 2, 28), date(100, 3, 1), date(250, 6, 1), date(1000, 3, 1), date(1582, 10, 4)]
NEW_DAYS = [date(1582, 10, 15), date(2024, 2, 29)]
STORED_DAYS = [julian_day(day) for day in OLD_DAYS] + [(day - date(1970, 1, 1)).days for day in NEW_DAYS]


@pytest.mark.parametrize(
    "labels, julian",
    [(LEGACY, True), ({"org.apache.spark.version": "2.4.8"}, True), ({"org.apache.spark.version": "10.0.0"}, False)],
)
def test_sparks_julian_dates(labels, julian):
    days = pa.array(STORED_DAYS, pa.int32()).cast(pa.date32())
    write_labelled(pa.table({"d": days, "o": pa.StructArray.from_arrays([days], ["d"])})[1:], labels)
    meant = (OLD_DAYS + NEW_DAYS)[1:] if julian else days[1:].to_pylist()
    assert [each["d"] for each in shown(check("t.parquet", EVERY_ROW))] == [str(day) for day in meant]
    listed = ", ".join(f"DATE '{day}'" for day in meant)
    assert check("t.parquet", [{"satisfies": f"{field} IN ({listed})"} for field in ("d", "o.d")]).status == 0


@pytest.mark.parametrize("int96", [False, True])
def test_sparks_julian_times_are_right_or_refused(int96):
    noon = timedelta(hours=12) // timedelta(microseconds=1)
    table = pa.table({"id": [None, 2], "t": pa.array([2 * noon * STORED_DAYS[0] + noon, 0], pa.timestamp("us", "UTC"))})
    key = "org.apache.spark.legacyINT96" if int96 else "org.apache.spark.legacyDateTime"
    suite = [{"satisfies": "t IN (TIMESTAMP '0001-01-01 12:00:00Z', TIMESTAMP '1970-01-01 00:00:00Z')"}]

    def written(rows, zone):
        labels = {"org.apache.spark.version": "3.5.1", key: "", "org.apache.spark.timeZone": zone}
        write_labelled(rows, labels, use_deprecated_int96_timestamps=int96)
        return "t.parquet"

    assert check(written(table, "UTC"), suite).status == 0
    assert check(written(table[1:], "Europe/Paris"), suite).status == 0
    refused = check(written(table, "Europe/Paris"), suite)
    assert refused.status == 2 and 'column "t" of t.parquet holds a time before 1900' in refused.err
    assert check("t.parquet", [{"not_null": "id"}, {"not_null": "t"}]).status == 1


def test_spark_3_0_changed_its_calendar_except_in_int96():
    table = pa.table({"t": [datetime(1000, 1, 1, tzinfo=UTC)]})
    for int96, status in ((False, 0), (True, 2)):
        write_labelled(table, {"org.apache.spark.version": "3.0.3"}, use_deprecated_int96_timestamps=int96)
        assert check("t.parquet", [{"satisfies": "t = TIMESTAMP '1000-01-01 00:00:00Z'"}]).status == status


def test_held_rows_keep_their_calendar():
    write_labelled(pa.table({"id": [1, None], "d": pa.array([STORED_DAYS[0]] * 2, pa.date32())}), LEGACY)
    checks = [{"not_null": "id", "on_fail": "quarantine"}]
    check(
        "t.parquet",
        {"publish": "good.parquet", "quarantine": "bad.parquet", "max_quarantined": "80%", "checks": checks},
    )
    for half in ("good.parquet", "bad.parquet"):
        assert check(half, [{"satisfies": "d = DATE '0001-01-01'"}]).status == 0


@pytest.mark.parametrize("values", [[1, None, 3], [[1], None, [3]], [{"b": 1}, None, {"b": 3}]], ids=str)
def test_bit_packed_levels_are_refused(values):
    write_labelled(pa.table({"a": values}), {}, use_dictionary=False)
    patch(b"\x15\x00\x15\x06\x15\x06", b"\x15\x00\x15\x08\x15\x08")
    run = check("t.parquet", [{"not_null": "a"}])
    assert run.status == 2 and "BIT_PACKED" in run.err


def test_a_column_with_no_levels_may_call_them_bit_packed():
    write_labelled(pa.table([[1, 1]], pa.schema([pa.field("a", pa.int64(), False)])), {}, use_dictionary=False)
    patch(b"\x15\x00\x15\x06\x15\x06", b"\x15\x00\x15\x08\x15\x08")
    assert check("t.parquet", [{"unique": "a"}]).checks[0]["duplicate_count"] == 1
