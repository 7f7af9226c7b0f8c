"""`sluice diff`, and what `matches_table` does besides counting."""

import csv
import json
import math
import random
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.case_files import postgres_script, to_arrow, write_table
from support.command import TUNINGS, check, sluice, write

COUNTS = ("added", "removed", "changed", "unchanged", "repeated_keys")
SECRET = "canary-417"


def diff(old, new, *arguments, key="id", tuning="default"):
    options, variables = TUNINGS[tuning]
    return sluice("diff", old, new, "--key", key, "--format", "json", *options, *arguments, env=variables)


def diff_texts(old, new, *arguments):
    return diff(write("old.csv", old), write("new.csv", new), *arguments)


def counts(found):
    return tuple(found[name] for name in COUNTS)


POOLS = {
    "integer": [0, 1, -1, 1000, 2**31, -(2**31), 2**53 + 1, 2**53],
    "float": [0.0, 0.1, 0.25, 0.5, -1e300, 1e-7, 3.0],
    "float32": [0.1, 0.25, 0.5, 3.0, 123456.7],
    "decimal": ["0.00", "0.25", "0.50", "0.51", "-0.25", "1000.00", "1234567890123456789012.10"],
    "text": ["", "a", "A", "a ", "007", "7", "é,\n", "x" * 207, "x" * 208, "y" * 300],
    "boolean": [True, False],
    "date": ["1969-12-31", "2026-01-01", "2026-01-02"],
    "timestamp": ["1969-12-31T23:59:59.999000+00:00", "2026-01-01T00:00:00+00:00", "2026-01-01T00:00:00.000001+00:00"],
}


def random_tables(seed):
    chance = random.Random(seed)
    columns = {"id": "integer", "part": "text", **{f"{kind}_": kind for kind in POOLS}}

    def cell(kind):
        return chance.choice([*POOLS[kind], None])

    def row():
        return [chance.choice([None, *range(150)]), chance.choice([None, "p", "q" * 260]), *map(cell, POOLS)]

    def changed(values):
        return values[:2] + [
            cell(kind) if chance.random() < 0.1 else each for kind, each in zip(POOLS, values[2:], strict=True)
        ]

    old = [row() for _ in range(150)]
    new = [changed(values) for values in old if chance.random() < 0.9] + [row() for _ in range(15)]
    chance.shuffle(new)
    return {"columns": columns, "rows": old}, {"columns": columns, "rows": new}


def by_duckdb(old, new, tolerance):
    def differs(kind):
        is_number = kind in ("integer", "float", "float32", "decimal")
        wide = "DOUBLE" if kind.startswith("float") else "DECIMAL(37, 2)"
        near = f"abs(a.{kind}_::{wide} - b.{kind}_::{wide}) <= {tolerance}" if tolerance and is_number else "false"
        return f"(a.{kind}_ IS DISTINCT FROM b.{kind}_ AND NOT coalesce({near}, false))"

    database = duckdb.connect(config={"threads": 1})
    database.from_arrow(to_arrow(old)).create("before")
    database.from_arrow(to_arrow(new)).create("after")
    paired = "a.here AND b.here"
    any_differs = " OR ".join(map(differs, POOLS))
    found = database.sql(f"""
        WITH repeated AS (
            SELECT id, part FROM before GROUP BY ALL HAVING count(*) > 1
            UNION SELECT id, part FROM after GROUP BY ALL HAVING count(*) > 1),
        a AS (SELECT *, true AS here FROM before t ANTI JOIN repeated r ON (t.id, t.part) IS NOT DISTINCT FROM (r.id, r.part)),
        b AS (SELECT *, true AS here FROM after t ANTI JOIN repeated r ON (t.id, t.part) IS NOT DISTINCT FROM (r.id, r.part))
        SELECT count_if(a.here IS NULL), count_if(b.here IS NULL), count_if({paired} AND ({any_differs})),
            count_if({paired} AND NOT ({any_differs})), (SELECT count(*) FROM repeated),
            {", ".join(f"count_if({paired} AND {differs(kind)})" for kind in POOLS)}
        FROM a FULL JOIN b ON a.id IS NOT DISTINCT FROM b.id AND a.part IS NOT DISTINCT FROM b.part
    """).fetchone()
    return found[:5], {f"{kind}_": rows for kind, rows in zip(POOLS, found[5:], strict=True) if rows}


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_agree_with_duckdb(seed, postgres):
    old, new = random_tables(seed)
    tolerance = [None, "0.25"][seed % 2]
    expected = by_duckdb(old, new, tolerance)
    assert all(expected[0]) and len(expected[1]) > 4
    postgres.run(postgres_script("old", old) + postgres_script("new", new))
    places = {"postgres": (postgres.url, postgres.url)}
    for form in ("csv", "jsonl", "parquet", "arrow"):
        places[form] = write_table("old", old, form), write_table("new", new, form)
    pairs = [("csv", "csv"), ("csv", "parquet"), ("arrow", "csv"), ("jsonl", "parquet"), ("csv", "jsonl")]
    pairs += [("parquet", "arrow"), ("postgres", "postgres"), ("postgres", "parquet"), ("csv", "postgres")]
    for number, (a, b) in enumerate(pairs):
        more = ["--ignore", "row number"] * ("csv" in (a, b)) + ["--tolerance", tolerance] * bool(tolerance)
        tuning = ("default", "tiny", "avx2")[(number + seed) % 3]
        run = diff(places[a][0], places[b][1], *more, key="id,part", tuning=tuning)
        assert (counts(run.json), run.json["changed_columns"], run.status) == (*expected, 1), (a, b, tuning)


