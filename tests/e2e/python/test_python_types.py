"""The rarer types of each library's frames give the right counts, and come back as they were."""

import random
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sluice
from support.frame_kinds import connect

NOON = pd.Timestamp("2026-01-01 12:00")
NANOSECOND = pd.Timedelta(1)
ONE_MISSING_AND_ONE_COPY = {"missing": 1, "copies": 1}


def failing(frame, **checks):
    """The number of rows that fail each check, by the name that it is given here."""
    results = sluice.check(frame, list(checks.values())).checks
    return {name: result.failed_rows for name, result in zip(checks, results, strict=True)}


def counts(frame):
    """Missing values and copies, which must be the same by `check` and by the two functions."""
    found = {
        "missing": sluice.expect_column_not_null(frame, "x")["failed_rows"],
        "copies": sluice.expect_column_unique(frame, "x")["duplicate_count"],
    }
    not_null, unique = sluice.check(frame, [sluice.not_null("x"), sluice.unique("x")]).checks
    assert {"missing": not_null.failed_rows, "copies": unique.duplicate_count} == found
    return found


def relation_of(database, kind, values):
    rows = ", ".join(f"({number}, CAST({value} AS {kind}))" for number, value in enumerate(values))
    return database.sql(f"FROM (VALUES {rows}) t(n, x)")


DUCKDB_VALUES = {
    "UHUGEINT": [f"'{2**128 - 1}'", f"'{2**128 - 2}'", f"'{2**127}'", "1"],
    "HUGEINT": [f"'{2**127 - 1}'", f"'{-(2**127)}'", "1"],
    "BIGNUM": [f"'{10**60 + 1}'", f"'{10**60 + 2}'", f"'{-(10**60) - 1}'", f"'{10**60}'", "-256", "0"],
    "BIT": ["'0101'", "'101'"],
    "TIMETZ": ["'10:00:00+02'", "'10:00:00+03'"],
    "UUID": ["'00000000-0000-0000-0000-000000000001'", "'ffffffff-0000-0000-0000-000000000001'"],
    "UNION(a INTEGER, b VARCHAR)": ["1", "'one'"],
    "DATE": ["'infinity'", "'-infinity'", "'2026-01-01'"],
    "TIMESTAMP_NS": ["'infinity'", "'-infinity'", "'2026-01-01'"],
    "TIMESTAMPTZ": ["'infinity'", "'-infinity'", "'2026-01-01'"],
    "INTERVAL": ["'1 month'", "'1 day'", "'1 microsecond'"],
    "BOOLEAN": ["true", "false"],
    "ENUM('a', 'b')": ["'a'", "'b'"],
    "STRUCT(u UHUGEINT, b BIT)": [f"{{u: '{2**128 - 1}', b: '1'}}", f"{{u: '{2**128 - 2}', b: '1'}}"],
    "TIMETZ[]": ["['10:00:00+02']", "['10:00:00+03']"],
    "MAP(VARCHAR, UHUGEINT[1])": [f"MAP {{'k': ['{2**128 - 1}']}}", f"MAP {{'k': ['{2**128 - 2}']}}"],
}


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize("kind", DUCKDB_VALUES)
def test_duckdbs_types_count_rightly_and_come_back_whole(kind, lossless):
    values = DUCKDB_VALUES[kind]
    relation = relation_of(connect(arrow_lossless_conversion=lossless), kind, [*values, values[0], "NULL"])
    assert counts(relation) == ONE_MISSING_AND_ONE_COPY
    good, bad = sluice.split(relation, [sluice.between("n", min=1, on_fail="quarantine")], max_quarantined=1)
    assert good.types == bad.types[:2] == relation.types
    as_text = [rows.project("x::VARCHAR").fetchall() for rows in (bad, good, relation)]
    assert as_text[0] + as_text[1] == as_text[2]


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize(
    ("kind", "values", "bounds", "failed"),
    [
        ("UHUGEINT", [f"'{2**128 - 1}'", "10"], {"max": 10}, 1),
        ("UHUGEINT", [f"'{2**100}'", "10"], {"min": 11}, 1),
        ("HUGEINT", [f"'{2**127 - 1}'", f"'{-(2**127)}'", "1"], {"max": 10}, 1),
        ("BIGNUM", [f"'{10**60 + 1}'", "11", "10", "-256"], {"max": 10}, 2),
        ("BIGNUM", ["-256", "-255", "0"], {"min": -255}, 1),
        ("UNION(a INTEGER, b VARCHAR)", ["1", "11", "'one'"], {"max": 10}, 2),
        ("DATE", ["'infinity'", "'-infinity'", "'2026-01-01'"], {"min": "0001-01-01", "max": "9999-12-31"}, 2),
        ("TIMESTAMP", ["'infinity'", "'-infinity'", "'2026-01-01'"], {"min": "0001-01-01", "max": "9999-12-31"}, 2),
        ("TIMESTAMP_NS", ["'infinity'", "'-infinity'", "'2026-01-01'"], {"min": "0001-01-01", "max": "9999-12-31"}, 2),
        ("INTERVAL", ["to_hours(2562047788)", "'1 hour'"], {"max": "1d"}, 1),
        ("INTERVAL", ["to_hours(-2562047788)", "'1 hour'"], {"min": "0s"}, 1),
    ],
)
def test_duckdbs_extremes_meet_bounds_rightly(kind, values, bounds, failed, lossless):
    relation = relation_of(connect(arrow_lossless_conversion=lossless), kind, values)
    assert failing(relation, between=sluice.between("x", **bounds)) == {"between": failed}


