"""What the case files cannot say of `group_by`: refusals, masks, spilling, quarantine and the history."""

import json
import random
from collections import Counter

import pytest

from support.command import TUNINGS, sluice, write


def run(tmp_path, checks, csv, *flags, other="code\nDE\n", keys=None, other_types=None):
    tables = {
        "data": {"source": "data.csv", "checks": checks, **(keys or {})},
        "other": {"source": "other.csv", "types": other_types or {}},
    }
    write(tmp_path / "data.csv", csv)
    write(tmp_path / "other.csv", other)
    write(tmp_path / "sluice.yaml", json.dumps({"tables": tables}))
    return sluice("check", "-s", tmp_path / "sluice.yaml", "--table", "data", "--format", "json", *flags)


@pytest.mark.parametrize(
    ("check", "says"),
    [
        ({"row_count": {"min": 1, "groups_from": "other.code"}}, "needs `group_by`"),
        ({"row_count": {"min": 1, "group_by": "g", "groups_from": "code"}}, "a table and its column"),
        ({"row_count": {"min": 1, "group_by": ["g", "n"], "groups_from": "other.code"}}, "as many columns"),
        ({"row_count": {"min": 1, "group_by": "g", "groups_from": "nowhere.code"}}, "nowhere"),
        ({"row_count": {"min": 1, "group_by": "gg"}}, "gg"),
        ({"row_count": {"max_change": "5%", "group_by": "g"}}, "cannot be given with `group_by`"),
        ({"schema": {"fields": ["g"], "group_by": "g"}}, "has no key"),
        ({"reconcile": {"of": "count", "table": "other", "to_by": "code"}}, "needs `by`"),
        ({"reconcile": {"of": "count", "table": "other", "by": ["g", "n"], "to_by": "code"}}, "as many fields"),
    ],
)
def test_what_makes_no_sense_is_refused(tmp_path, check, says):
    done = run(tmp_path, [check], "g,n\nDE,1\n")
    assert done.status == 2 and says in done.out + done.err, done


def test_an_empty_table_keeps_its_guard(tmp_path):
    done = run(tmp_path, [{"row_count": {"min": 0, "group_by": "g"}}], "g,n\n")
    assert done.status == 1, done


@pytest.mark.parametrize(
    "check", [{"row_count": {"min": 1, "group_by": "g"}}, {"not_null": {"field": "n", "group_by": "g"}}]
)
def test_a_group_that_cannot_be_read_fails(tmp_path, check):
    done = run(tmp_path, [check], "g,n\n1,1\nx,1\n", keys={"types": {"g": "integer"}})
    assert done.status == 1 and "g is not an integer" in done.out, done


def test_a_value_that_the_other_table_cannot_read_fails(tmp_path):
    check = {"reconcile": {"of": "sum", "field": "n", "table": "other", "by": "g"}}
    done = run(tmp_path, [check], "g,n\na,1\n", other="g,n\na,1\na,lots\n")
    assert done.status == 1 and "a value of other cannot be read in 1 of 2" in done.out, done


def test_na_is_a_group_that_can_be_listed(tmp_path):
    check = {"row_count": {"min": 1, "group_by": "g", "groups_from": "other.code"}}
    done = run(tmp_path, [check], "g,n\nDE,1\n,2\n", other="code\nDE\nNA\n")
    assert [group["group"] for group in done.table["checks"][0]["worst_groups"]] == [{"g": "NA"}]


@pytest.mark.parametrize(
    ("check", "csv"),
    [
        ({"no_gaps": {"field": "n"}}, "g,n\nNA,1\n,2\nNA,3\n"),
        ({"no_gaps": {"field": "n"}}, "g,n\nNA,1\n,3\n"),
        ({"no_overlap": {"from": "a", "to": "b", "allow_gaps": False}}, "g,a,b\nNA,1,2\n,2,3\nNA,3,4\n"),
        ({"unique": {"field": "n"}}, "g,n\nNA,1\n,1\n"),
        ({"unique": {"field": "n", "coverage": "70%"}}, "g,n\nNA,1\nNA,1\n,2\n,3\n,4\n"),
    ],
)
def test_rows_that_are_compared_pass_only_under_both_readings_of_na(tmp_path, check, csv):
    ((rule, keys),) = check.items()
    done = run(tmp_path, [{rule: {**keys, "group_by": "g"}}], csv)
    assert done.status == 1 and "null_values" in done.out, done


@pytest.mark.parametrize("rule", ["unique", "no_gaps", "sorted"])
def test_na_is_not_absent_where_rows_are_compared(tmp_path, rule):
    check = {rule: {"field": "n", "group_by": "g", "groups_from": "other.code"}}
    done = run(tmp_path, [check], "g,n\nNA,1\nNA,2\n", other="code\nNA\n")
    assert done.status == 0, done


