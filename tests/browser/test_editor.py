"""What an editor does in the check editor's page."""

from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from support.browsing import DESKTOP, PHONE, console_errors, page_width, screenshot, texts, use_scheme, use_screen
from support.command import write
from support.histories import orders
from support.service import TOKEN, Service
from support.waiting import wait_until

SUITE = """\
tables:
  orders:
    source: orders.csv
    masked: email
    checks:
      - between:  # finance
          field: total
          min: 1.10
          max: 12345678901234567890123
          on_fail: FAIL
          require_rows: yes
      - schema: {id: integer, 2024: , 7: text}
      - accepted_values: {field: note, values: [007, "1", "", ~, "a\\nb"], anomaly_message_field: note}
        description: |
          Two
          lines
      - exists_in: {fields: [id], table: users}
      - matches: {field: email, pattern: hidden}
  users: {source: absent.csv}
"""


@pytest.fixture
def service(browser):
    write("sluice.yaml", SUITE)
    write("orders.csv", orders({3, 8}).replace("shelf-3", "<img src=x> was never priced"))
    with Service() as running:
        browser.get(f"{running.url}/?token={TOKEN}")
        console_errors(browser)
        yield running


def suite():
    return Path("sluice.yaml").read_text()


def find(browser, selector):
    return browser.find_element("css selector", selector)


def labelled(browser, words):
    label = browser.find_element("xpath", f"//label[normalize-space() = '{words}']")
    return browser.execute_script("return arguments[0].control", label)


def press(browser, words):
    browser.find_element("xpath", f"//button[normalize-space() = '{words}']").click()


def open_editor(browser, service, position=None, table="orders"):
    """For a new check, or the one at this position."""
    path = f"new?table={table}" if position is None else service.get("checks")["items"][position]["id"] + "/edit"
    browser.get(f"{service.url}/checks/{path}")
    wait_until(lambda: browser.execute_script("return !document.querySelector('.editor[hidden]')"))


def wait_for(browser, selector):
    wait_until(
        lambda: browser.execute_script("return document.querySelector(arguments[0])?.checkVisibility()", selector)
    )


def keys(browser, *typed):
    ActionChains(browser).send_keys(*typed).perform()


def tab_to(browser, element):
    for _ in range(20):
        if browser.switch_to.active_element == element:
            return
        keys(browser, Keys.TAB)
    pytest.fail("the keyboard does not reach it")


def test_a_check_is_written_validated_and_saved_by_keyboard(browser, service):
    open_editor(browser, service)
    wait_until(lambda: browser.find_elements("css selector", "#columns option"))
    assert [each.get_attribute("value") for each in browser.find_elements("css selector", "#columns option")] == [
        "id",
        "total",
        "email",
        "note",
    ]
    screenshot(browser, "editor-new")
    tab_to(browser, labelled(browser, "Fields"))
    keys(browser, "oops", Keys.ENTER, "total", Keys.ENTER, Keys.LEFT, Keys.LEFT, Keys.DELETE)
    assert texts(browser, ".editor-chip") == ["total"]
    assert not labelled(browser, "Anomaly Message Field").is_displayed()
    tab_to(browser, labelled(browser, "Custom Anomaly Description"))
    keys(browser, Keys.SPACE, Keys.TAB)
    assert browser.switch_to.active_element == labelled(browser, "Anomaly Message Field")
    keys(browser, "note", Keys.TAB, Keys.ENTER)

    wait_for(browser, ".trial-check.failed")
    assert texts(browser, ".trial-figures dd") == ["20", "20", "2"]
    assert "<img src=x> was never priced" in find(browser, ".trial-anomaly").text
    assert len(texts(browser, "#trial .fault")) == 2 and not browser.find_elements("css selector", "#trial img")
    assert suite() == SUITE
    for scheme, screen in [("light", DESKTOP), ("dark", DESKTOP), ("dark", PHONE), ("light", PHONE)]:
        use_scheme(browser, scheme)
        use_screen(browser, screen)
        assert page_width(browser) <= screen[0]
        screenshot(browser, f"editor-validated-{scheme}-{screen[0]}", whole_page=True)

    tab_to(browser, find(browser, "#save"))
    keys(browser, Keys.ENTER)
    wait_for(browser, "#saved")
    assert suite() == SUITE.replace(
        "  users", "      - not_null: {fields: total, anomaly_message_field: note}\n  users"
    )
    assert console_errors(browser) == []