def test_an_arrow_table_of_duckdbs_own_types():
    query = f"SELECT '{2**128 - 1}'::UHUGEINT u, -11::HUGEINT h, true b, {{u: 11::UHUGEINT}} s"
    table = connect(arrow_lossless_conversion=True).sql(query).to_arrow_table()
    checks = {
        "unsigned": sluice.between("u", max=10),
        "signed": sluice.between("h", min=-11),
        "boolean": sluice.satisfies("b"),
        "in_a_struct": sluice.between("s.u", max=10),
    }
    assert failing(table, **checks) == {"unsigned": 1, "signed": 0, "boolean": 0, "in_a_struct": 1}
    assert sluice.check(table, list(checks.values())).anomalies[0].source_records[0].values["u"] == str(2**128 - 1)


def test_decimal256_keeps_every_digit():
    texts = ["1" * 50 + ".5", "1" * 50 + ".25", "-" + "1" * 50, "0." + "0" * 3 + "1" * 20, "1" * 50 + ".5"]
    table = pa.table({"x": pa.array([*map(Decimal, texts), None], pa.decimal256(76, 25))})
    assert counts(table) == ONE_MISSING_AND_ONE_COPY
    assert failing(table, between=sluice.between("x", min=0, max=10)) == {"between": 4}
    shown = [
        each.source_records[0].values["x"]
        for each in sluice.check(table, [sluice.between("x", min=0, max=10)]).anomalies
    ]
    assert shown == [*texts[:3], texts[0]]


def test_arrows_extension_types_and_intervals():
    flags = pa.ExtensionArray.from_storage(pa.bool8(), pa.array([1, 2, 0, None], pa.int8()))
    assert counts(pa.table({"x": flags})) == ONE_MISSING_AND_ONE_COPY
    spans = pa.array([(1, 0, 0), (0, 30, 0), (0, 30, 1), None], pa.month_day_nano_interval())
    assert failing(pa.table({"x": spans}), between=sluice.between("x", max="30d")) == {"between": 1}
    frame = pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(spans)})
    assert sluice.expect_column_unique(frame, "x")["duplicate_count"] == 0


@pytest.mark.parametrize(
    ("kind", "values", "over_ten"),
    [
        (pl.Int128, [2**127 - 1, 2**127 - 2, -(2**127), 10], 2),
        (pl.UInt128, [2**128 - 1, 2**128 - 2, 11, 10], 3),
        (pl.Enum(["9", "11", "unused"]), ["9", "11"], 1),
        (pl.Object, [2**200, 2**200 + 1, 10], 2),
        (pl.Object, [9.5, 11], 1),
        (pl.Object, [object(), object(), (1, 2), "(1, 2)"], 4),
    ],
)
def test_polars_types(kind, values, over_ten):
    frame = pl.DataFrame([pl.Series("x", [*values, values[0], None], kind)])
    assert counts(frame) == ONE_MISSING_AND_ONE_COPY
    assert failing(frame.head(len(values)), between=sluice.between("x", max=10)) == {"between": over_ten}


def test_numbers_in_polars_objects_are_not_ordered_as_text():
    frame = pl.DataFrame([pl.Series(name, [Decimal(number)], pl.Object) for name, number in (("a", 10), ("b", 9))])
    found = failing(frame, as_text=sluice.satisfies("a <= b"), as_numbers=sluice.satisfies("a > b"))
    assert found == {"as_text": 1, "as_numbers": 0}


def test_wide_integers_inside_polars_columns():
    kinds = {"s": pl.Struct({"u": pl.UInt128}), "unchecked": pl.List(pl.Int128)}
    frame = pl.DataFrame({"s": [{"u": 2**128 - 1}, {"u": 1}], "unchecked": [[1], [2]]}, schema=kinds)
    assert failing(frame, between=sluice.between("s.u", max=10)) == {"between": 1}


class Nameless:
    def __str__(self):
        return "the same"


