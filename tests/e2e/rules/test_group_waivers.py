"""A waiver of a grouped check covers the failure that was seen, and no other."""

import json

import pytest

from support.command import sluice, write

NOW = "2027-01-10T00:00:00Z"
SUM = {"aggregate": {"field": "n", "of": "sum", "min": 10, "max": 20}}


def scan(tmp_path, rows, *flags, now=NOW):
    write(tmp_path / "data.csv", "g,n\n" + "".join(row + "\n" for row in rows.split()))
    return sluice("check", "-s", tmp_path / "sluice.yaml", "--table", "data", "--now", now, *flags)


def waive(tmp_path, check, rows, *flags, masked=()):
    ((rule, keys),) = check.items()
    data = {"source": "data.csv", "masked": list(masked), "checks": [{rule: {**keys, "group_by": "g", "name": "it"}}]}
    write(tmp_path / "other.csv", "code\na\nb\n")
    write(tmp_path / "sluice.yaml", json.dumps({"tables": {"data": data, "other": {"source": "other.csv"}}}))
    assert scan(tmp_path, rows).status == 1
    suite = ("-s", tmp_path / "sluice.yaml")
    return sluice("waive", *suite, "it", "--table", "data", "--until", "2099-01-01", "--reason", "known", *flags)


def many(count, figure):
    return " ".join(f"k{i},{figure}" for i in range(count))


@pytest.mark.parametrize(
    ("check", "seen", "covered", "not_covered"),
    [
        (SUM, "a,8 b,15", ["a,8 b,15", "a,9"], ["a,7", "a,22", "a,15 b,8", "a,8 b,9", "a,"]),
        (SUM, many(12, 8), [many(12, 8), many(3, 9)], [many(13, 8), many(11, 8) + " z,1", "a,"]),
        ({"required_values": {"field": "n", "values": ["x", "y"]}}, "a,x", ["a,x"], ["a,y", "b,x"]),
        (
            {"freshness": {"field": "n", "max_age": "1d"}},
            "a,2027-01-05",
            ["a,2027-01-05", "a,2027-01-06"],
            ["a,2027-01-04", "b,2027-01-05"],
        ),
        ({"row_count": {"min": 2, "groups_from": "other.code"}}, "a,1", ["a,1", "a,1 a,2"], ["b,1", "a,1 c,1"]),
        ({"not_null": {"field": "n", "groups_from": "other.code"}}, "a,1", ["a,2"], ["b,1", "a,"]),
    ],
)
def test_it_covers_no_other_group_side_or_value_and_nothing_further_out(tmp_path, check, seen, covered, not_covered):
    assert waive(tmp_path, check, seen).status == 0
    assert {rows: scan(tmp_path, rows).status for rows in covered + not_covered} == {
        **dict.fromkeys(covered, 0),
        **dict.fromkeys(not_covered, 1),
    }


def test_data_that_stands_still_stays_covered(tmp_path):
    assert waive(tmp_path, {"freshness": {"field": "n", "max_age": "1d"}}, "a,2027-01-05").status == 0
    assert scan(tmp_path, "a,2027-01-05", now="2027-03-01T00:00:00Z").status == 0


def test_masked_keys_are_still_held_to_their_number_and_distance(tmp_path):
    assert waive(tmp_path, SUM, "a,8 b,15", masked=["g"]).status == 0
    assert [scan(tmp_path, rows).status for rows in ("b,8", "a,7", "a,8 b,8")] == [0, 1, 1]


def test_a_masked_figure_needs_a_number_of_groups(tmp_path):
    refused = waive(tmp_path, SUM, "a,8", masked=["n"])
    assert refused.status == 2 and "number of failed groups" in refused.err, refused
    assert waive(tmp_path, SUM, "a,8", "--up-to", "2", masked=["n"]).status == 0
    assert [scan(tmp_path, rows).status for rows in ("a,1 b,", many(3, 9))] == [0, 1]
