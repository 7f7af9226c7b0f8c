"""A column that a check pairs with a masked one is masked too, whether or not that check runs."""

import json
from pathlib import Path

import pytest

from support.command import sluice, write
from support.service import Service

SECRET = "canary-583"
LINKS = {
    "matches_table": {"matches_table": {"table": "hidden", "key": "id"}},
    "not_exists_in": {"not_exists_in": {"field": "email", "table": "hidden"}},
    "groups_from": {"row_count": {"min": 1, "group_by": "email", "groups_from": "hidden.email"}},
    "reconcile": {"reconcile": {"of": "count", "table": "hidden", "by": "email"}},
}


def write_suite(tables):
    write("t.csv", f"id,email\n1,{SECRET}\n")
    tables = {"hidden": {"masked": "email"}, **tables}
    for keys in tables.values():
        keys |= {"source": "t.csv", "checks": [{"between": {"field": "id", "min": 2}}, *keys.get("checks", [])]}
    write("sluice.yaml", json.dumps({"keep_records": "1d", "tables": tables}))


def all_that_is_shown(*arguments):
    run = sluice("check", "--failed-rows", "rows.csv", "--report", "report.html", *arguments)
    assert run.status == 1, run
    return run.out + Path("rows.csv").read_text() + Path("report.html").read_text() + sluice("show").out


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize("link", LINKS)
def test_the_counterpart_is_masked(link, enabled):
    write_suite({"copy": {"checks": [LINKS[link] | {"enabled": enabled}]}, "apart": {}})
    assert SECRET not in all_that_is_shown("--table", "copy")
    assert SECRET in all_that_is_shown("--table", "apart")


@pytest.mark.parametrize("arguments", [["--table", "far"], ["--select", "far"], []])
def test_it_passes_through_a_table_that_is_left_out(arguments):
    links = [{"matches_table": {"table": table, "key": "id"}} for table in ("hidden", "far")]
    write_suite({"between": {"enabled": False, "checks": links}, "far": {}})
    assert SECRET not in all_that_is_shown(*arguments)


@pytest.mark.parametrize("arguments", [{}, {"table": "hidden", "key": "id"}])
def test_it_holds_when_a_sets_check_is_switched_off(arguments):
    write_suite({"copy": {"use": "same", "checks": [{"matches_table": {**arguments, "name": "m", "enabled": False}}]}})
    sets = {"check_sets": {"same": [LINKS["matches_table"] | {"name": "m"}]}}
    write("sluice.yaml", json.dumps(json.loads(Path("sluice.yaml").read_text()) | sets))
    assert SECRET not in all_that_is_shown("--table", "copy")


def test_it_holds_in_the_services_scans_and_trials():
    write_suite(
        {"between": {"checks": [{"matches_table": {"table": t, "key": "id"}} for t in ("hidden", "far")]}, "far": {}}
    )
    with Service() as service:
        trial = service.request("POST", "checks/validate", {"table": "far", "rule": "between", "field": "id", "min": 5})
        assert trial.status == 200 and "<masked>" in json.dumps(trial.json) and SECRET not in json.dumps(trial.json)
        probe = {"table": "far", "rule": "matches", "field": "email", "pattern": "c.*"}
        assert service.request("POST", "checks/validate", probe).status == 400
