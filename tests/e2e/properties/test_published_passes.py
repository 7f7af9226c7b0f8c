"""Over random tables and suites: what is published passes, no row is lost, and exit 2 hides no commit."""

import csv
import io
import json
import os
import random
import resource
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write
from support.outputs import files_in, limited, start

FORMATS = ["csv", "jsonl", "parquet"]
VALUES = {
    "key": [*range(25), None],
    "amount": [1, 2, 3, 50, 7, 8, -4, None],
    "note": ["a", "b", "a", "b", "x,y", 'say "hi"', "two\nlines", "é", "", None],
    "rare": [None] * 12 + [1, 99],
}
ROW_RULES = [
    {"not_null": "amount"},
    {"not_null": "note"},
    {"not_empty": "note"},
    {"between": {"field": "amount", "min": 0}},
    {"between": {"field": "rare", "max": 5}},
    {"length": {"field": "note", "max": 3}},
    {"unique": "key"},
    {"unique": {"field": "amount", "keep": "last"}},
    {"satisfies": "amount < 10"},
]


def csv_text(rows, chance):
    style = chance.choice(["sparing", "all", "mixed"])

    def cell(value):
        text = "" if value is None else str(value)
        must = value == "" or any(mark in text for mark in ',"\n')
        may = style == "all" or (style == "mixed" and chance.random() < 0.5)
        return '"' + text.replace('"', '""') + '"' if must or may else text

    end = chance.choice(["\n", "\r\n"])
    return "".join(",".join(map(cell, line)) + end for line in [rows[0].keys(), *(row.values() for row in rows)])


def write_part(path, rows, chance):
    if path.endswith("csv"):
        write(path, csv_text(rows, chance))
    elif path.endswith("jsonl"):
        sparse = chance.random() < 0.5
        objects = [{key: value for key, value in row.items() if value is not None or not sparse} for row in rows]
        write(path, "".join(json.dumps(each) + "\n" for each in objects))
    else:
        schema = pa.schema([(name, pa.string() if name == "note" else pa.int64()) for name in rows[0]])
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.Table.from_pylist(rows, schema), path, row_group_size=chance.choice([2, 100]))


def rows_at(place):
    """Read without Sluice. Each row is its values, with those of its partition folders."""
    rows = []
    for path in [Path(place)] if os.path.isfile(place) else Path(place).rglob("*.*"):
        if path.suffix == ".csv":
            found = list(csv.DictReader(io.StringIO(path.read_bytes().decode(), newline="")))
        elif path.suffix == ".jsonl":
            found = [json.loads(line) for line in path.read_text().splitlines()]
        else:
            found = pq.ParquetFile(path).read().to_pylist()
        folders = tuple(name for name in path.parts if "=" in name)
        rows += [(folders, *(item for item in row.items() if not item[0].startswith("_"))) for row in found]
    return Counter(rows)


class Case:
    def __init__(self, form, seed):
        chance = random.Random(f"{form} {seed}")
        shape = chance.choice(["file", "folder", "one partition", "into its partition"])
        days = [1, 2, 3] if shape == "folder" else [1]
        paths = [f"in/day={day}/p{part}.{form}" for day in days for part in range(chance.randint(1, 2))]
        if shape == "file":
            paths = [f"in/t.{form}"]
        for path in paths:
            size = chance.randint(1, 20 if shape == "file" else 6)
            rows = [{name: chance.choice(values) for name, values in VALUES.items()} for _ in range(size)]
            write_part(path, [{"n": 100 * paths.index(path) + n, **row} for n, row in enumerate(rows)], chance)
        self.data = {"file": paths[0], "folder": "in"}.get(shape, "in/day=1")
        name = {"file": f"t.{form}", "into its partition": "t/day=1/"}.get(shape, "t/")
        self.published, self.held = f"out/{name}", f"held/{name}"
        checks = [{**rule, "on_fail": "quarantine"} for rule in chance.sample(ROW_RULES, chance.randint(1, 3))]
        if shape != "file":
            checks.append({"not_null": "day"})
        self.suite = {"max_quarantined": "100%", "checks": checks}
        self.outputs = ["--publish", self.published, "--quarantine", self.held, "--table", "t", "--no-history"]
        self.chance = chance


def run_case(form, seed):
    """Returns whether any row was quarantined."""
    case = Case(form, seed)
    run = check(case.data, case.suite, *case.outputs, tuning=case.chance.choice(["default", "tiny"]))
    if run.status != 0:
        assert (files_in("out"), files_in("held"), "written" in run.json) == ({}, {}, False), run
        return False
    published, held = rows_at(case.published), rows_at(case.held)
    assert published + held == rows_at(case.data)
    assert [each["rows"] for each in run.json["written"]] == [held.total(), published.total()]
    again = check(case.published, case.suite, "--no-history")
    assert again.status == 0 and again.table["rows"] == published.total(), again
    assert {each["status"] for each in again.checks} <= {"passed", "no_rows"}, again
    return bool(held)


