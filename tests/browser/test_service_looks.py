"""Every page, in each scheme and at each width. Each name and text that it shows is markup, and must stay text."""

import contextlib
import csv
import json
from urllib.parse import quote

import pytest

from support.browsing import DESKTOP, PHONE, console_errors, page_width, screenshot, texts, use_scheme, use_screen
from support.command import sluice, write
from support.pages import find, viewers_token, visit
from support.service import Service

KINDS = ("table", "column", "check", "cell", "description", "comment", "assignee", "reason", "user", "suite")
MARKUP = {kind: f"'\"></textarea><img src=x><b id=x>{kind}_{'w' * 40}</b>{{{{1}}}}" for kind in KINDS}


def write_marked_up_history():
    with open("data.csv", "w", newline="") as file:
        csv.writer(file).writerows([["id", MARKUP["column"]], ["", MARKUP["cell"]], ["2", "plain"]])
    rule = {"field": "id", "name": MARKUP["check"], "description": MARKUP["description"]}
    checks = [{"not_null": {**rule, "anomaly_message_field": MARKUP["column"]}}, {"not_null": MARKUP["column"]}]
    tables = {MARKUP["table"]: {"source": "data.csv", "checks": checks}}
    write("sluice.yaml", json.dumps({"name": MARKUP["suite"], "keep_records": "1d", "tables": tables}))
    user = {"SLUICE_USER": MARKUP["user"]}
    assert sluice("check", env=user).status == 1
    assert sluice("triage", 1, "--comment", MARKUP["comment"], "--assignee", MARKUP["assignee"], env=user).status == 0
    assert sluice("waive", MARKUP["check"], "--until", "2d", "--reason", MARKUP["reason"], env=user).status == 0


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The service, a viewer's token, and each page's address with the kinds of markup that it must show."""
    with contextlib.chdir(tmp_path_factory.mktemp("marked-up")):
        write_marked_up_history()
        token = viewers_token()
        service = Service(env={"SLUICE_USER": MARKUP["user"]})
    with service:
        check = service.get("checks")["items"][0]["id"]
        edit = {
            "table": MARKUP["table"],
            "rule": "not_null",
            "field": "id",
            "name": MARKUP["check"],
            "description": "edited",
        }
        assert service.request("PUT", f"checks/{check}", edit).status == 200
        table = f"/tables/{quote(MARKUP['table'], safe='')}"
        pages = {
            "overview": ("/", "table suite"),
            "table": (table, "table check column cell assignee user"),
            "check": (f"{table}/checks/{check}", "table check description reason user"),
            "scans": ("/scans", "table"),
            "scan": ("/scans/1", "table check column cell description user"),
            "anomalies": ("/anomalies", "table check cell assignee"),
            "search": (f"/anomalies?q={quote(MARKUP['cell'])}&check={quote(MARKUP['comment'])}", "comment"),
            "anomaly": ("/anomalies/1", "table check column cell description comment assignee reason user"),
            "waivers": ("/waivers", "table check reason user"),
            "error": (f"/tables/{quote(MARKUP['cell'], safe='')}", ""),
        }
        yield service, token, pages


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_each_page_fits_keeps_markup_as_text_and_labels_its_controls(browser, served, size):
    service, _, pages = served
    use_screen(browser, size)
    visit(browser, service, "/")
    for name, (path, kinds) in pages.items():
        browser.get(service.url + path)
        for scheme in ("dark", "light"):
            use_scheme(browser, scheme)
            red = browser.execute_script("return getComputedStyle(document.body).backgroundColor.match(/[0-9]+/)[0]")
            assert (int(red) < 128) == (scheme == "dark"), name
            screenshot(browser, f"{name}-{scheme}-{size[0]}", whole_page=True)
        page = browser.execute_script("""
            const fields = [...document.querySelectorAll("input:not([type=hidden]), select, textarea")];
            return {
              text: document.querySelector("main").textContent,
              injected: document.querySelectorAll("#x, main img").length,
              headings: document.querySelectorAll("h1").length,
              unlabelled: fields.filter((field) => !field.labels.length && !field.ariaLabel).length,
            }""")
        assert [kind for kind in kinds.split() if MARKUP[kind] not in page["text"]] == [], name
        assert (page["injected"], page["headings"], page["unlabelled"]) == (0, 1, 0), name
        assert page_width(browser) <= size[0], name
        assert [error for error in console_errors(browser) if name != "error" or "404" not in error] == [], name


def test_a_check_that_was_edited_says_so_and_shows_the_change(browser, served):
    service, _, pages = served
    visit(browser, service, pages["check"][0])
    assert texts(browser, ".page-head .tag") == ["Edited since this result"]
    assert [("description_w" in entry, "edited" in entry) for entry in texts(browser, ".edit")] == [
        (True, False),
        (False, True),
    ]


def test_a_viewer_sees_no_control_that_changes_anything(browser, served):
    service, token, pages = served
    controls = "main :is(button, textarea, [type=checkbox], a[href^='/checks']):not(.narrowing *, .report *)"
    visit(browser, service, pages["table"][0])
    assert texts(browser, controls) == ["Add check", "Run scan", "Edit", "Edit"]

    visit(browser, service, "/", token)
    for name, (path, _) in pages.items():
        browser.get(service.url + path)
        assert find(browser, ".account .tag").text == "Viewer"
        assert browser.find_elements("css selector", controls) == [], name