def test_rows_past_the_memory_limit_give_the_same_report():
    rows = [f"{n},{'v' * (n % 40)}" for n in range(30_000)]
    write("old.csv", "\n".join(["id,v", *rows, *["7,hot"] * 5000]))
    write("new.csv", "\n".join(["id,v", *(row + "!" * (n % 1000 == 0) for n, row in enumerate(rows[:99:-1])), "x,y"]))
    roomy = diff("old.csv", "new.csv", "--threads", 1).json
    assert counts(roomy) == (1, 99, 30, 29_870, 1)
    assert diff("old.csv", "new.csv", "--threads", 3, "--memory-limit", "100KB").json == roomy


def test_old_and_new_are_side_by_side():
    run = diff_texts("id,Name,n\n1,a,1\n2,b,2\n3,c,3\n", "n,id,name\n1,1,a\n9,2,b\n4,4,d\n")
    changed, added, removed = run.json["source_records"]
    (before,) = changed["beside"]
    assert (changed["role"], changed["values"]["n"], changed["highlight"]) == ("new", "9", ["n"])
    assert (before["role"], before["table"], before["values"]) == ("old", "old", {"id": "2", "name": "b", "n": "2"})
    assert (added["role"], added["row"], removed["role"], removed["table"]) == ("added", 3, "removed", "old")
    text = sluice("diff", "old.csv", "new.csv", "--key", "id")
    assert text.status == 1 and text.out.startswith("✗ DIFFERENT  1 added, 1 removed, 1 changed, 1 unchanged\n")
    for form in ("junit", "markdown", "html"):
        report = sluice("diff", "old.csv", "new.csv", "--key", "id", "--format", form).out
        assert "1 changed" in report and "Gate closed" not in report
    assert sorted(path.name for path in Path().iterdir()) == ["new.csv", "old.csv"]


def test_many_of_one_change_do_not_hide_another():
    run = diff_texts("id,v\n0,a\n", "id,v\n" + "".join(f"{n},b\n" for n in range(1, 50)), "--max-source-records", 3)
    assert [(each["role"], each["row"]) for each in run.json["source_records"]] == [
        ("added", 1),
        ("added", 2),
        ("removed", 1),
    ]