@pytest.mark.parametrize(
    "check", [{"unique": {"field": "n"}}, {"no_overlap": {"from": "n", "to": "m"}}, {"sorted": {"field": "m"}}]
)
def test_rows_that_a_typed_list_puts_in_one_group_are_compared(tmp_path, check):
    ((rule, keys),) = check.items()
    checks = [{rule: {**keys, "group_by": "g", "groups_from": "other.code"}}]
    done = run(tmp_path, checks, "g,n,m\n1,5,9\n1.0,5,8\n", other="code\n1\n", other_types={"code": "number"})
    assert (done.table["checks"][0]["groups"], done.table["checks"][0]["failed_rows"]) == (1, 1), done


def test_a_typed_list_counts_each_value_of_a_group_once(tmp_path):
    check = {"distinct_count": {"field": "n", "min": 2, "group_by": "g", "groups_from": "other.code"}}
    done = run(tmp_path, [check], "g,n\n1,5\n1.0,5\n", other="code\n1\n", other_types={"code": "number"})
    assert done.table["checks"][0]["worst_groups"][0]["observed"] == 1, done


@pytest.mark.parametrize("rule", ["between", "distinct_count"])
def test_require_rows_holds_in_each_group(tmp_path, rule):
    keys = {"field": "n", "max": 5, "group_by": "g"}
    assert run(tmp_path, [{rule: keys}], "g,n\na,1\nb,\n").status == 0
    done = run(tmp_path, [{rule: {**keys, "require_rows": True}}], "g,n\na,1\nb,\n")
    assert done.status == 1 and "for b, no record was asserted" in done.out, done


def test_a_key_that_one_table_lacks_is_told_from_a_sum_of_nothing(tmp_path):
    check = {"reconcile": {"of": "sum", "field": "n", "table": "other", "by": "g"}}
    done = run(tmp_path, [check], "g,n\na,3\nc,0\n", other="g,n\nb,2\nc,1\n")
    assert [group["message"] for group in done.table["checks"][0]["worst_groups"]] == [
        "the sum of n is 3, but 0 in other.n (other has no such key)",
        "the sum of n is 0, but 2 in other.n (data has no such key)",
        "the sum of n is 0, but 1 in other.n",
    ]


@pytest.mark.parametrize("mask", ["g", "n", "code"])
def test_masks_hide_keys_and_figures(tmp_path, mask):
    checks = [{"aggregate": {"field": "n", "of": "sum", "max": 5, "group_by": "g", "groups_from": "other.code"}}]
    done = run(tmp_path, checks, "g,n\nsecret,7654\n", "--mask", mask, other="code\nsecret\n")
    assert done.status == 1, done
    assert ("7654" in done.out, "secret" in done.out) == (mask != "n", mask == "n")


def test_the_history_keeps_no_name_of_a_group(tmp_path):
    checks = [
        {"row_count": {"min": 2, "group_by": "g"}},
        {"not_null": {"field": "n", "coverage": "50%", "group_by": "g"}},
    ]
    assert run(tmp_path, checks, "g,n\nsecret,\n").out.count("for secret") == 2
    stored = b"".join(path.read_bytes() for path in (tmp_path / ".sluice").glob("history.db*"))
    assert b"1 of 1 group of g fails" in stored and b"secret" not in stored


def test_quarantine_judges_the_groups_that_are_left(tmp_path):
    checks = [{"not_null": {"field": "n", "on_fail": "quarantine"}}, {"row_count": {"min": 2, "group_by": "g"}}]
    keys = {"publish": "good.csv", "quarantine": "bad.csv", "max_quarantined": "50%"}
    assert run(tmp_path, checks, "g,n\na,1\na,\nb,1\nb,2\n", keys=keys).status == 1
    assert not (tmp_path / "good.csv").exists()
    assert run(tmp_path, checks, "g,n\na,1\na,\na,3\n", keys=keys).table["quarantined_rows"] == 1


@pytest.mark.parametrize("tuning", ["default", "tiny"])
def test_more_groups_than_memory_holds(tmp_path, tuning):
    draw = random.Random(1)
    keys = [draw.randrange(400_000) for _ in range(500_000)]
    rows = [(f"customer-{key}" if key % 7 == 0 else key, draw.randrange(3)) for key in keys]
    sizes, sums = Counter(key for key, _ in rows), Counter()
    for key, number in rows:
        sums[key] += number
    checks = [
        {"row_count": {"max": 3, "group_by": "g"}},
        {"aggregate": {"field": "n", "of": "sum", "max": 6, "group_by": "g"}},
        {"unique": {"field": "n", "max_failed_rows": 2, "group_by": "g"}},
    ]
    distinct = Counter(key for key, _ in set(rows))
    done = run(
        tmp_path, checks, "g,n\n" + "".join(f"{key},{n}\n" for key, n in rows), "--no-history", *TUNINGS[tuning][0]
    )
    assert [(check["groups"], check["failed_groups"]) for check in done.table["checks"]] == [
        (len(sizes), sum(size > 3 for size in sizes.values())),
        (len(sizes), sum(total > 6 for total in sums.values())),
        (len(sizes), sum(size - distinct[key] > 2 for key, size in sizes.items())),
    ]
    assert done.table["checks"][0]["worst_groups"][0]["observed"] == max(sizes.values())
