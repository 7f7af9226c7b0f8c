"""References from or to JSON, SQLite and CSV, whose keys have no one type."""

import json
import sqlite3

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write


def write_keys(stem, form, keys):
    name = f"{stem}.{form}"
    if form == "jsonl":
        return write(name, "".join(json.dumps({"id": key}) + "\n" for key in keys))
    if form == "csv":
        return write(name, "id\n" + "".join(f"{key}\n" for key in keys))
    if form == "parquet":
        pq.write_table(pa.table({"id": keys}), name)
        return name
    with sqlite3.connect(name) as database:
        database.execute(f"CREATE TABLE {stem} (id)")
        database.executemany(f"INSERT INTO {stem} VALUES (?)", [[key] for key in keys])
    return f"sqlite:///{name}"


def found(ours, theirs):
    """How many keys of each table are in the other. Each looks in the other, so one is read before its parent."""
    tables = {
        name: {"source": source, "checks": [{"not_exists_in": {"field": "id", "table": other}}]}
        for name, source, other in (("a", ours, "b"), ("b", theirs, "a"))
    }
    answers = set()
    for order, flags, tuning in (
        ("ab", [], "default"),
        ("ba", [], "avx2"),
        ("ab", ["--failed-rows", "f.csv"], "default"),
    ):
        run = check(None, {"tables": {name: tables[name] for name in order}}, "--no-history", *flags, tuning=tuning)
        counts = {table["name"]: table["checks"][0]["failed_rows"] for table in run.json["tables"]}
        answers.add((counts["a"], counts["b"]))
    (answer,) = answers
    return answer


@pytest.mark.parametrize("flags", [[], ["--failed-rows", "f.csv"]])
@pytest.mark.parametrize("theirs", ["jsonl", "csv", "sqlite", "parquet"])
@pytest.mark.parametrize("ours", ["jsonl", "sqlite"])
def test_a_late_text_among_numbers_exists_in_a_copy(ours, theirs, flags):
    keys = [*range(5000), "A7"]
    tables = {
        "a": {"source": write_keys("a", ours, keys), "checks": [{"exists_in": {"field": "id", "table": "b"}}]},
        "b": {"source": write_keys("b", theirs, list(map(str, keys)) if theirs == "parquet" else keys)},
    }
    run = check(None, {"tables": tables}, "--no-history", *flags)
    assert (run.status, run.checks[0]["asserted_rows"]) == (0, 5001)


@pytest.mark.parametrize(
    ("form", "values", "other_form", "others", "expected"),
    [
        ("jsonl", [3, 7, 9.5, "A7", 8], "csv", ["3.0", "007", "9.50", "A7", "a7"], (4, 4)),
        ("jsonl", ["7", "1.10", "007", 5], "csv", ["07", "1.1", "007", "5"], (2, 2)),
        ("jsonl", [*range(10, 5000), "7"], "csv", ["007", "10"], (1, 1)),
        ("jsonl", [True], "csv", ["True", "False"], (1, 1)),
        ("jsonl", [7, "1.10", 3.0, 0.1], "sqlite", ["7", "1.1", 3, 0.1], (3, 3)),
        ("jsonl", ["2026-01-01T01:00+01:00"], "csv", ["2026-01-01", "2026-01-02"], (1, 1)),
        ("jsonl", [1, 2.0, 3], "parquet", [1, 2, 4], (2, 2)),
        ("csv", ["NA", "None", "DE"], "csv", ["NA", "FR"], (1, 1)),
    ],
)
def test_which_keys_are_equal(form, values, other_form, others, expected):
    assert found(write_keys("a", form, values), write_keys("b", other_form, others)) == expected


@pytest.mark.parametrize(("options", "orphans"), [({}, 2), ({"null_values": ["None", "N/A"]}, 0)])
@pytest.mark.parametrize(("form", "parents"), [("csv", ["1"]), ("jsonl", ["1"]), ("parquet", [1])])
def test_a_doubtful_word_is_a_key_until_null_values_says(form, parents, options, orphans):
    checks = [{"exists_in": {"field": "id", "table": "b"}}]
    tables = {
        "a": {"source": write_keys("a", "csv", ["None", "N/A", 1]), "checks": checks, **options},
        "b": {"source": write_keys("b", form, parents)},
    }
    assert check(None, {"tables": tables}).checks[0]["failed_rows"] == orphans
