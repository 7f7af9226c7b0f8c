"""What the commands print for a person, and how they take a mistake."""

import re
from pathlib import Path

import pytest

from support.command import sluice
from support.histories import TOTAL, orders, write_suite
from support.terminal import on_terminal

COMMANDS = ["history", "show", "anomalies", "triage", "waive"]


@pytest.fixture
def history(in_sqlite):
    """The stores print alike, so one will do."""
    write_suite(top="keep_records: 30d")
    in_sqlite.scan(orders({1, 2, 3}))
    return in_sqlite


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", text)


def test_the_list_says_what_failed_who_has_it_and_how_to_see_more(history):
    history.scan(orders({2}))
    history.text("triage", 2, "--status", "acknowledged", "--assignee", "bo")
    assert history.text("anomalies", "--limit", 1) == (
        "Anomaly 2  acknowledged, assigned to bo  found in 2 scans, from #1 to #2\n"
        "  not_null(total)  total has no value\n"
        "  Record 2 in orders failed 1 check during full scan #2\n"
        "\n"
        "This page has 1 of 3 anomalies.\n"
        "2 more: --offset 1 shows the next page.\n"
    )
    assert history.text("anomalies", "--offset", 1).endswith("\nThis page has 2 of 3 anomalies.\n")
    assert history.text("anomalies").endswith("\n3 anomalies.\n")
    assert history.text("anomalies", "--status", "invalid") == "No anomalies to show.\n"


def test_one_anomaly_has_its_rows_and_its_timeline(history):
    history.text("triage", 2, "--status", "acknowledged", "--assignee", "bo", "--comment", "asked the vendor")
    history.text("triage", 2, "--comment", "wrong one")
    history.text("triage", 2, "--undo")
    history.scan(orders())
    assert timeless(history.text("anomalies", 2)) == (
        "Anomaly 2  resolved, assigned to bo  found in scan #1  suite sluice.yaml\n"
        "  not_null(total)  total has no value\n"
        "  Record 2 in orders failed 1 check during full scan #1\n"
        "\n"
        "Rows\n"
        "      line  id  total  email               note\n"
        "      3     2   »∅«    buyer2@example.com  shelf-2\n"
        "\n"
        "Timeline\n"
        "  TIME  opened in scan #1\n"
        "  TIME  ana made it acknowledged and assigned it to bo: asked the vendor\n"
        "  TIME  ana commented: wrong one (undone)\n"
        "  TIME  ana undid a change\n"
        "  TIME  recovered in scan #2\n"
    )


def test_a_waiver_says_what_it_covers(history):
    assert history.text("waive", "--list") == "No waivers to show.\n"
    granted = history.text("waive", TOTAL, "--until", "2d", "--reason", "a known gap")
    assert timeless(granted) == (
        "Waiver 1  active until TIME  suite sluice.yaml\n"
        "  not_null(total) of orders, up to 3 failed rows, as in scan #1\n"
        "  granted by ana at TIME: a known gap\n"
    )
    assert history.text("waive", "--list") == granted
    assert timeless(history.text("waive", "--revoke", 1)).startswith("Waiver 1  revoked by ana at TIME")


def test_an_empty_value_after_an_equals_sign_takes_no_other_argument(history):
    history.text("triage", 1, 2, "--assignee", "bo")
    assert [each["assignee"] for each in history.json("triage", 1, "--assignee=", 2)["items"]] == [None, None]


def test_what_people_type_stays_text(history):
    typed = "a\x1b[2J\nb\u202e'; --"
    user = {"SLUICE_USER": typed}
    history.text("triage", 1, "--assignee", typed, "--comment", typed, env=user)
    history.text("waive", TOTAL, "--until", "2d", "--reason", typed, env=user)
    history.scan(orders({1}))
    for arguments in (["anomalies"], ["anomalies", "1"], ["waive", "--list"], ["show"]):
        for name in ("text", "json"):
            shown = on_terminal(*arguments, "--format", name, "--history", history.location, NO_COLOR="1")
            assert "[2J" in shown and "\x1b" not in shown and "\u202e" not in shown, arguments
    assert history.json("anomalies", 1)["assignee"] == history.json("waive", "--list")["items"][0]["reason"] == typed


def test_a_mistake_is_named_and_changes_nothing(history):
    before = history.json("anomalies")
    for arguments, says in (
        (["show", "last"], "SCAN"),
        (["show", 1, 2], "show --help"),
        (["show", "--format", "yaml"], "--format"),
        (["anomalies", 99], "99"),
        (["anomalies", 1, "--status", "active"], "--status does not go with an anomaly's ID"),
        (["anomalies", "--status", "activ"], "activ"),
        (["anomalies", "--stats", "active"], "did you mean"),
        (["anomalies", "--limit", "-1"], "--limit"),
        (["anomalies", "--limit", 10_001], "0 to 10000"),
        (["anomalies", "--format", "html"], "text or json"),
        (["anomalies", "-s", "absent.yaml"], "absent.yaml"),
        (["triage", "--status", "invalid"], "ID is required"),
        (["triage", 1], "say what to change"),
        (["triage", "one", "--status", "invalid"], "ID"),
        (["triage", 1, "--status", "open"], "open"),
        (["triage", 1, "--status", "invalid", "--status", "resolved"], "--status"),
        (["triage", 1, "--status", "invalid", "--undo"], "--status does not go with --undo"),
        (["triage", 1, "--status", "invalid", "--format", "html"], "text or json"),
        (["waive"], "name the check"),
        (["waive", "--revoke"], "--revoke needs"),
        (["waive", "--all"], "--all goes only with --list"),
        (["waive", TOTAL, "--list"], "CHECK does not go with --list"),
        (["waive", TOTAL, "--revoke", "--until", "2d"], "--until does not go with --revoke"),
        (["anomaly"], "anomalies"),
    ):
        assert says in history.refusal(*arguments), arguments
    assert history.json("anomalies") == before


@pytest.mark.parametrize("arguments", [["show"], ["anomalies"], ["triage", 1, "--undo"], ["waive", "--list"]], ids=str)
def test_asking_makes_no_history(arguments):
    run = sluice(*arguments)
    assert (run.status, "no history" in run.err, list(Path().iterdir())) == (2, True, [])


@pytest.mark.parametrize("name", COMMANDS)
def test_each_takes_the_options_that_choose_a_history(name):
    offered = re.search(rf" {name}\) words='(.*)'", sluice("completion", "bash").out)[1].split()
    helped = re.findall(r"^ +(?:-\w, +)?(--[\w-]+)", sluice(name, "--help").out, re.MULTILINE)
    assert set(offered) == set(helped) >= {"--suite", "--history", "--env", "--table", "--var", "--now", "--format"}
