"""Each format is published as it was read, and can be checked again."""

import gzip
import json
import os
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write
from support.outputs import read
from support.publishing import GOOD, PATHS, SUITE


def test_a_second_quarantine_keeps_the_first_ones_columns():
    check(write("t.csv", "id,total,_row\n1,5,8\n2,,9\n"), SUITE, *PATHS, "--max-quarantined", 1)
    assert read("bad.csv") == "id,total,_row,_file,_row (2),_failed_checks\n2,,9,t.csv,2,not_null(total)\n"


def test_an_empty_quarantine_replaces_the_last():
    write("bad.csv", "old")
    original = f"\ufeffid,total\r\n\r\n{GOOD}1, 5.00"
    assert check(write("t.csv", original), SUITE, *PATHS).status == 0
    assert (read("good.csv"), read("bad.csv")) == (original, "\ufeffid,total,_file,_row,_failed_checks\r\n")


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_records_are_published_byte_for_byte(encoding):
    kept = 'id;total;note\r\n1;5;"café\n""x"""\r\n2; 6 ;5" pipe'
    data = write("t.csv.gz", gzip.compress(kept.replace("2; 6", "3;;\r\n4;4;4;4\r\n2; 6").encode(encoding)))
    run = check(
        data,
        SUITE[:-1] + ", well_formed: {on_fail: quarantine}]",
        "--encoding",
        encoding,
        "--publish",
        "good.csv.gz",
        "--quarantine",
        "bad.csv",
        "--max-quarantined",
        "50%",
    )
    assert (run.status, gzip.decompress(Path("good.csv.gz").read_bytes())) == (0, kept.encode(encoding))
    assert Path("bad.csv").read_bytes().decode(encoding).splitlines()[1:] == [
        "3;;;t.csv.gz;2;not_null(total)",
        '"4;4;4;4";;;t.csv.gz;3;well_formed',
    ]


def test_json():
    lines = ['{"id": 1,  "total": 1.10}\n', "{}\n", '{"id":2,"total":1e3}']
    options = ["--max-quarantined", "1"]
    assert (
        check(
            write("t.jsonl", "".join(lines)), SUITE, "--publish", "good.jsonl", "--quarantine", "bad.jsonl", *options
        ).status
        == 0
    )
    assert read("good.jsonl") == lines[0] + lines[2]
    assert json.loads(read("bad.jsonl")) == {"_file": "t.jsonl", "_row": 2, "_failed_checks": "not_null(total)"}
    assert (
        check(
            write("t.json", f"[{','.join(lines)}]"),
            SUITE,
            "--publish",
            "good.json",
            "--quarantine",
            "bad.json",
            *options,
        ).status
        == 0
    )
    assert ([row["id"] for row in json.loads(read("good.json"))], len(json.loads(read("bad.json")))) == ([1, 2], 1)


def values_of(table):
    """With `at` as a count, since Python's times have no nanoseconds."""
    return table.drop_columns("at").append_column("at", table["at"].cast(pa.int64())).to_pylist()


@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_columnar_values_and_types_are_untouched(ending):
    rows = range(9000)
    table = pa.table(
        {
            "id": pa.array([n % 8990 for n in rows], pa.uint16()),
            "total": [None if n % 1000 == 999 else Decimal(n) / 100 for n in rows],
            "kind": pa.array([str(n % 3) for n in rows]).dictionary_encode(),
            "lines": [[{"sku": str(n), "tags": [n] * (n % 3)}] * (n % 4) if n % 7 else None for n in rows],
            "at": pa.array(rows, pa.timestamp("ns", "Asia/Tokyo")),
        }
    ).replace_schema_metadata({"owner": "finance"})
    if ending == "parquet":
        pq.write_table(table, "t.parquet", row_group_size=5000, data_page_size=2000, compression="zstd")
    else:
        with pa.ipc.new_file("t.arrow", table.schema) as writer:
            writer.write_table(table, max_chunksize=5000)
    load = pq.read_table if ending == "parquet" else lambda name: pa.ipc.open_file(name).read_all()
    assert check(f"t.{ending}", SUITE, "--publish", f"good.{ending}", "--quarantine", f"bad.{ending}").status == 0
    original, good, bad = (load(f"{name}.{ending}") for name in ("t", "good", "bad"))
    aside = [n for n in rows if n % 1000 == 999 or n >= 8990]
    assert bad.schema.types[:-3] == original.schema.types
    assert good.schema.equals(original.schema, check_metadata=True)
    assert values_of(good) == values_of(original.take([n for n in rows if n not in aside]))
    assert values_of(bad.select(original.column_names)) == values_of(original.take(aside))
    assert bad["_row"].to_pylist() == [n + 1 for n in aside]


def test_published_zstd_has_a_checksum():
    assert check(write("t.csv", f"id,total\n{GOOD}"), SUITE, "--publish", "good.csv.zst").status == 0
    damaged = bytearray(Path("good.csv.zst").read_bytes())
    assert damaged[4] & 0b100, "the frame header's Content_Checksum_flag"
    damaged[-1] ^= 1
    assert (check("good.csv.zst", SUITE).status, check(write("bad.csv.zst", damaged), SUITE).status) == (0, 2)


def test_a_json_key_named_as_an_added_column_is_found_however_late():
    good = "".join(f'{{"id":{n},"total":5}}\n' for n in range(5000))
    paths = ["--publish", "good.jsonl", "--quarantine", "bad.jsonl"]
    assert check(write("t.jsonl", good + '{"id":-1,"_row":"mine"}\n'), SUITE, *paths).status == 0
    assert json.loads(read("bad.jsonl")) == {
        "id": -1,
        "_row": "mine",
        "_file": "t.jsonl",
        "_row (2)": 5001,
        "_failed_checks": "not_null(total)",
    }


@pytest.mark.parametrize(
    "name, good, bad, options",
    [
        ("jsonl", '{"id":1,"total":5}\n', '{"id":2}\n', []),
        ("csv", "1,5\n", "2,\n", ["--header", "id,total"]),
    ],
)
def test_a_part_that_would_be_blank_is_left_out(name, good, bad, options):
    write(f"in/a.{name}", good)
    write(f"in/b.{name}", bad)
    assert check("in", SUITE, *options, "--publish", "out", "--quarantine", "held", "--max-quarantined", 1).status == 0
    assert (os.listdir("out"), os.listdir("held")) == ([f"a.{name}"], [f"b.{name}"])
    assert check("out", SUITE, *options).status == 0


@pytest.mark.parametrize(
    "kept, more, says",
    [
        ('{"id":1}\n', "", 'have the key "tip"'),
        ('{"id":1,"tip":null}\n', "", None),
        ('{"id":1}\n{"id":3,"tip":1}\n', "", None),
        ("", ", row_count: {min: 0}", "an empty file"),
    ],
)
def test_json_that_could_not_be_checked_again_is_not_published(kept, more, says):
    suite = f"max_quarantined: 1\nchecks: [between: {{field: tip, max: 5, on_fail: quarantine}}{more}]"
    paths = ["--publish", "good.jsonl", "--quarantine", "bad.jsonl"]
    run = check(write("t.jsonl", '{"id":2,"tip":9}\n' + kept), suite, *paths)
    if says:
        assert (run.status, os.path.exists("good.jsonl")) == (1, False) and says in run.checks[0]["notes"][-1]
    else:
        assert (run.status, check("good.jsonl", suite).status) == (0, 0)
