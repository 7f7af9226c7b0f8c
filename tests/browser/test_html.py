"""The HTML report in headless Chromium."""

from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.command import check, write

HOSTILE = "</td><script>document.title='ran'</script><img src=x onerror=document.title='ran'>"
SUITE = """tables:
  orders:
    source: orders.csv
    masked: [email]
    checks: [not_null: total, unique: id, not_empty: {field: note, on_fail: warn, description: "<b>bold</b>"}]
  users: {source: users.csv, checks: [unique: id]}
"""


@pytest.fixture
def page(browser):
    write("orders.csv", f'id,total,note,email\n1,,{HOSTILE},a@example.com\n2,5,"",b@example.com\n')
    write("users.csv", "id,name\n1,Ada\n")
    for _ in range(2):
        assert check(None, SUITE, "--report", "r.html").status == 1
    browser.get(Path("r.html").resolve().as_uri())
    return browser


def texts(page, selector):
    return [element.text for element in page.find_elements("css selector", selector) if element.is_displayed()]


@pytest.mark.parametrize(
    "scheme, outline, tint", [("light", "245, 124, 0", "255, 232, 204"), ("dark", "255, 154, 46", "85, 50, 13")]
)
def test_only_the_cell_at_fault_is_orange(page, scheme, outline, tint):
    page.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )
    styles = page.execute_script(
        "return [...document.querySelector('.records').querySelectorAll('td')].map(cell => getComputedStyle(cell))"
        ".map(style => [style.outlineStyle === 'none' ? null : style.outlineColor, style.backgroundColor])"
    )
    plain = [None, "rgba(0, 0, 0, 0)"]
    assert styles == [plain, [f"rgb({outline})", f"rgb({tint})"], plain, plain]


def test_values_stay_text_and_nothing_is_fetched(page):
    assert page.title == "Gate closed · Sluice scan #2"
    assert texts(page, "h1") == ["Gate closed"]
    cells = [cell.get_attribute("textContent") for cell in page.find_elements("css selector", ".records td")]
    assert cells == ["1", "missing", HOSTILE, "<masked>", "2", "5", "empty", "<masked>"]
    assert "<b>bold</b>" in texts(page, ".check p")
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert len(page.find_elements("css selector", ".trend i")) == 8


def test_search_and_filters_work_from_the_keyboard(page):
    page.switch_to.active_element.send_keys(Keys.TAB)
    page.switch_to.active_element.send_keys("UNIQUE")
    assert (texts(page, ".check h4"), texts(page, ".anomaly")) == (["unique(id)"] * 2, [])
    page.switch_to.active_element.send_keys(Keys.TAB)
    page.switch_to.active_element.send_keys("users")
    assert texts(page, "h2") == ["users"]
    Select(page.find_element("id", "status")).select_by_value("warned")
    assert texts(page, "#nothing") == ["Nothing matches."]
    page.refresh()
    Select(page.find_element("id", "check")).select_by_visible_text("orders: not_null(total)")
    assert [len(texts(page, each)) for each in (".check", ".anomaly")] == [1, 1]


def test_it_fits_a_phone(page):
    page.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    )
    assert page.execute_script("return document.documentElement.scrollWidth") == 360
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
