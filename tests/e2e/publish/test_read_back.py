"""What is published reads back as the rows that were checked, or is not published."""

import gzip
import os
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from support.command import check, write

NOT_NULL = {"not_null": {"field": "v", "on_fail": "quarantine"}}


def holding(value):
    return {"rejected_values": {"field": "v", "values": [value], "on_fail": "quarantine"}}


def publish(data, checks, *more, to="o.csv", **keys):
    suite = {"max_quarantined": "100%", "checks": checks, **keys}
    return check(data, suite, "--publish", to, "--quarantine", "q" + to[1:], *more)


@pytest.mark.parametrize(
    "names", [["d/_x/a.csv", "d/y/a.csv"], ["a.csv.part"], ["_a.txt"], ["d/a.csv", "d/a.manifest"]]
)
def test_names_that_a_reader_passes_over(names):
    run = publish([write(name, "id,v\n1,a\n") for name in names], [NOT_NULL], to="o/")
    assert (run.status, os.path.exists("o")) == (2, False) and "would pass over" in run.err


@pytest.mark.parametrize("more", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    "text, check_, keys",
    [
        ("x\n\nb\n", holding("x"), {"header": ["v"]}),
        ("1;\n2,5;b\n", NOT_NULL, {"header": ["id", "v"]}),
        ("a,v,\n1,,3\n4,5,\n6,7,8\n", NOT_NULL, {}),
    ],
)
def test_a_new_first_record_that_changes_the_reading(text, check_, keys, more):
    run = publish(write("a.csv", text), [check_], *more, **keys)
    assert (run.status, os.path.exists("o.csv")) == (1, False)
    assert "would read back differently" in run.checks[0]["notes"][-1]


def test_a_name_that_changes_the_reading():
    assert "would read back differently" in publish(write("a.csv", "v\n\na\tb\n"), [holding("x")], to="o.tsv").err
    assert not os.path.exists("o.tsv")
    assert publish(write("a.csv", "v\n\na b\n"), [holding("x")], to="o.tsv").status == 0


def test_line_ends_do_not_join():
    assert publish(write("a.csv", "v\ra\rb\n\nc\n"), [holding("b")]).table["published_rows"] == 3
    assert check("o.csv", [holding("b")]).table["rows"] == 3


def test_a_partition_that_the_schema_does_not_allow():
    data = write("a.csv", "id,v\n1,a\n")
    run = publish(data, [{"schema": {"fields": ["id", "v"]}}], to="o/day=1/a.csv")
    assert (run.status, os.path.exists("o")) == (2, False) and "day is extra" in run.err
    assert publish(data, [{"schema": {"fields": ["id", "v"], "allow_extra": True}}], to="o/day=1/a.csv").status == 0


@pytest.mark.parametrize("encoding, cell", [("cp932", b"\xed\x40\x87\x90"), ("windows-1258", b"a\xec")])
def test_bytes_that_would_change_are_copied_but_not_split(encoding, cell):
    kept = b"id,v\n1," + cell + b"\n"
    run = publish(write("a.csv", kept + b"2,\n"), [NOT_NULL], encoding=encoding)
    assert (run.status, os.path.exists("o.csv")) == (1, False) and "other bytes" in run.checks[0]["notes"][-1]
    assert publish(write("a.csv", kept), [NOT_NULL], to="o.csv.gz", encoding=encoding).status == 0
    assert gzip.decompress(Path("o.csv.gz").read_bytes()) == kept


@pytest.mark.parametrize("order", ["le", "be"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_the_byte_order_is_kept(encoding, order):
    kept = "\ufeffid,v\n" + "1,é€😀\n" * 5000
    data = write("a.csv", (kept + "2,\n").encode(f"{encoding}-{order}"))
    assert publish(data, [NOT_NULL], encoding=encoding).status == 0
    assert Path("o.csv").read_bytes() == kept.encode(f"{encoding}-{order}")


def save(name, values, start, index="k"):
    os.makedirs("p", exist_ok=True)
    pd.DataFrame({"c": 1, "v": values}, pd.RangeIndex(start, start + len(values), name=index)).to_parquet(name)


def test_every_file_stores_the_index_if_one_does():
    save("p/a.parquet", [1.0, 2.0], 10)
    save("p/b.parquet", [None, 4.0], 20)
    assert publish("p", [NOT_NULL], to="o").status == 0
    assert list(pd.read_parquet("o").index) == [10, 11, 21]
    assert duckdb.sql("SELECT k FROM 'o/*.parquet' ORDER BY k").fetchall() == [(10,), (11,), (21,)]
    save("p/c.parquet", [5.0], 0, index=None)
    run = publish("p", [NOT_NULL], to="o")
    assert run.status == 1 and "differ in schema" in run.checks[0]["notes"][-1]


def test_an_index_that_the_schema_does_not_allow():
    save("p/a.parquet", [None, 2.0], 10)
    run = publish("p/a.parquet", [NOT_NULL, {"schema": {"fields": ["c", "v"]}}], to="o.parquet")
    assert (run.status, os.path.exists("o.parquet")) == (1, False) and "k is extra" in run.checks[0]["notes"][-1]