OBJECTS = {
    "Timedelta": [pd.Timedelta(1), pd.Timedelta(2), timedelta(0), pd.Timedelta(0), np.timedelta64(2, "ns")],
    "long timedelta": [timedelta.max, timedelta.max - timedelta(microseconds=1), timedelta(1)],
    "Decimal": [Decimal(text) for text in ("0.1", "0.10", "1e40", "1e-50", "Infinity", "0." + "1" * 80, "NaN")],
    "numbers": [Decimal("0.1"), 0.1, "0.1", Decimal("0.5"), 0.5, 2**70, float(2**70), Decimal(2**70), str(2**70)],
    "huge integers": [2**63, -(2**63), 2**200, 2**200 + 1, float(2**200), 10**60, Decimal("1e60"), 1],
    "nanoseconds": [NOON, NOON + NANOSECOND, NOON.to_pydatetime(), NOON.as_unit("s"), datetime(1, 1, 1)],
    "zones": [
        NOON,
        *(
            each.tz_localize(zone)
            for each in (NOON, NOON + NANOSECOND)
            for zone in ("UTC", "Europe/London", "Asia/Tokyo")
        ),
    ],
    "times": [time(10), time(10, tzinfo=UTC), time(10, tzinfo=timezone(timedelta(hours=1))), time(9, tzinfo=UTC)],
    "numpy": [np.int8(1), np.uint64(2**64 - 1), np.int64(-1), np.float32(0.5), np.float16(0.25), 1, np.float32("nan")],
    "numpy times": [np.datetime64(1, "ns"), np.datetime64(2, "ns"), np.datetime64(1, "s"), np.datetime64("NaT", "s")],
    "Period": [
        pd.Period("2026-01", "M"),
        pd.Period("2026-01-01", "D"),
        pd.Period("2026", "Y"),
        pd.Period("2026", "Y-JUN"),
    ],
    "Interval": [pd.Interval(0, 1), pd.Interval(0.0, 1.0), pd.Interval(0, 1, "left")],
    "complex": [1j, 2j, 1 + 0j, 1, "1j"],
    "others": [Nameless(), Nameless(), (1, 2), (1.0, 2), b"a", "b'a'", Fraction(1, 3)],
}


@pytest.mark.parametrize("name", OBJECTS)
def test_objects_count_as_in_pandas(name):
    chance = random.Random(name)
    for _ in range(25):
        some = [*chance.sample(OBJECTS[name], chance.randint(1, 3)), None]
        series = pd.Series(chance.choices(some, k=6), dtype=object)
        missing = series.isna().sum()
        copies = series.dropna().duplicated().sum() + max(missing - 1, 0)
        assert counts(series.to_frame("x")) == {"missing": missing, "copies": copies}, list(series)


@pytest.mark.parametrize(
    "series",
    [
        pd.Series(pd.arrays.SparseArray([2**62, 2**62 + 1, 0, 0])),
        pd.Series(pd.arrays.SparseArray([1, np.nan, 0, 1], dtype=pd.SparseDtype(int, np.nan))),
        pd.Series(pd.cut([1, 2, 9, np.nan], [0, 5, 10])),
        pd.Series(pd.arrays.IntervalArray.from_tuples([(0, 1), (0, 1), (0, 2), None])),
        pd.Series(pd.Categorical([pd.Period("2026-01"), pd.Period("2026-02"), None])),
        pd.Series(pd.Categorical([pd.Timedelta(1), pd.Timedelta(2), "a", "a"])),
        pd.Series([1j, 2j, 1j, np.nan]),
    ],
)
def test_pandas_dtypes_count_as_in_pandas(series):
    assert counts(series.to_frame("x")) == {"missing": series.isna().sum(), "copies": series.duplicated().sum()}


@pytest.mark.parametrize(
    ("values", "most"),
    [
        ([pd.Timedelta("1s"), pd.Timedelta("1s") + NANOSECOND], "1s"),
        ([np.timedelta64(1, "s"), np.timedelta64(10**9 + 1, "ns")], "1s"),
        ([timedelta(1), timedelta.max], "1d"),
        ([NOON, NOON + NANOSECOND], NOON),
        ([np.datetime64("2026-01-01T12"), np.datetime64("2026-01-01T12:00:00.000000001")], NOON),
        ([NOON.tz_localize("Asia/Tokyo"), NOON.tz_localize("America/Lima")], "2026-01-01T12:00:00Z"),
        ([date(2026, 1, 1), datetime(2026, 1, 1, 13)], NOON),
        ([Decimal(10), Decimal("10.000000000000000000000000001"), 1], 10),
        ([10, 2**200 + 1], 10),
        ([np.int64(-1), np.uint64(2**64 - 1)], 10),
        ([1 + 0j, 1j], 10),
        ([1, pd.Interval(0, 1)], 10),
    ],
)
def test_the_last_bit_of_an_object_counts(values, most):
    for make in (lambda value: value, lambda value: {"child": value}):
        frame = pd.DataFrame({"x": pd.Series([make(value) for value in values], dtype=object)})
        field = "x.child" if isinstance(frame.x[0], dict) else "x"
        result = sluice.check(frame, [sluice.between(field, max=most)])
        assert list(result.failed_rows()["_row"]) == [2]


def test_lists_of_objects_keep_their_nanoseconds():
    assert (
        counts(pd.DataFrame({"x": [[pd.Timedelta(1)], [pd.Timedelta(2)], [pd.Timedelta(1)], None]}))
        == ONE_MISSING_AND_ONE_COPY
    )
