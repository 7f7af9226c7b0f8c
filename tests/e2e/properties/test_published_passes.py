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
