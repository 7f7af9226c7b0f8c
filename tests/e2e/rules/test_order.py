"""`no_gaps`, `sorted` and `no_overlap`: against SQL that compares every pair of rows, and what they show."""

import csv
import json
import random
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.case_files import postgres_script, to_arrow, write_table
from support.command import check, failed_rows, sluice, write

COLUMNS = {"id": "integer", "g": "text", "a": "integer", "b": "integer"}
BY_GROUP = "x.g IS NOT DISTINCT FROM y.g"
LOW, HIGH = "coalesce({}.a, -1e9)", "coalesce({}.b, 1e9)"
BEFORE = "(SELECT y.b FROM t y WHERE {0} AND y.a + y.b IS NOT NULL AND {1} < {2} ORDER BY {1} DESC LIMIT 1)"
EARLIER = (
    f"FROM t y WHERE {{0}} AND {LOW.format('y')} < {HIGH.format('y')} "
    f"AND ({LOW.format('y')}, {HIGH.format('y')}, y.id) < ({LOW.format('x')}, {HIGH.format('x')}, x.id)"
)
OVERLAPS = f"a > b OR (a IS DISTINCT FROM b OR a IS NULL) AND {LOW.format('x')} {{1}} (SELECT max({HIGH.format('y')}) {EARLIER})"

# Each check, with the rows `x` that fail it, given which rows `y` are of the same group.
ORACLES = [
    ("no_gaps", {"field": "a"}, "a - (SELECT max(y.a) FROM t y WHERE {0} AND y.a < x.a) <> 1"),
    ("no_gaps", {"field": "b", "step": 2}, "b - (SELECT max(y.b) FROM t y WHERE {0} AND y.b < x.b) <> 2"),
    (
        "sorted",
        {"field": "b", "order_by": "a"},
        "a IS NOT NULL AND b < " + BEFORE.format("{0}", "(y.a, y.b, y.id)", "(x.a, x.b, x.id)"),
    ),
    (
        "sorted",
        {"field": "b", "order_by": "a", "order": "descending", "strict": True},
        "a IS NOT NULL AND b >= " + BEFORE.format("{0}", "(y.a, -y.b, y.id)", "(x.a, -x.b, x.id)"),
    ),
    ("no_overlap", {"from": "a", "to": "b"}, OVERLAPS.replace("{1}", "<")),
    ("no_overlap", {"from": "a", "to": "b", "allow_gaps": False}, OVERLAPS.replace("{1}", "<>")),
]
IN_INPUT_ORDER = (
    "sorted",
    {"field": "b"},
    "b < (SELECT y.b FROM t y WHERE {0} AND y.b IS NOT NULL AND y.id < x.id ORDER BY y.id DESC LIMIT 1)",
)


