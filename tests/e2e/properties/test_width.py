"""Ten times the columns costs about ten times the work. The bound only has to tell that from a hundred times."""

import json
import os
import resource

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import sluice, write

pytestmark = pytest.mark.skipif("SLUICE" in os.environ, reason="a sanitizer's own work would be measured")
NARROW = 1_500


def names(width):
    return [f"col_{n}" for n in range(width)]


def csv_file(width, name="t.csv", order=1):
    cells = [f"{n}" for n in range(width)]
    return write(name, "\n".join(",".join(row[::order]) for row in (names(width), cells, ["", *cells[1:]])) + "\n")


def two_files(width):
    csv_file(width, "d/a.csv")
    csv_file(width, "d/b.csv", -1)
    return "d"


def parquet_file(width):
    pq.write_table(pa.table({name: [1, None] for name in names(width)}), "t.parquet")
    return "t.parquet"


def json_file(width):
    row = dict.fromkeys(names(width), 1)
    return write("t.jsonl", f"{json.dumps(row)}\n{json.dumps({**row, 'col_0': None})}\n")


def nested_json(width):
    return write("t.jsonl", json.dumps({"col_0": None, "u": dict.fromkeys(names(width), 1)}) + "\n")


def sparse_json(width):
    rows = [{"col_0": None, **dict.fromkeys(names(width)[1 + start :: 10], 1)} for start in range(10)]
    return write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def checking(make_data, make_suite, *more):
    def arguments(width):
        write("suite.yaml", json.dumps(make_suite(names(width))))
        return ["check", make_data(width), "-s", "suite.yaml", *more]

    return arguments


def first_column(columns):
    return {"checks": [{"not_null": columns[0]}]}


def each_column(columns):
    return {"checks": [{"not_null": name} for name in columns]}


def each_in_capitals(columns):
    return {"checks": [{"between": {"field": name.upper(), "min": 0, "filter": f"{name} >= 0"}} for name in columns]}


def typed_schema(columns):
    return {
        "types": dict.fromkeys(columns, "integer"),
        "checks": [{"schema": {"fields": dict.fromkeys(columns, "integer")}}],
    }


REPORTS = [each for ending in ("html", "json", "md", "xml") for each in ("--report", f"r.{ending}")]
CASES = {
    "init on CSV": lambda width: ["init", csv_file(width)],
    "init on JSON": lambda width: ["init", json_file(width)],
    "init on Parquet": lambda width: ["init", parquet_file(width)],
    "schema": checking(csv_file, typed_schema),
    "schema of two files": checking(two_files, typed_schema),
    "schema of JSON": checking(json_file, typed_schema),
    "a check a column": checking(csv_file, each_column, *REPORTS),
    "a check a column of JSON": checking(json_file, each_column),
    "a filtered check a column": checking(csv_file, each_in_capitals),
    "one check of all columns": checking(
        parquet_file, lambda columns: {"checks": [{"not_null": columns}, {"unique": columns}]}, *REPORTS
    ),
    "a masked child": checking(nested_json, first_column, "--mask", "u.col_1", "--failed-rows", "rows.csv"),
    "every column masked": checking(csv_file, lambda columns: {**first_column(columns), "masked": columns}),
    "failed rows of sparse JSON": checking(sparse_json, first_column, "--failed-rows", "rows.jsonl", *REPORTS),
    "quarantine": checking(
        json_file,
        lambda columns: {"checks": [{"not_null": {"fields": columns, "on_fail": "quarantine"}}], "max_quarantined": 1},
        *["--publish", "good.jsonl", "--quarantine", "bad.jsonl"],
    ),
    "sql": lambda width: ["sql", *checking(parquet_file, each_column)(width)[1:]],
}


def processor_seconds(arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = sluice(*arguments, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert run.status != 2, run.err
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@pytest.mark.parametrize("name", CASES)
def test_work_grows_with_the_width(name):
    narrow = processor_seconds(CASES[name](NARROW))
    wide = processor_seconds(CASES[name](10 * NARROW))
    print(f"{name}: {narrow:.3f} {wide:.3f}")
    assert wide < 30 * narrow
