"""What the rows that fail a check have in common: their commonest values, and where they lie."""

import json
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from support.case_files import csv_text, postgres_script, to_arrow, write_table
from support.command import TUNINGS, check, write
from support.explanations import SUITE, TABLE, assert_explained, values_of
from support.frame_kinds import KINDS


def place_of(result):
    explanation = result.get("explanation", {})
    return explanation.get("place"), explanation.get("rows_in_place")


def as_cells(values):
    """A text file has only text."""
    return [([None if cell is None else str(cell) for cell in cells], rows) for cells, rows in values]


@pytest.mark.parametrize("tuning", ["default", "tiny"])
@pytest.mark.parametrize("form", ["jsonl", "parquet", "arrow", "sqlite"])
def test_typed_files(form, tuning):
    assert_explained(check(f"t={write_table('t', TABLE, form)}", SUITE, tuning=tuning).checks)


@pytest.mark.parametrize("tuning", TUNINGS)
def test_standard_input(tuning):
    assert_explained(check("t=-", SUITE, tuning=tuning, stdin=csv_text(TABLE).encode()).checks, as_cells)


@pytest.mark.parametrize("kind", KINDS)
def test_frames(kind):
    assert_explained(sluice.check({"t": KINDS[kind](to_arrow(TABLE))}, SUITE).to_dict()["tables"][0]["checks"])


@pytest.mark.parametrize("flags", [[], ["--failed-rows", "rows.csv"]], ids=["in SQL", "streamed"])
def test_postgres(flags, postgres):
    postgres.run(postgres_script("t", TABLE))
    assert_explained(check(f"t={postgres.url}", SUITE, *flags).checks)


def test_a_database_that_cannot_group_the_values_still_gives_its_verdict(postgres):
    # Each query but the one that counts and the one for examples fails.
    postgres.run("""
        DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT 0 AS n FROM generate_series(1, 3);
        CREATE OR REPLACE FUNCTION ungrouped() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
          IF current_query() LIKE '%GROUP' || ' BY%' THEN RAISE 'no grouping'; END IF; RETURN true;
        END $$""")
    checks = [{"between": {"field": "n", "min": 1}}]
    tables = {
        name: {"source": postgres.url, "query": f"SELECT * FROM t WHERE {name}", "checks": checks}
        for name in ("ungrouped()", "true")
    }
    run = check(None, {"tables": dict(zip("ab", tables.values(), strict=True))})
    first, second = (table["checks"][0] for table in run.json["tables"])
    assert (run.status, first["failed_rows"], values_of(first), values_of(second)) == (1, 3, [], [([0], 3)])


@pytest.mark.parametrize("tuning", ["default", "tiny", "avx2"])
@pytest.mark.parametrize("flags", [[], ["--failed-rows", "rows.csv"]], ids=["examples", "all rows"])
def test_counts_are_of_all_the_rows_in_all_the_files(flags, tuning):
    chance = random.Random(1)
    keys = [f"k{int(chance.expovariate(0.3))}" for _ in range(3000)]
    for name, part in (("a", [f"fine{n}" for n in range(2000)] + keys[:100]), ("b", keys[100:])):
        pq.write_table(pa.table({"key": part}), f"{name}.parquet", row_group_size=1000)
    suite = [{"matches": {"field": "key", "pattern": "fine.*"}}, {"unique": {"fields": "key", "keep": "none"}}]
    matches, unique = check("*.parquet", suite, *flags, tuning=tuning).checks
    counts = Counter(keys)
    assert values_of(matches) == values_of(unique) == [([key], rows) for key, rows in counts.most_common(5)]
    assert place_of(matches) == ("b.parquet", 2900)
    assert place_of(unique) == ("b.parquet", sum(counts[key] > 1 for key in keys[100:]))


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize(("others", "values"), [(9_999, [(["x"], 3)]), (10_000, [])])
def test_very_many_values_give_none_whatever_the_threads(others, values, threads):
    write("t.csv", "a\n" + "x\n" * 3 + "".join(f"v{n}\n" for n in range(others)))
    suite = [{"accepted_values": {"field": "a", "values": ["y"]}}]
    assert (
        values_of(check("t.csv", suite, "--threads", threads, env={"SLUICE_BLOCK_BYTES": "4096"}).checks[0]) == values
    )


