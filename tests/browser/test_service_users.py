"""What each kind of user does on the service's pages."""

import os
from datetime import UTC, datetime, timedelta

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.browsing import PHONE, console_errors, screenshot, texts, use_scheme, use_screen, use_scripts
from support.command import sluice, write
from support.histories import orders
from support.pages import (
    SUITE,
    control,
    find,
    follow,
    new_page,
    press,
    tab_to,
    viewers_token,
    visit,
    wait_for,
    wait_for_words,
    write_history,
)
from support.scanning import being_read
from support.service import Service

NO_TOTAL = "total has no value"


@pytest.fixture
def service(browser):
    write_history()
    with Service(env={"SLUICE_USER": "steward"}) as running:
        yield running
        browser.get("about:blank")


def triage_of(service):
    items = service.get("anomalies")["items"]
    return {anomaly["id"]: (anomaly["status"], anomaly["assignee"]) for anomaly in items}


def test_a_viewer_signs_in_follows_a_failure_to_its_cell_and_signs_out(browser, service):
    browser.get(service.url)
    with new_page(browser):
        find(browser, "#token").send_keys("wrong", Keys.ENTER)
    assert texts(browser, "[role=alert]") == ["That token is not valid."]
    screenshot(browser, "sign-in-refused")
    console_errors(browser)
    with new_page(browser):
        find(browser, "#token").send_keys(viewers_token(), Keys.ENTER)
    assert texts(browser, ".account span") == ["analysts", "Viewer"]

    assert texts(browser, "tbody .badge") == ["Gate closed", "Held back"]
    follow(browser, "orders")
    with new_page(browser):
        find(browser, "#checks tbody a").click()
    assert texts(browser, "#past-results .badge") == ["Failed", "Passed"]
    assert texts(browser, "#past-results time")[1].startswith("3 days ago")
    with new_page(browser):
        find(browser, "#open-anomalies tbody a").click()
    assert texts(browser, "h1") == ["Record Anomaly #1"]
    assert texts(browser, "#failed-checks .hint") == ["Closed the gate in scan #2"]
    assert texts(browser, ".records .fault") == ["missing"]
    assert "shelf-3" in browser.page_source and "buyer3" not in browser.page_source

    follow(browser, "Sign out")
    browser.get(f"{service.url}/anomalies/1")
    assert texts(browser, "h1") == ["Sign in"]
    assert console_errors(browser) == []


def test_filters_live_in_the_address_and_need_no_script(browser, service):
    visit(browser, service, "/anomalies?limit=3")
    assert texts(browser, ".tabs a") == ["Open 4", "Archived 0"]
    follow(browser, "Next")
    assert texts(browser, ".pager span") == ["4–4 of 4"]

    Select(find(browser, "[name=table]")).select_by_visible_text("users")
    follow(browser, "Filter")
    assert browser.current_url == f"{service.url}/anomalies?table=users&status=open"
    assert texts(browser, "tbody .lead a") == ["name has no value"]
    browser.back()
    wait_for(browser, "location.search.includes('offset') && document.querySelector('[name=table]').value === ''")

    use_scripts(browser, False)
    with new_page(browser):
        find(browser, "[name=q]").send_keys("total", Keys.ENTER)
    assert texts(browser, "tbody .lead a") == [NO_TOTAL] * 3
    follow(browser, "Archived 0")
    assert texts(browser, ".empty-state h2") == ["No anomaly matches"]
    assert find(browser, "[name=q]").get_attribute("value") == "total"


def test_an_editor_triages_in_bulk_on_a_phone_and_undo_spares_what_it_did_not_change(browser, service):
    use_screen(browser, PHONE)
    use_scheme(browser, "dark")
    visit(browser, service, "/anomalies?table=orders")
    assert sluice("triage", "2", "--status", "acknowledged").status == 0
    before = triage_of(service)

    find(browser, "#select-all").click()
    assert texts(browser, "#selected") == ["3 selected"]
    screenshot(browser, "selection-phone")
    follow(browser, "Acknowledge")
    assert texts(browser, "tbody .badge") == ["Acknowledged"] * 3
    assert texts(browser, ".toast p") == ["2 anomalies were updated."]
    screenshot(browser, "undo-phone")
    follow(browser, "Undo")
    assert triage_of(service) == before
    assert console_errors(browser) == []


