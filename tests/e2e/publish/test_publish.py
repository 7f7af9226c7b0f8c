"""What is published and what is set aside, and that a closed gate does neither."""

import csv
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.command import by_name, check, write
from support.outputs import read
from support.publishing import GOOD, PATHS, SUITE


def test_a_good_replay_survives_a_broken_first_copy():
    run = check(write("t.csv", f"id,total\n1,\n1,5\n{GOOD}2,8\n"), SUITE, *PATHS)
    assert (run.status, run.table["published_rows"], run.table["quarantined_rows"]) == (0, 101, 2)
    assert by_name(run.checks, "status") == {"not_null(total)": "quarantined", "unique(id)": "quarantined"}
    assert read("good.csv") == f"id,total\n1,5\n{GOOD}"
    assert (
        read("bad.csv") == "id,total,_file,_row,_failed_checks\n1,,t.csv,1,not_null(total)\n2,8,t.csv,103,unique(id)\n"
    )


@pytest.mark.parametrize(
    "suite, arguments, says",
    [
        (SUITE, ["--publish", "good.csv"], "closes the gate"),
        (SUITE, [*PATHS, "--max-quarantined", "1"], "max_quarantined: 1"),
        (SUITE, [*PATHS, "--max-quarantined", "1.5%"], "max_quarantined: 1.5%"),
        (SUITE[:-1] + ", row_count: {min: 102}]", PATHS, "left after quarantine"),
        (SUITE[:-1] + ", length: {field: id, max: 1}]", PATHS, "the length of id"),
    ],
)
def test_a_closed_gate_changes_nothing(suite, arguments, says):
    write("good.csv", "old")
    run = check(write("t.csv", f"id,total\n0,\n1,\n{GOOD}"), suite, *arguments)
    assert (run.status, read("good.csv"), os.path.exists("bad.csv")) == (1, "old", False)
    assert says in run.out and "published_rows" not in run.out


def test_quarantine_must_leave_no_orphans():
    write("users.csv", f"id,total\n1,\n{GOOD}")
    write("orders.csv", "user_id\n1\n")
    users = f"{{source: users.csv, publish: good.csv, quarantine: bad.csv, {SUITE}}}"
    run = check(
        None,
        f"tables:\n  users: {users}\n  orders: {{source: orders.csv, checks: [exists_in: {{field: user_id, table: users, to: id}}]}}",
    )
    assert (run.status, run.json["tables"][1]["checks"][0]["failed_rows"], os.path.exists("good.csv")) == (1, 1, False)


def test_two_keys_pick_among_what_the_other_leaves():
    suite = [{"unique": {"field": field, "on_fail": "quarantine"}} for field in ("id", "v")]
    assert check(write("t.csv", "id,v\n1,a\n2,a\n2,b\n"), suite, *PATHS, "--max-quarantined", 1).status == 0
    assert read("good.csv") == "id,v\n1,a\n2,b\n"


def test_rows_that_are_skipped_are_not_published():
    assert check(write("t.csv", "id,total\n1,5\n,\n"), SUITE, "--skip-empty-rows", "--publish", "good.csv").status == 0
    assert read("good.csv") == "id,total\n1,5\n"


@given(
    st.lists(
        st.tuples(st.sampled_from(["1", "2", "3", "4", ""]), st.sampled_from(["5", "", "x", '"a\nb"', "1,2"])),
        max_size=12,
    ),
    st.sampled_from(["first", "last", "none"]),
)
def test_published_plus_quarantined_is_the_input(rows, keep):
    records = [f"{n},{key},{total}\n" for n, (key, total) in enumerate([("0", "5"), *rows])]
    rules = [
        {"unique": {"field": "id", "keep": keep}},
        {"not_null": {"field": "total"}},
        {"between": {"field": "total", "min": 0}},
        {"well_formed": {}},
    ]
    run = check(
        write("t.csv", "n,id,total\n" + "".join(records)),
        [{**rule, "on_fail": "quarantine"} for rule in rules],
        *PATHS,
        "--max-quarantined",
        "100%",
        "--no-history",
        tuning="tiny",
    )
    assert run.status == 0, run
    with open("bad.csv", newline="") as bad:
        aside = [int(row["_row"]) - 1 for row in csv.DictReader(bad)]
    assert read("good.csv") == "n,id,total\n" + "".join(record for n, record in enumerate(records) if n not in aside)
    assert len(set(aside)) == run.table["quarantined_rows"]
    assert check("good.csv", rules, "--no-history").status == 0