@pytest.mark.parametrize(
    ("old", "new", "options", "changed"),
    [
        ("1.0", "1.00", [], 1),
        ("1.0", "1.00", ["--tolerance", "0"], 0),
        ("1.0", "1.00", ["--types", "v=number"], 0),
        ("1.00", "1.01", ["--tolerance", "0.01"], 0),
        ("1.00", "1.011", ["--tolerance", "0.01"], 1),
        ("1.0", "1.00", ["--tolerance", "1", "--types", "v=text"], 1),
        ("007", "7", [], 1),
        ("007", "7", ["--tolerance", "1"], 1),
        ("007", "7", ["--types", "v=integer"], 0),
        ("abc", "abc", ["--types", "v=integer"], 1),
        ("2026-01-01T09:00:00+09:00", "2026-01-01 00:00:00", [], 1),
        ("2026-01-01T09:00:00+09:00", "2026-01-01 00:00:00", ["--types", "v=timestamp"], 0),
        ("NULL", "", [], 0),
        ("NA", "", [], 1),
    ],
)
def test_cells_of_two_text_files(old, new, options, changed):
    run = diff_texts(f"id,v\n1,{old}\n", f"id,v\n1,{new}\n", *options)
    assert (run.json["changed"], run.status) == (changed, changed)


def test_a_change_of_spelling_names_the_option():
    assert "`types`" in diff_texts("id,v\n1,1.0\n", "id,v\n1,1.00\n").json["notes"][0]
    assert diff_texts("id,v\n1,1.0\n", "id,v\n1,2\n").json["notes"] == []


def test_what_cannot_be_read_is_a_difference():
    pq.write_table(pa.table({"id": [1, 2, None], "v": [None, 2, 3]}), "old.parquet")
    found = diff("old.parquet", write("new.csv", "id,v\n1,oops\n2,2.0\nthree,3\n")).json
    assert counts(found) == (1, 1, 1, 1, 0) and "cannot be read in 1 row" in found["notes"][0]


def test_an_infinite_float_equals_its_text():
    pq.write_table(
        pa.table({"id": [1, 2, 3, 4, 5], "v": [math.inf, -math.inf, math.inf, math.inf, 0.5]}), "old.parquet"
    )
    run = diff("old.parquet", write("new.csv", "id,v\n1,inf\n2,-Infinity\n3,-inf\n4,info\n5,0.5\n"), "--tolerance", 1)
    assert [each["row"] for each in run.json["source_records"]] == [3, 4]


def test_typed_text_keeps_its_zeros():
    pq.write_table(pa.table({"id": [1, 2], "v": ["007", "8"]}), "old.parquet")
    write("old.jsonl", '{"id": 1, "v": "007"}\n{"id": 2, "v": "8"}\n')
    pq.write_table(pa.table({"id": [1, 2], "v": [7, 8]}), "new.parquet")
    for old in ("old.parquet", "old.jsonl"):
        assert counts(diff(old, "new.parquet").json) == (0, 0, 1, 1, 0)


def column_of(name, values):
    """A file with these values as `v`: Parquet for an array, JSON for a list, and CSV for a text."""
    if isinstance(values, pa.Array):
        pq.write_table(pa.table({"id": [1], "v": values}), f"{name}.parquet")
        return f"{name}.parquet"
    if isinstance(values, list):
        return write(f"{name}.jsonl", json.dumps({"id": 1, "v": values[0]}) + "\n")
    return write(f"{name}.csv", f"id,v\n1,{values}\n")


@pytest.mark.parametrize(
    ("old", "new", "options", "changed"),
    [
        (pa.array([2**53 + 1]), pa.array([2.0**53]), [], 1),
        (pa.array([2**53 + 1]), pa.array([2.0**53]), ["--tolerance", "0"], 1),
        (pa.array([2**53 + 1]), pa.array([2.0**53]), ["--tolerance", "0.5"], 1),
        (pa.array([2**53 + 1]), pa.array([2.0**53]), ["--tolerance", "1"], 0),
        ("9007199254740993", pa.array([2.0**53]), [], 1),
        ("16777217", pa.array([16777216], pa.float32()), [], 1),
        ("0.1", pa.array([0.1], pa.float32()), [], 0),
        ("0.10000000000000001", pa.array([0.1]), [], 0),
        (pa.array([Decimal("0.10")]), pa.array([0.1]), [], 0),
        (pa.array([Decimal("1234567890123456.78")]), pa.array([1234567890123456.78]), [], 1),
        ("007", pa.array([7]), [], 1),
        ("007", pa.array([7]), ["--types", "v=integer"], 0),
        ("7.0", pa.array([7]), [], 0),
        ("+4930123456", pa.array([4930123456]), [], 1),
        ("12E3", pa.array([12000]), [], 1),
        ("12E3", "12000", ["--tolerance", "0.01"], 1),
        ("1e16", pa.array([1e16]), [], 0),
        (["1"], [1], [], 1),
        ([True], [1], [], 1),
        (["yes"], pa.array([True]), [], 1),
        ("true", pa.array([True]), [], 0),
    ],
)
def test_nothing_is_lost_in_meeting_another_type(old, new, options, changed):
    files = column_of("old", old), column_of("new", new)
    for sides in (files, files[::-1]):
        assert diff(*sides, *options).json["changed"] == changed
        if "--tolerance" not in options and "--types" not in options:
            assert diff(*sides, key="v").json["added"] == changed