def test_an_editor_triages_by_keyboard_alone(browser, service):
    visit(browser, service, "/")
    tab_to(browser, "Anomalies")
    with new_page(browser):
        press(browser, Keys.ENTER)
    press(browser, Keys.TAB)
    assert browser.switch_to.active_element.text == "Skip to the content"
    press(browser, Keys.ENTER, Keys.TAB)
    assert browser.switch_to.active_element.text == "Open 4"

    tab_to(browser, "Select anomaly 1")
    press(browser, Keys.SPACE, Keys.ENTER, Keys.ESCAPE)
    assert browser.switch_to.active_element.accessible_name == "Select anomaly 1"
    press(browser, Keys.ENTER, "Disc", Keys.TAB, "finance")
    tab_to(browser, "Comment")
    press(browser, "A test order.")
    screenshot(browser, "triage-dialog")
    tab_to(browser, "Apply")
    with new_page(browser):
        press(browser, Keys.ENTER)
    assert triage_of(service)[1] == ("discarded", "finance")
    assert texts(browser, ".tabs a") == ["Open 3", "Archived 1"]

    with new_page(browser):
        press(browser, Keys.TAB, Keys.ENTER)
    assert triage_of(service)[1] == ("active", None)
    assert console_errors(browser) == []


def test_an_editor_comments_and_assigns_without_overwriting_another(browser, service):
    visit(browser, service, "/anomalies/4")
    assert texts(browser, "#failed-checks .hint") == ["Only warned in scan #2"]
    find(browser, "[name=comment]").send_keys("Asked the shop.\nNo answer yet.")
    follow(browser, "Comment")
    assert texts(browser, ".timeline .comment") == ["Asked the shop.\nNo answer yet."]

    assert sluice("triage", "4", "--status", "acknowledged", env={"SLUICE_USER": "data-team"}).status == 0
    find(browser, "[name=assignee]").send_keys("crm-team")
    follow(browser, "Save")
    assert triage_of(service)[4] == ("acknowledged", "crm-team")
    assert texts(browser, ".timeline .deed") == [
        "Scan #2 found it",
        "steward commented",
        "data-team set it to Acknowledged",
        "steward assigned it to crm-team",
    ]


def test_an_editor_waives_a_check_scans_and_revokes(browser, service):
    visit(browser, service, "/anomalies/1")
    control(browser, "Grant a waiver…").click()
    find(browser, "[name=reason]").send_keys("Refunds have no total.")
    find(browser, "[name=up_to]").send_keys("many")
    control(browser, "Grant").click()
    wait_for_words(browser, "dialog .refusal", "“Up to” must be a count")
    assert browser.switch_to.active_element.get_attribute("name") == "up_to"
    screenshot(browser, "waiver-dialog")
    console_errors(browser)

    find(browser, "[name=up_to]").clear()
    find(browser, "[name=up_to]").send_keys("5")
    until = find(browser, "[name=until]").get_attribute("value")
    assert timedelta(days=5) < datetime.fromisoformat(f"{until}T00:00Z") - datetime.now(UTC) <= timedelta(days=7)
    follow(browser, "Grant")
    assert "up to 5 failed rows" in find(browser, ".waiver-card").text
    assert service.get("waivers")["items"][0]["until"] == f"{until}T00:00:00Z"
    assert service.scan()["result"]["success"]

    follow(browser, "Waivers")
    control(browser, "Revoke…").click()
    follow(browser, "Revoke")
    assert texts(browser, ".empty-state h2") == ["No waiver is in force"]
    follow(browser, "Ended 1")
    assert "Revoked by steward" in find(browser, "tbody").text
    assert console_errors(browser) == []


def test_an_editor_cancels_a_scan_then_runs_it_again_to_its_report(browser, service):
    os.mkfifo("slow.csv")
    write("sluice.yaml", SUITE + "  slow: {source: slow.csv, checks: [not_null: total]}\n")
    visit(browser, service, "/tables/slow")
    assert texts(browser, ".badge") == ["Never scanned", "Not run yet"]

    control(browser, "Run scan").click()
    with being_read():
        wait_for_words(browser, "#progress-words", "s so far")
        screenshot(browser, "scan-running")
        control(browser, "Cancel scan").click()
        wait_for_words(browser, "#no-report", "steward")
    assert texts(browser, ".badge") == ["Cancelled"]
    screenshot(browser, "scan-cancelled")

    control(browser, "Run it again").click()
    with being_read() as feed:
        feed(orders(missing=[2]))
    wait_for_words(browser, ".report", "total has no value")
    assert browser.current_url == f"{service.url}/scans/4"
    assert console_errors(browser) == []