@pytest.mark.parametrize("tuning", ["default", "tiny"])
def test_a_key_that_cannot_be_read_is_counted_as_written(tuning):
    pq.write_table(pa.table({"id": [1]}), "users.parquet")
    write("t.csv", "id\n1\nguest\n7\nguest\n007\nguest\n")
    suite = {"tables": {"t": {"checks": [{"exists_in": {"field": "id", "table": "users"}}]}, "users": {}}}
    assert values_of(check(["t=t.csv", "users=users.parquet"], suite, tuning=tuning).checks[0]) == [
        (["guest"], 3),
        ([7], 2),
    ]


def write_parts(bad_rows):
    """Each file has 20 rows, and so many of them bad."""
    for path, bad in bad_rows.items():
        write(f"data/{path}.csv", "n,secret\n" + ",s\n" * bad + "1,s\n" * (20 - bad))
    return "data"


@pytest.mark.parametrize(
    ("bad_rows", "place"),
    [
        ({"partner=acme/a": 5, "partner=acme/b": 6, "partner=zed/a": 0}, ("partner=acme", 11)),
        ({"partner=acme/a": 5, "partner=zed/a": 0}, ("partner=acme", 5)),
        ({"partner=acme/a": 9, "partner=acme/b": 0, "partner=zed/a": 1}, ("data/partner=acme/a.csv", 9)),
        ({"d=1/p=x/a": 0, "d=1/p=y/a": 4, "d=2/p=x/a": 0, "d=2/p=y/a": 4}, ("p=y", 8)),
        ({"a": 6, "b": 4}, (None, None)),
        ({"a": 1, "b": 0}, (None, None)),
        ({"partner=acme/a": 5}, (None, None)),
        ({"partner=acme/a": 5, "partner=acme/b": 5}, (None, None)),
    ],
)
def test_the_place(bad_rows, place):
    assert place_of(check(write_parts(bad_rows), [{"not_null": "n"}]).checks[0]) == place


def test_the_partition_that_a_filter_picks_is_not_news():
    data = write_parts({"partner=acme/a": 5, "partner=zed/a": 5})
    assert "explanation" not in check(data, [{"not_null": {"field": "n", "filter": "partner = 'acme'"}}]).checks[0]


def test_a_masked_partition_is_no_place_and_nor_are_its_files():
    data = write_parts({"partner=acme/a": 5, "partner=zed/a": 0})
    assert "explanation" not in check(data, [{"not_null": "n"}], "--mask", "partner").checks[0]
    assert place_of(check(data, [{"not_null": "n"}], "--mask", "n").checks[0]) == ("partner=acme", 5)


@pytest.mark.parametrize(
    "each",
    [
        {"unique": "secret"},
        {"unique": ["open", "secret"]},
        {"satisfies": "open <> secret"},
        {"length": {"field": "open", "max": 0, "filter": "open = secret"}},
        {"exists_in": {"field": "open", "table": "other", "to": "hidden"}},
        {"unique": "nest"},
    ],
    ids=str,
)
def test_a_check_that_reads_a_masked_field_gives_no_values(each):
    write("t.jsonl", (json.dumps({"open": "s", "secret": "s", "nest": {"pin": 1}}) + "\n") * 4)
    write("other.csv", "hidden\nz\n")
    for masks, is_explained in (([], True), (["--mask", "secret,hidden,nest.pin"], False)):
        result = check(
            ["t=t.jsonl", "other=other.csv"], {"tables": {"t": {"checks": [each]}, "other": {}}}, *masks
        ).checks[0]
        assert (result["status"], "explanation" in result) == ("failed", is_explained)


def test_only_a_check_that_does_not_hold_is_explained_and_only_if_rows_may_be_shown():
    write("t.csv", "a\nx\nx\ny\n")
    rule = {"field": "a", "values": ["y"]}
    suite = [{"accepted_values": {**rule, **more}} for more in ({"on_fail": "warn"}, {"max_failed_rows": 2})]
    assert [values_of(each) for each in check("t.csv", suite).checks] == [[(["x"], 2)], []]
    assert "explanation" not in check("t.csv", suite, "--max-source-records", "0").out