def test_every_rule_has_a_form_and_only_record_rules_the_toggle(browser, service):
    open_editor(browser, service, table="users")
    wait_for(browser, "#columns-problem")
    for rule in service.get("rules")["items"]:
        shown = browser.execute_script(
            """const chooser = document.getElementById("rule");
            chooser.value = arguments[0];
            chooser.dispatchEvent(new Event("change"));
            return [[...document.querySelectorAll("[id^=key-]")].map((each) => each.id.slice(4)),
                    document.getElementById("custom-toggle").checkVisibility()]""",
            rule["name"],
        )
        assert sorted(shown[0]) == sorted(parameter["name"] for parameter in rule["parameters"])
        assert shown[1] == rule["record_anomalies"]
    Select(labelled(browser, "Rule")).select_by_value("accepted_values")
    labelled(browser, "Field").send_keys("kind")
    labelled(browser, "Values").send_keys("007", Keys.ENTER, "5", Keys.ENTER, "web, app")
    press(browser, "Split at commas")
    assert not find(browser, ".comma-warning").is_displayed()
    labelled(browser, "Values").send_keys("a, b")
    assert "“a, b” is one value" in find(browser, ".comma-warning").text
    Select(labelled(browser, "Action")).select_by_value("warn")
    screenshot(browser, "editor-values", whole_page=True)
    press(browser, "Save")
    wait_for(browser, "#saved")
    assert '{accepted_values: {field: kind, values: ["007", 5, web, app, "a, b"], on_fail: warn}}' in suite()


def test_only_what_is_touched_changes(browser, service):
    for position in range(4):
        open_editor(browser, service, position)
        press(browser, "Save")
        wait_for(browser, "#saved")
        assert suite() == SUITE
    open_editor(browser, service, 1)
    labelled(browser, "Fields").send_keys("note: text", Keys.ENTER)
    press(browser, "Save")
    wait_for(browser, "#saved")
    open_editor(browser, service, 2)
    labelled(browser, "Custom Anomaly Description").click()
    press(browser, "Save")
    wait_for(browser, "#saved")
    assert suite() == SUITE.replace("7: text", "7: text, note: text").replace(", anomaly_message_field: note", "")


def test_a_refusal_is_shown_at_its_field_and_a_conflict_keeps_what_was_typed(browser, service):
    open_editor(browser, service, 0)
    labelled(browser, "Filter").send_keys("email LIKE 'a%'")
    press(browser, "Validate")
    wait_for(browser, "#refusal-filter")
    assert "masked field" in find(browser, "#refusal-filter").text
    assert browser.switch_to.active_element == labelled(browser, "Filter")
    screenshot(browser, "editor-refusal")

    labelled(browser, "Filter").clear()
    labelled(browser, "Custom Anomaly Description").click()
    assert not find(browser, "#custom-unused").is_displayed()
    labelled(browser, "Coverage").send_keys("99%")
    assert find(browser, "#custom-unused").is_displayed()
    labelled(browser, "Custom Anomaly Description").click()
    assert "starts a new past" in find(browser, "#new-past").text
    by_hand = SUITE.replace("min: 1.10", "min: 3")
    write("sluice.yaml", by_hand)
    press(browser, "Save")
    wait_for(browser, "#problem")
    assert "min: 3" in find(browser, "#problem").text and suite() == by_hand
    assert labelled(browser, "Coverage").get_attribute("value") == "99%"
    screenshot(browser, "editor-conflict")
    press(browser, "Replace it with mine")
    wait_for(browser, "#saved")
    assert 'min: "1.10"' in suite() and "          coverage: 99%\n" in suite()


def test_deleting_asks_first_and_a_read_only_check_has_no_form(browser, service):
    open_editor(browser, service, 3)
    press(browser, "Delete")
    screenshot(browser, "editor-delete")
    keys(browser, Keys.ENTER)
    assert not find(browser, "#delete-dialog").is_displayed() and suite() == SUITE
    press(browser, "Delete")
    press(browser, "Delete check")
    wait_until(lambda: browser.current_url.endswith("/tables/orders"))
    wait_for(browser, ".toast")
    assert texts(browser, ".toast p") == ["The check is deleted."]
    assert suite() == SUITE.replace("      - exists_in: {fields: [id], table: users}\n", "")

    open_editor(browser, service, 3)
    assert texts(browser, ".editor-entry") == ['matches: {field: email, pattern: "<masked>"}']
    assert texts(browser, "main button") == []
    screenshot(browser, "editor-read-only")