@pytest.mark.parametrize("form", FORMATS)
def test_what_is_published_passes_and_with_the_quarantine_is_the_input(form, tmp_path, monkeypatch):
    split = 0
    for seed in range(30):
        (tmp_path / str(seed)).mkdir()
        monkeypatch.chdir(tmp_path / str(seed))
        split += run_case(form, seed)
    assert split >= 12


def random_tables(chance):
    """Each may refer to any other, so there are chains and cycles. Some are broken, and a few have no file."""
    names = list("abcde")
    tables = {}
    for name in names:
        rows = [
            {"n": n, "ref": chance.randrange(3), "amount": None if chance.random() < 0.12 else n} for n in range(12)
        ]
        if chance.random() > 0.05:
            write_part(f"in/{name}.csv", rows, chance)
        checks = [{"not_null": "amount", "on_fail": "fail" if chance.random() < 0.12 else "quarantine"}]
        checks.append({"row_count": {"min": chance.choice([1, 1, 1, 11])}})
        for other in chance.sample([each for each in names if each != name], chance.choice([0, 0, 1, 1, 2])):
            on_fail = chance.choice(["fail", "quarantine", "warn"])
            checks.append({"exists_in": {"field": "ref", "table": other, "to": "n"}, "on_fail": on_fail})
        paths = {"source": f"in/{name}.csv", "publish": f"out/{name}.csv", "quarantine": f"held/{name}.csv"}
        tables[name] = {**paths, "max_quarantined": chance.choice([2, 12, 12]), "checks": checks}
    return tables


def reached_from(name, tables):
    reached = [name]
    for each in reached:
        others = {entry["exists_in"]["table"] for entry in tables[each]["checks"] if "exists_in" in entry}
        reached += others - set(reached)
    return reached


def test_with_a_gate_each_a_table_fares_as_in_a_suite_of_those_that_it_refers_to(tmp_path, monkeypatch):
    seen = Counter()
    for seed in range(25):
        (tmp_path / str(seed)).mkdir()
        monkeypatch.chdir(tmp_path / str(seed))
        tables = random_tables(random.Random(seed))
        run = check(None, {"gate": "table", "tables": tables}, "--no-history")
        results = {each["name"]: each for each in run.json["tables"]}
        published = {name for name, each in results.items() if each["success"]}
        for folder in ("out", "held"):
            assert {path.stem for path in Path(folder).glob("*.csv")} == published, run
        assert run.json["success"] == (run.status == 0) == (len(published) == len(tables))
        for name, result in results.items():
            reached = reached_from(name, tables)
            alone = check(None, {"tables": {each: tables[each] for each in reached}}, "--no-history", "--dry-run")
            assert result["success"] == (alone.status == 0), (name, run, alone)
            assert set(result.get("held_back_by", [])) <= set(reached[1:]) - published
            assert ("held_back_by" in result) <= (not result["success"])
            seen["held back"] += "held_back_by" in result
        for name in published:
            assert rows_at(f"out/{name}.csv") + rows_at(f"held/{name}.csv") == rows_at(f"in/{name}.csv")
            assert results[name]["published_rows"] == rows_at(f"out/{name}.csv").total()
            seen["split beside a failure"] += run.status != 0 and results[name]["quarantined_rows"] > 0
        if published:
            outputs = {name: {"source": f"out/{name}.csv", "checks": tables[name]["checks"]} for name in published}
            assert check(None, {"tables": outputs}, "--no-history").status == 0
    assert min(seen.values()) >= 10, seen


def provoke(case, trouble):
    """Returns the status, and all that the run said."""
    arguments = ["check", case.data, "-s", write("s.yaml", json.dumps(case.suite)), *case.outputs]
    more = {}
    if trouble == "size":
        arguments += ["--report", case.chance.choice(["r.html", "r.json"]), "--failed-rows", "rows.jsonl"]
        more["preexec_fn"] = limited(resource.RLIMIT_FSIZE, case.chance.choice([1, 100, 400, 1500, 6000]))
    elif trouble != "output":
        arguments += [trouble, write("plain", "") + "/x.json"]
    with open("/dev/full", "w") as full:
        process = start(*arguments, **more, **({"stdout": full} if trouble == "output" else {}))
        out, err = process.communicate()
    return process.returncode, (out or "") + err


@pytest.mark.parametrize("form", FORMATS)
def test_exit_2_means_that_nothing_was_committed_or_says_what_was(form, tmp_path, monkeypatch):
    outcomes = set()
    for seed in range(15):
        (tmp_path / str(seed)).mkdir()
        monkeypatch.chdir(tmp_path / str(seed))
        case = Case(form, seed)
        if seed % 2:
            check(case.data, "checks: [not_null: n]", *case.outputs)
        places = (case.published, case.held)
        before = [os.path.exists(place) and os.stat(place).st_ino for place in places]
        status, said = provoke(case, ["size", "output", "size", "--report", "--failed-rows"][seed % 5])
        changed = [
            os.path.exists(place) and os.stat(place).st_ino != old for place, old in zip(places, before, strict=True)
        ]
        claimed = [f"of t to {case.published}" in said, f"of t in {case.held}" in said]
        assert changed == claimed, said
        assert not list(Path().rglob("*.sluice-*"))
        outcomes.add((status, any(changed)))
    assert outcomes >= {(2, False), (2, True)}
