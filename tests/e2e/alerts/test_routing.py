"""Channels that name owners or tags."""

import os

import pytest

from support.alerting import warnings_of
from support.command import check, write

GOOD, BAD = "id,x,y\n1,1,1\n", "id,x,y\n1,,\n"
ROUTES = {"crm": {"owner": "crm"}, "finance": {"owners": ["finance"]}, "gdpr": {"tags": "gdpr"}, "all": {}}


def scan(hook, customers=GOOD, orders=GOOD, routes=ROUTES, select="*", owner="crm", **keys):
    """Returns the run, and the message of each channel that was sent one."""
    own = {"not_null": "y", "owner": "privacy", "tags": ["gdpr"]}
    lookup = {"exists_in": {"field": "id", "table": "customers", "to": "id"}}
    tables = {
        "customers": {"source": "customers.csv", "owner": owner, "checks": [{"not_null": "x"}, own]},
        "orders": {"source": write("orders.csv", orders), "owner": "finance", "checks": [{"not_null": "x"}, lookup]},
    }
    write("customers.csv", customers or "")
    if customers is None:
        os.remove("customers.csv")
    notify = [{"webhook": f"{hook.url}/{name}", "rows": True, **route} for name, route in routes.items()]
    hook.requests.clear()
    run = check(None, {"tables": tables, "notify": notify, **keys}, "--select", select, env={"no_proxy": "*"})
    return run, {each.path.split("/")[-1]: each.json for each in hook.requests if each.status == 200}


def news(messages):
    return {
        name: [(each["event"], each["table"], each["check"]) for each in message["changes"]]
        for name, message in messages.items()
    }


def test_each_hears_only_of_its_own(hook):
    _, messages = scan(hook, customers=BAD)
    x, y = ("customers", "not_null(x)"), ("customers", "not_null(y)")
    assert news(messages) == {
        "crm": [("closed", *x)],
        "gdpr": [("closed", *y)],
        "all": [("closed", *x), ("closed", *y)],
    }
    assert messages["crm"]["summary"] == "1 check failed" and "not_null(y)" not in str(messages["crm"])
    _, messages = scan(hook, customers="id,x,y\n1,1,\n")
    assert news(messages)["crm"] == [("recovered", *x)] and "finance" not in messages
    assert messages["crm"]["gate"] == "closed"


def test_an_unread_table_concerns_each_of_its_owners(hook):
    _, messages = scan(hook, customers=None, routes={"crm": {"owner": "crm"}, "privacy": {"owner": "privacy"}})
    assert news(messages) == {name: [("error", "customers", None)] for name in ("crm", "privacy")}


def test_an_owner_hears_that_a_table_is_held_back_and_released(hook):
    _, messages = scan(hook, customers=BAD, gate="table")
    assert news(messages)["finance"] == [("closed", "orders", None)] and len(messages["all"]["changes"]) == 2
    assert messages["finance"]["changes"][0]["message"] == "held back by customers"
    assert scan(hook, customers=BAD, gate="table")[1] == {}
    assert news(scan(hook, gate="table")[1])["finance"] == [("recovered", "orders", None)]


def test_a_run_that_does_not_check_the_cause_is_no_release(hook):
    scan(hook, customers=BAD, gate="table")
    assert scan(hook, customers=BAD, gate="table", select="orders")[1] == {}
    assert scan(hook, customers=BAD, gate="table")[1] == {}
    assert "finance" not in scan(hook, gate="table", select="customers")[1]
    assert news(scan(hook, gate="table", select="orders")[1]) == {"finance": [("recovered", "orders", None)]}


@pytest.mark.parametrize("gate", ["suite", "table"])
def test_what_a_part_of_the_suite_told_is_still_news_to_the_other_owners(hook, gate):
    assert "gdpr" not in scan(hook, customers=None, gate=gate, select="orders")[1]
    messages = scan(hook, customers=None, gate=gate)[1]
    assert news(messages) == {"gdpr": [("error", "customers", None)]}
    assert news(scan(hook, gate=gate, select="orders")[1])["gdpr"] == [("recovered", "customers", None)]


@pytest.mark.parametrize("gate", ["suite", "table"])
@pytest.mark.parametrize("later", [None, BAD])
def test_trouble_is_told_after_a_table_was_missing_for_a_part_of_the_suite(hook, gate, later):
    scan(hook, customers=None, gate=gate, select="orders")
    assert news(scan(hook, gate=gate, select="orders")[1])["crm"] == [("recovered", "customers", None)]
    told = news(scan(hook, customers=later, gate=gate)[1])
    assert told["crm"] == [("closed", "customers", "not_null(x)") if later else ("error", "customers", None)]
    assert (("closed", "orders", None) in told.get("finance", [])) == (gate == "table")


def test_an_owner_hears_that_another_owners_check_closes_its_gate(hook):
    only_y = "id,x,y\n1,1,\n"
    _, messages = scan(hook, customers=only_y, gate="table")
    assert news(messages)["crm"] == [("closed", "customers", None)] and messages["crm"]["gate"] == "closed"
    assert messages["crm"]["changes"][0]["message"] == "held back by not_null(y) of the owner privacy"
    assert news(messages)["all"] == news(messages)["gdpr"] == [("closed", "customers", "not_null(y)")]
    assert scan(hook, customers=only_y, gate="table")[1] == {}
    assert news(scan(hook, gate="table")[1])["crm"] == [("recovered", "customers", None)]


def test_a_new_owner_hears_once_of_what_stands(hook):
    routes = {"finance": {"owner": "finance"}, "all": {}}
    scan(hook, customers=BAD, routes=routes)
    told = [news(scan(hook, customers=BAD, routes=routes, owner="finance")[1]) for _ in range(2)]
    assert told == [{"finance": [("closed", "customers", "not_null(x)")]}, {}]


def test_with_a_gate_each_a_message_is_of_the_owners_gates(hook):
    scan(hook, customers=BAD, gate="table")
    _, messages = scan(hook, orders=BAD, gate="table")
    assert {name: message["gate"] for name, message in messages.items()} == {
        "crm": "open",
        "gdpr": "open",
        "finance": "closed",
        "all": "closed",
    }


def test_an_owner_that_nothing_has_is_an_error_of_which_all_are_told(hook):
    run, messages = scan(hook, routes={"crm": {"owner": "crm"}, "finance": {"owner": "finanse"}})
    assert run.status == 2 and 'no table or check has the owner "finanse"; did you mean' in run.err
    assert news(messages) == {name: [("error", None, None)] for name in ("crm", "finance")}


def test_a_failure_that_is_for_no_channel_is_a_warning(hook):
    run, messages = scan(hook, orders=BAD, routes={"crm": {"owner": "crm"}})
    assert messages == {} and "nobody was alerted to orders (owner finance)" in warnings_of(run)


def test_an_alert_that_was_held_up_goes_to_no_other_owner(hook):
    hook.status = 400
    scan(hook, customers=BAD, routes={"crm": {"owner": "crm"}})
    hook.status = 200
    assert news(scan(hook, customers=BAD, routes={"crm": {"owner": "crm"}})[1]).keys() == {"crm"}
    hook.status = 400
    scan(hook, routes={"crm": {"owner": "crm"}})
    hook.status = 200
    assert scan(hook, routes={"finance": {"owner": "finance"}})[1] == {}