def random_table(seed):
    chance = random.Random(seed)
    count = chance.choice([12, 60, 200])
    span = chance.choice([count // 4, count, count * 5])
    rows = []
    for n in range(1, count + 1):
        start = chance.randrange(-span, span)
        ends = [start, start + chance.randrange(-1, 6)]
        rows.append([n, chance.choice(["x", "y", "z", None]), *(None if chance.random() < 0.02 else v for v in ends)])
    return {"columns": COLUMNS, "rows": rows}


def checks_and_failing_ids(table, oracles):
    database = duckdb.connect()
    database.from_arrow(to_arrow(table)).create("t")
    checks, ids = [], {}
    for rule, arguments, fails in oracles:
        for groups, same_group in (({}, "true"), ({"group_by": "g"}, BY_GROUP)):
            name = f"check{len(checks)}"
            checks.append({rule: {**arguments, **groups, "name": name}})
            found = database.sql(f"SELECT id FROM t x WHERE {fails.format(same_group)} ORDER BY id").fetchall()
            ids[name] = [row[0] for row in found]
    return checks, ids


def counts_of(ids):
    return {name: len(rows) for name, rows in ids.items()}


def shown(run):
    return {each["failed_checks"][0]["check"]: each["source_records"] for each in run.table["anomalies"]}


def require_true_neighbours(run, checks):
    for entry in checks:
        [(rule, arguments)] = entry.items()
        for record in shown(run).get(arguments["name"], []):
            row = {key: value if value is None or key == "g" else int(value) for key, value in record["values"].items()}
            if rule == "no_overlap" and None not in (row["a"], row["b"]) and row["a"] > row["b"]:
                assert "beside" not in record
                continue
            [other] = [each["values"] for each in record["beside"]]
            assert int(other["id"]) != row["id"]
            assert "group_by" not in arguments or other["g"] == row["g"]
            if rule == "no_gaps":
                field = arguments["field"]
                assert 0 < row[field] - int(other[field]) != arguments.get("step", 1)
            elif rule == "sorted":
                assert int(other["b"]) <= row["b"] if "order" in arguments else int(other["b"]) > row["b"]
            elif None not in (row["a"], other["b"]):
                assert int(other["b"]) != row["a"] if "allow_gaps" in arguments else int(other["b"]) > row["a"]


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_in_files(seed):
    table = random_table(seed)
    checks, ids = checks_and_failing_ids(table, [*ORACLES, IN_INPUT_ORDER])
    for form, tuning in (("csv", "default"), ("csv", "tiny"), ("parquet", "tiny")):
        run = check(write_table("t", table, form), checks, "--max-source-records", 1000, tuning=tuning)
        assert failed_rows(run) == counts_of(ids)
        assert {name: [each["row"] for each in rows] for name, rows in shown(run).items()} == {
            name: rows for name, rows in ids.items() if rows
        }
        require_true_neighbours(run, checks)


@pytest.mark.parametrize("seed", range(2))
def test_random_tables_in_sql(seed, postgres):
    table = random_table(100 + seed)
    checks, ids = checks_and_failing_ids(table, ORACLES)
    postgres.run(postgres_script("t", table))
    run = check(f"t={postgres.url}", checks, "--max-source-records", 1000)
    assert failed_rows(run) == counts_of(ids)
    assert {name: len(rows) for name, rows in shown(run).items()} == {k: n for k, n in counts_of(ids).items() if n}
    require_true_neighbours(run, checks)

    native = check(write_table("t", table, "parquet"), checks)
    for key in ("gaps", "missing_values", "off_step_values", "reversed_ranges", "failed_groups", "asserted_rows"):
        assert [each.get(key) for each in run.checks] == [each.get(key) for each in native.checks], key

    database = duckdb.connect()
    database.from_arrow(to_arrow(table)).create("t")
    sections = sluice("sql", "t.parquet", "--suite", "suite.yaml", "--dialect", "duckdb").out.split("\n\n")
    assert [len(database.sql(each.split(";\n")[0]).fetchall()) for each in sections] == [*counts_of(ids).values()]


@pytest.mark.parametrize("memory", ["1KB", "1GB"])
def test_one_large_group_is_split_and_spilled(memory):
    duckdb.sql(
        "COPY (SELECT hash(i) % 200000 AS n, n + hash(i, 1) % 3 AS m, 'a long shared start ' || n AS s, "
        "CASE WHEN i % 10 = 0 THEN i % 1000 ELSE -1 END AS g FROM range(300000) r(i)) TO 't.parquet'"
    )
    checks = [
        {"no_gaps": {"field": "n", "name": "gaps"}},
        {"sorted": {"field": "n", "group_by": "g", "name": "input"}},
        {"sorted": {"field": "m", "order_by": "s", "filter": "n < 20000", "name": "text"}},
        {"no_overlap": {"from": "n", "to": "m", "group_by": "g", "name": "ranges"}},
    ]
    rows = "read_parquet('t.parquet', file_row_number = true)"
    earlier = "PARTITION BY g ORDER BY n, m ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
    queries = {
        "gaps": f"SELECT n > (SELECT min(n) FROM {rows}) AND n NOT IN (SELECT n + 1 FROM {rows}) FROM {rows}",
        "input": f"SELECT n < lag(n) OVER (PARTITION BY g ORDER BY file_row_number) FROM {rows}",
        "text": f"SELECT m < lag(m) OVER (ORDER BY s, m) FROM {rows} WHERE n < 20000",
        "ranges": f"SELECT n < max(m) OVER ({earlier}) FROM {rows} WHERE n < m",
    }
    expected = {
        name: duckdb.sql(f"SELECT count_if(f) FROM ({sql}) q(f)").fetchone()[0] for name, sql in queries.items()
    }
    assert failed_rows(check("t.parquet", checks, "--memory-limit", memory, "--threads", 3)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_runs_of_consecutive_integers(seed):
    chance = random.Random(seed)
    starts = [chance.randrange(200) for _ in range(30)]
    values = [n for start in starts for n in range(start, start + chance.randrange(1, 12))]
    table = {"columns": {"n": "integer"}, "rows": [[n] for n in values]}
    failing = [row for row, n in enumerate(values, 1) if n > min(values) and n - 1 not in values]
    for form in ("csv", "parquet"):
        run = check(write_table("t", table, form), [{"no_gaps": "n"}], "--max-source-records", 1000)
        assert run.checks[0]["missing_values"] == max(values) - min(values) + 1 - len(set(values))
        records = shown(run)["no_gaps(n)"]
        assert [each["row"] for each in records] == failing
        for each in records:
            assert values[each["beside"][0]["row"] - 1] == max(n for n in values if n < values[each["row"] - 1])


@pytest.mark.parametrize("lowest", [-700, 2**63 - 3000, -(2**63), 2**53 - 1500])
@pytest.mark.parametrize("far", [[], [10**6], [2**40]])
def test_shuffled_integers_among_some_in_order(lowest, far):
    chance = random.Random(lowest)
    shuffled = [lowest + n for n in range(3000) for _ in range(chance.choices([0, 1, 2], [1, 30, 5])[0])]
    shuffled += [None] * 20 + [lowest + (n if lowest < 0 else -n) for n in far]
    chance.shuffle(shuffled)
    values = [*shuffled[:2000], *range(lowest + 900, lowest + 1400), *shuffled[2000:]]
    there = set(values) - {None}
    after_gaps = {n for n in there if n - 1 not in there} - {min(there)}
    failing = [row for row, n in enumerate(values, 1) if n in after_gaps]
    before = {n: max(each for each in there if each < n) for n in after_gaps}
    pq.write_table(pa.table({"n": values}), "t.parquet", row_group_size=250)
    write("t.csv", "n,x\n" + "".join(f"{'' if n is None else n},1\n" for n in values))
    for name, tuning in [("t.parquet", "default"), ("t.parquet", "tiny"), ("t.csv", "default"), ("t.csv", "avx2")]:
        run = check(name, [{"no_gaps": "n"}], "--max-source-records", 1000, tuning=tuning)
        assert run.checks[0]["missing_values"] == max(there) - min(there) + 1 - len(there)
        records = shown(run)["no_gaps(n)"]
        assert [each["row"] for each in records] == failing
        assert [values[each["beside"][0]["row"] - 1] for each in records] == [
            before[values[row - 1]] for row in failing
        ]


def test_groups_are_judged_alike_with_and_without_a_list_of_them():
    write("t.csv", "g,n\n1,1\n1,3\n1,4\n2,\n3,x\n3,7\nbad,1\n,5\n")
    write("listed.csv", "g\n1\n")
    own = {"field": "n", "group_by": "g", "coverage": "60%"}
    checks = [{"no_gaps": {**own, "name": "own"}}, {"no_gaps": {**own, "name": "listed", "groups_from": "listed.g"}}]
    tables = {"t": {"source": "t.csv", "types": {"g": "integer"}, "checks": checks}, "listed": {"source": "listed.csv"}}
    for result in check(None, {"tables": tables}).checks:
        assert (result["groups"], result["failed_groups"], result["failed_rows"], result["gaps"]) == (4, 2, 3, 1)
        assert {(each["group"]["g"], each["asserted_rows"]) for each in result["worst_groups"]} == {(3, 2), (None, 2)}


INVOICES = "no,payer\n1,ann\n2,bob\n5,cyd\n"


def test_every_report_shows_the_neighbour():
    write("t.csv", INVOICES)
    [record] = shown(check("t.csv", [{"no_gaps": "no"}]))["no_gaps(no)"]
    assert record == {
        **{"file": "t.csv", "row": 3, "line": 4, "values": {"no": "5", "payer": "cyd"}},
        **{"highlight": ["no"], "role": "failing"},
        "beside": [
            {
                **{"file": "t.csv", "row": 2, "line": 3, "values": {"no": "2", "payer": "bob"}},
                **{"highlight": ["no"], "role": "previous"},
            }
        ],
    }
    expected = {
        "text": "previous 3 »2« bob failing 4 »5« cyd",
        "markdown": "| previous | 3 | »**2**« | bob | | failing | 4 | »**5**« | cyd |",
        "junit": "previous, t.csv line 3: no=»2« payer=bob",
        "html": 'class="role">previous</th><td class="fault" title="At fault" data-column="no">2</td><td>bob</td>',
    }
    for form, text in expected.items():
        report = ("check", "t.csv", "--suite", "suite.yaml", "--format", form)
        assert text in " ".join(sluice(*report).out.split())
        assert "bob" not in sluice(*report, "--mask", "payer").out


def test_a_mask_added_later_hides_the_neighbour(history):
    write("t.csv", INVOICES)
    write("sluice.yaml", "keep_records: 30d\ntables: {t: {source: t.csv, checks: [no_gaps: 'no']}}")
    history.run("check")
    for command in (("show", 1), ("anomalies", 1)):
        assert "bob" in history.text(*command)
        assert "bob" not in history.text(*command, "--mask", "payer")


def test_the_worst_group_shows_its_neighbour_after_many_that_are_tolerated():
    rows = [f"{g},{n}\n" for g in range(40_000) for n in (1, 3)] + ["last,1\n", "last,3\n", "last,5\n"]
    write("t.csv", "g,n\n" + "".join(rows))
    [[record]] = shown(check("t.csv", [{"no_gaps": {"field": "n", "group_by": "g", "max_failed_rows": 1}}])).values()
    assert (record["row"], record["beside"][0]["row"]) == (80_002, 80_001)


def test_files_follow_each_other_and_failed_rows_are_written():
    write("parts/1.csv", "v,w\n1,a\n7,b\n")
    write("parts/2.csv", "v,w\n3,c\n4,d\n")
    [[record]] = shown(check("parts", [{"sorted": "v"}], "--failed-rows", "rows.csv")).values()
    assert (record["file"], record["beside"][0]["file"]) == ("parts/2.csv", "parts/1.csv")
    assert [row["w"] for row in csv.DictReader(Path("rows.csv").read_text().splitlines())] == ["c"]


def test_a_value_of_the_wrong_kind_is_named():
    run = check(write("t.csv", "n,m\n1,a\n2.5,b\n"), [{"no_gaps": {"field": "n", "step": 1}}])
    assert run.checks[0]["failed_rows"] == 1 and "n is not an integer" in run.out


def test_the_missing_numbers_are_named_unless_they_are_masked():
    write("t.csv", "n\n1001\n1002\n1006\n1008\n")
    assert check("t.csv", [{"no_gaps": "n"}]).checks[0]["notes"] == [
        "2 gaps, with 4 values missing: 1003 to 1005, 1007"
    ]
    (masked,) = check("t.csv", [{"no_gaps": "n"}], "--mask", "n").checks
    assert masked["notes"] == ["2 gaps"] and "missing_values" not in masked


def test_the_missing_numbers_go_when_a_mask_is_added():
    write("t.csv", "n\n771001\n771006\n")
    suite = {"history": "past.db", "keep_records": "1d", "source": "t.csv", "checks": [{"no_gaps": "n"}]}
    assert "771002" in check(None, suite).out
    write("suite.yaml", json.dumps(suite | {"masked": "n"}))
    stored = sluice("show", "--suite", "suite.yaml", "--format", "json")
    assert stored.status == 0 and "77100" not in stored.out and "missing_values" not in stored.out, stored


def test_each_range_is_labelled_with_its_fault():
    write("t.csv", "a,b\n1,5\n3,6\n8,9\n12,11\n")
    run = check("t.csv", [{"no_overlap": {"from": "a", "to": "b", "allow_gaps": False}}])
    roles = [record["role"] for record in run.table["anomalies"][0]["source_records"]]
    assert roles == ["overlapping", "after a gap", "ends before start"]


def test_an_unread_date_names_the_option():
    assert "date_format" in check(write("t.csv", "day\n30/01/2026\n31/01/2026\n"), [{"no_gaps": "day"}]).out


def test_a_database_has_no_input_order(postgres):
    table = {"columns": {"v": "integer"}, "rows": [[1], [2]]}
    postgres.run(postgres_script("t", table))
    for location in (postgres.url, write_table("t", table, "sqlite")):
        run = check(f"t={location}", [{"sorted": "v"}])
        assert run.status == 2 and "give `order_by`" in run.checks[0]["error"]
    assert (
        "no exact SQL for `sorted` with no `order_by`"
        in sluice("sql", f"t={postgres.url}", "--suite", "suite.yaml").out
    )


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ({"no_gaps": {"field": "n", "step": 0}}, "`step` must be a whole number above 0"),
        ({"no_gaps": {"field": "n", "step": 0.5}}, "`step` must be a whole number above 0"),
        ({"no_gaps": {"field": "n", "step": "1h"}}, "needs a `step` that is a whole number"),
        ({"no_gaps": {"field": "day", "step": 7}}, "needs a `step` that is a time"),
        ({"no_gaps": {"field": "n", "on_fail": "quarantine"}}, "would only widen it"),
        ({"sorted": {"field": "n", "on_fail": "quarantine"}}, "cannot quarantine"),
        ({"no_overlap": {"from": "n", "to": "day"}}, "cannot be compared with"),
        ({"no_overlap": {"from": "n", "to": "n"}}, "must be different columns"),
        ({"no_overlap": {"from": "n", "to": "N"}}, "must be different columns"),
    ],
)
def test_what_cannot_run_says_why(entry, says):
    table = {"columns": {"n": "integer", "day": "date"}, "rows": [[1, "2026-01-01"]]}
    run = check(write_table("t", table, "parquet"), [entry])
    assert run.status == 2 and says in run.out + run.err, run