def test_postgres_loses_no_digit_either(postgres):
    postgres.run("""
        DROP TABLE IF EXISTS old, new;
        CREATE TABLE old (id int, a bigint, b numeric);
        CREATE TABLE new (id int, a float8, b float8);
        INSERT INTO old VALUES (1, 9007199254740993, 1234567890123456.78), (2, 5, 0.10);
        INSERT INTO new VALUES (1, 9007199254740993, 1234567890123456.78), (2, 5, 0.1);
    """)
    for options in ([], ["--tolerance", "0"]):
        assert diff(postgres.url, postgres.url, *options).json["changed_columns"] == {"a": 1, "b": 1}, options
    assert diff(postgres.url, postgres.url, "--tolerance", "0.5").json["changed_columns"] == {"a": 1}


def test_a_workbook_equals_its_export():
    book = openpyxl.Workbook()
    for row in (["id", "total", "day"], [1, 18.5, date(2026, 1, 31)], [2, 0.1, date(2026, 2, 1)]):
        book.active.append(row)
    book.save("old.xlsx")
    days = [date(2026, 1, 31), date(2026, 2, 2)]
    pq.write_table(pa.table({"id": [1, 2], "total": [18.5, 0.1], "day": days}), "new.parquet")
    assert diff("old.xlsx", "new.parquet").json["changed_columns"] == {"day": 1}


def test_reports_and_every_row_that_differs_can_be_written():
    files = ["--report", "diff.json", "--report", "diff.md", "--failed-rows", "rows.csv"]
    for _ in range(2):
        run = diff_texts("id,v\n1,a\n2,b\n3,c\n", "id,v\n1,a\n2,B\n4,d\n", *files)
        assert counts(json.loads(Path("diff.json").read_text())) == counts(run.json) == (1, 1, 1, 1, 0)
    assert "| v | changed in 1 row |" in Path("diff.md").read_text()
    with open("rows.csv") as rows:
        assert [(row["_table"], row["v"]) for row in csv.DictReader(rows)] == [
            *[("old", "b"), ("old", "c"), ("new", "B"), ("new", "d")]
        ]
    assert diff("old.csv", "absent.csv", *files).status == 2
    assert "absent.csv" in json.loads(Path("diff.json").read_text())["error"] and not Path("rows.csv").exists()


def test_lists_and_objects_compare_by_what_they_hold():
    pairs = [('{"a": 1, "b": [2.0]}', '{"b":[2],"a":1}'), ("[1, 2]", "[2, 1]"), ('{"a": 1}', '{"a": "1"}')]
    pairs += [("[1]", '"[1]"'), ("[12345678901234567890123]", "[12345678901234567890124]")]
    for side, name in enumerate(("old.jsonl", "new.jsonl")):
        write(name, "".join(f'{{"id": {n}, "v": {pair[side]}}}\n' for n, pair in enumerate(pairs)))
    assert [each["row"] for each in diff("old.jsonl", "new.jsonl").json["source_records"]] == [2, 3, 4, 5]


