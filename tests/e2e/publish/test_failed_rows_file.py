"""--failed-rows writes every row that fails, in order."""

import csv
import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write
from support.outputs import read


def test_failed_rows_are_all_there_and_cannot_run():
    data = write("t.csv", "id,total,note\n" + "1,,=cmd()\n" * 50 + "2,-5,+1 555\n2,-5,@x\n")
    for name in ("rows.csv", "rows.jsonl", "rows.parquet"):
        assert check(data, "checks: [not_null: total, unique: id]", "--failed-rows", name).status == 1
    as_csv = list(csv.DictReader(read("rows.csv").splitlines()))
    as_json = [json.loads(line) for line in read("rows.jsonl").splitlines()]
    assert as_json == pq.read_table("rows.parquet").to_pylist()
    assert (len(as_json), as_json[1]) == (
        51,
        {
            "id": "1",
            "total": None,
            "note": "=cmd()",
            "_file": "t.csv",
            "_row": 2,
            "_failed_checks": "not_null(total); unique(id)",
        },
    )
    assert [(row["total"], row["note"]) for row in as_csv[-2:]] == [("", "'=cmd()"), ("-5", "'@x")]


@pytest.mark.parametrize("tuning", ["default", "tiny", "sse2"])
@pytest.mark.parametrize("keep", ["first", "last", "none"])
def test_failed_rows_keep_their_order_on_many_threads(tuning, keep):
    rows = [{"id": f"k{n % 3}" if n < 900 else None, "total": None if n % 2 else n} for n in range(1000)]
    os.mkdir("parts")
    pq.write_table(pa.table({"id": ["clean"], "total": [1]}), "parts/0.parquet")
    for part in (1, 2):
        pq.write_table(pa.Table.from_pylist(rows[part * 500 - 500 : part * 500]), f"parts/{part}.parquet")
    kept = {"first": {0, 1, 2, 900}, "last": {897, 898, 899, 999}, "none": set()}[keep]
    expected = [
        {**row, "_file": f"parts/{n // 500 + 1}.parquet", "_row": n % 500 + 1}
        for n, row in enumerate(rows)
        if n % 2 or n not in kept
    ]
    suite = [{"not_null": "total"}, {"unique": {"field": "id", "keep": keep}}]
    for name in ("rows.jsonl", "rows.parquet"):
        assert check("parts", suite, "--failed-rows", name, tuning=tuning).checks[1]["failed_rows"] == 1000 - len(kept)
    found = pq.read_table("rows.parquet").to_pylist()
    assert found == [json.loads(line) for line in read("rows.jsonl").splitlines()]
    assert [{key: row[key] for key in expected[0]} for row in found] == expected