def test_a_column_that_comes_late_in_json_is_compared():
    rows = "".join(f'{{"id": {n}}}\n' for n in range(50_000))
    run = diff(write("old.jsonl", rows + '{"id": -1, "late": 1}\n'), write("new.jsonl", rows + '{"id": -1}\n'))
    assert (run.status, run.json["removed_columns"]) == (1, ["late"])


def test_empty_tables_globs_and_standard_input():
    assert "both tables are empty" in diff_texts("id,v\n", "id,v\n").err
    assert counts(diff_texts("id,v\n1,a\n", "id,v\n").json) == (0, 1, 0, 0, 0)
    write("parts/a.csv", "id,${v}\n1,a\n")
    write("parts/b.csv", "id,${v}\n2,b\n")
    run = sluice("diff", "parts/*.csv", "-", "--key", "id", "--ignore", "${v}", stdin=b"id,${v}\n2,x\n1,a\n")
    assert run.status == 0 and run.out.startswith("✓ EQUAL  0 added, 0 removed, 0 changed, 2 unchanged\n"), run


def test_postgres_gives_one_verdict_on_its_rarer_types(postgres):
    first = "gen_random_uuid(), 'a', '\\x01', '{\"a\": 1}', '{1,2}', '1 month', 'NaN', 'infinity', '10:00', 1.0"
    second = "id, 'b', '\\x02', '{\"a\": 2}', '{2,1}', '2 days', 1, '2026-01-01', '11:00', 1.1"
    names = ["code", "bytes", "doc", "list", "span", "x", "day", "hour", "n"]
    postgres.run(f"""
        DROP TABLE IF EXISTS old, new;
        CREATE TABLE old (id uuid, code char(3), bytes bytea, doc jsonb, list int[], span interval, x real, day date,
            hour time, n numeric);
        INSERT INTO old VALUES ({first}), ({first});
        CREATE TABLE new AS SELECT * FROM old;
        UPDATE new SET (id, {", ".join(names)}) = ({second}) WHERE id::text = (SELECT min(id::text) FROM old);
    """)
    for ignored in ([], ["doc", "list", "span"]):
        found = diff(postgres.url, postgres.url, *(f"--ignore={name}" for name in ignored)).json
        assert counts(found) == (0, 0, 1, 1, 0)
        assert found["source_records"][0]["highlight"] == [name for name in names if name not in ignored]


def test_each_side_names_its_database_table(postgres):
    table = {"columns": {"id": "integer", "v": "text"}, "rows": [[1, "a"]]}
    postgres.run(postgres_script("live", table))
    run = diff(write_table("kept", table, "sqlite"), postgres.url, "--old-table", "kept", "--new-table", "public.live")
    assert run.status == 0 and postgres.password not in run.out, run
    assert diff(write("old.csv", "id,v\n1,a\n"), postgres.url, "--table", "live").status == 0


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["a.csv", "b.csv"], "needs a key"),
        (["a.csv", "--key", "id"], "two tables"),
        (["-", "-", "--key", "id"], "standard input"),
        (["a.csv", "absent.csv", "--key", "id"], "absent.csv"),
        (["a.csv", "b.csv", "--key", "idd"], 'error: no column is named "idd"'),
        (["a.csv", "b.csv", "--key", "w"], 'in old, no column is named "w"'),
        (["a.csv", "b.csv", "--key", "id", "--ignore", "vv"], "neither table"),
        (["a.csv", "b.csv", "--key", "id", "--tolerance", "-1"], "error: `tolerance` must be an amount"),
        (["a.csv", "ragged.csv", "--key", "id"], "ragged.csv: line 3 is not well formed"),
        (["ragged.csv", "a.csv", "--key", "id"], "ragged.csv: line 3 is not well formed"),
    ],
)
def test_what_cannot_be_compared_is_an_error(arguments, says):
    write("a.csv", "id,v\n1,a\n")
    write("b.csv", "id,v,w\n1,a,b\n")
    write("ragged.csv", "id,v\n1,a\n2,b,c\n")
    run = sluice("diff", *arguments)
    assert (run.status, run.out) == (2, "") and says in run.err, run


def suite_with(old="", new=""):
    write("old.csv", f"id,email,n\n1,{SECRET}a,1\n2,{SECRET}b,2\n3,{SECRET}c,3\n5,e,5\n")
    write("new.csv", f"id,email,n\n1,{SECRET}a,9\n2,{SECRET}x,2\n4,{SECRET}d,4\n5,e,5\n")
    return f"""
keep_records: 1d
tables:
  old: {{source: old.csv, {old} checks: [between: {{field: n, min: 2}}]}}
  new: {{source: new.csv, {new} checks: [matches_table: {{table: old, key: id}}, between: {{field: n, max: 8}}]}}
"""


@pytest.mark.parametrize("side", ["old", "new"])
def test_a_mask_on_one_side_hides_both(side):
    run = check(None, suite_with(**{side: "masked: email,"}), "--failed-rows", "rows.csv", "--report", "report.html")
    assert run.json["tables"][1]["checks"][0]["changed_columns"] == {"email": 1, "n": 1}
    assert SECRET not in run.out + Path("rows.csv").read_text() + Path("report.html").read_text()
    assert SECRET not in diff("old.csv", "new.csv", "--mask", "email").out


@pytest.mark.parametrize("side", ["old", "new"])
def test_a_mask_that_is_added_later_hides_both(side):
    check(None, suite_with(), "--table", "new")
    assert SECRET in sluice("show", "--suite", "suite.yaml").out
    write("suite.yaml", suite_with(**{side: "masked: email,"}))
    for command in (["show"], ["anomalies", 1], ["anomalies", 2]):
        run = sluice(*command, "--suite", "suite.yaml", "--format", "json")
        assert run.status == 0 and "<masked>" in run.out and SECRET not in run.out, run


def test_failed_rows_are_the_added_and_the_changed():
    check(None, suite_with(), "--table", "new", "--failed-rows", "rows.csv")
    with open("rows.csv") as rows:
        assert [row["id"] for row in csv.DictReader(rows) if "matches_table" in row["_failed_checks"]] == [
            "1",
            "2",
            "4",
        ]


def test_a_waiver_covers_no_more_rows_and_no_new_column():
    suite = {
        "tables": {"old": {"source": "old.csv"}, "new": {"checks": [{"matches_table": {"table": "old", "key": "id"}}]}}
    }
    write("old.csv", "id,v\n1,a\n2,b\n")

    def status(text):
        return check(f"new={write('new.csv', text)}", suite).status

    assert status("id,v\n1,x\n2,b\n") == 1
    assert (
        sluice("waive", "matches_table(id)", "-s", "suite.yaml", "--until", "2099-01-01", "--reason", "r").status == 0
    )
    assert [status(text) for text in ("id,v\n1,x\n2,b\n", "id,v\n1,x\n2,y\n", "id\n1\n2\n")] == [0, 1, 1]


def test_one_database_compares_its_tables_and_the_printed_sql_runs(postgres):
    old = {"columns": {"id": "integer", "side": "text"}, "rows": [[1, "a"], [2, "b"], [None, "c"], [3, "d"]]}
    new = {**old, "rows": [[1, "a"], [2, "B"], [None, "c"], [5, "f"], [4, "e"]]}
    postgres.run(postgres_script("old", old) + postgres_script("new", new))
    records = diff(postgres.url, postgres.url).json["source_records"]
    # Rows that were streamed would be in their stored order, and not in that of their keys.
    assert [(each["role"], each["values"]) for each in records] == [
        ("new", {"id": 2, "side": "B"}),
        ("added", {"id": 4, "side": "e"}),
        ("added", {"id": 5, "side": "f"}),
        ("removed", {"id": 3, "side": "d"}),
    ]
    assert (records[0]["highlight"], records[0]["beside"][0]["values"]["side"]) == (["side"], "b")
    tables = {"old": {}, "new": {"checks": [{"matches_table": {"table": "old", "key": "id"}}]}}
    write("sluice.yaml", json.dumps({"tables": tables}))
    script = sluice("sql", f"old={postgres.url}", f"new={postgres.url}").out
    assert sorted(postgres.run(script).splitlines()) == ["added|4||e", "added|5||f", "changed|2|b|B", "removed|3|d|"]
    assert "needs the data of both tables" in sluice("sql").out
