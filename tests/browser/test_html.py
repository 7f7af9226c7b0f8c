"""The HTML report in headless Chromium."""

import base64
import html
import json
import re
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.browsing import (
    DESKTOP,
    PHONE,
    console_errors,
    page_width,
    screenshot,
    texts,
    use_scheme,
    use_screen,
    use_scripts,
)
from support.command import sluice, write
from support.waiting import wait_until

MARKUP = "</td><script>document.title='ran'</script><img src=x onerror=document.title='ran'>{{ 1 }}&amp;"
SUITE = """tables:
  users: {source: users.csv, checks: [unique: id]}
  orders:
    source: orders.csv
    masked: [email]
    checks:
      - unique: id
      - aggregate: {field: total, of: mean, min: 4, max: 9}
      - not_null: {field: id, coverage: 99%}
      - not_empty: {field: note, on_fail: warn, description: "<b>bold</b>"}
      - not_null: {field: total, anomaly_message_field: note}
"""
ORDERS = 'id,total,note,email\n1,,"typed in\nby hand",a@example.com\n2,5,"",b@example.com\n'


def report_of(folder, days):
    """Scans the folder's suite once a day, and gives the last report's URL."""
    for day in days:
        run = sluice("check", "--now", f"2027-01-{day:02}T06:00:00Z", "--report", "r.html", cwd=folder)
    assert run.status == 1, run
    return (Path(folder) / "r.html").resolve().as_uri()


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    write(folder / "sluice.yaml", SUITE)
    write(folder / "users.csv", "id,name\n1,Ada\n")
    sluice("check", "--now", "2027-01-01T06:00:00Z", cwd=folder)
    write(folder / "orders.csv", ORDERS)
    return report_of(folder, [2, 3])


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """60 columns, and 20 checks that fail in 12 rows each, far to the right."""
    folder = tmp_path_factory.mktemp("large")
    columns = ["id", *(f"c{n}" for n in range(1, 60))]
    rows = [[str(row), *(f"v{row}.{n}." for n in range(1, 60))] for row in range(240)]
    for number, row in enumerate(rows):
        row[40 + number // 12] = ""
    rows[0][1] = "long " * 200
    write(folder / "t.csv", "".join(",".join(row) + "\n" for row in [columns, *rows]))
    write(folder / "sluice.yaml", json.dumps({"source": "t.csv", "checks": [{"not_null": name} for name in columns]}))
    return report_of(folder, [1, 2])


@pytest.fixture(autouse=True)
def quiet_console(browser):
    yield
    assert console_errors(browser) == []


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shown(browser, selector):
    """The text of each that no filter hides, in view or not."""
    script = "return [...document.querySelectorAll(arguments[0])].filter(each => !each.closest('[hidden]'))"
    return browser.execute_script(script + ".map(each => each.textContent)", selector)


def is_in_view(browser, element):
    """Whether it is what the user sees at its own middle."""
    return browser.execute_script(
        "const box = arguments[0].getBoundingClientRect();"
        "return arguments[0].contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))",
        element,
    )


def press(browser, *keys):
    ActionChains(browser, duration=0).send_keys(*keys).perform()
    return browser.switch_to.active_element


@pytest.mark.parametrize(
    "scheme, outline, tint", [("light", "245, 124, 0", "255, 232, 204"), ("dark", "255, 154, 46", "85, 50, 13")]
)
def test_only_the_cell_at_fault_is_orange(browser, small, scheme, outline, tint):
    use_scheme(browser, scheme)
    browser.get(small)
    styles = browser.execute_script(
        "return [...document.querySelector('.records').querySelectorAll('td')].map(cell => getComputedStyle(cell))"
        ".map(style => [style.outlineStyle === 'none' ? null : style.outlineColor, style.backgroundColor])"
    )
    plain = [None, "rgba(0, 0, 0, 0)"]
    assert styles == [plain, [f"rgb({outline})", f"rgb({tint})"], plain, plain]
    screenshot(browser, f"report-{scheme}", whole_page=True)


def test_a_column_full_of_markup_stays_text_and_nothing_is_fetched(browser):
    name = '"><img src=x>'
    write("t.jsonl", "".join(json.dumps({name: f"{MARKUP}\n{MARKUP}", "b": MARKUP}) + "\n" for _ in range(2)))
    check = {"field": name, "values": ["a"], "name": MARKUP, "description": MARKUP, "anomaly_message_field": "b"}
    write("sluice.yaml", json.dumps({"source": "t.jsonl", "checks": [{"accepted_values": check}]}))
    browser.get(report_of(".", [1, 2]) + "#search=%3Cimg")
    assert browser.title == "Gate closed · Sluice scan #2"
    assert shown(browser, "thead th")[1:] == [name, "b"]
    assert shown(browser, ".records td") == [MARKUP * 2, MARKUP] * 2
    assert shown(browser, ".causes a, .check h3, .check .faint, .failures span") == [MARKUP] * 5
    assert set(shown(browser, "mark")) == {"<img"}
    assert browser.find_elements("css selector", "img, .report script") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_it_says_what_each_check_and_anomaly_comes_to(browser, small):
    browser.get(small)
    assert shown(browser, "h2") == ["orders", "users"]
    assert shown(browser, ".check > .pill") == ["failed", "warned", *["passed"] * 4]
    assert shown(browser, ".allowance") == ["limits 4 to 9", "coverage 99%: none may fail"]
    assert shown(browser, ".anomaly .pill") == ["closes the gate", "only warns"]
    assert shown(browser, ".records-file") == ["orders.csv"] * 2
    browser.execute_script("document.querySelector('.anomaly').scrollIntoView()")
    wait_until(lambda: find(browser, ".failures span").text == "typed in\nby hand")
    assert "\\n" not in shown(browser, ".report")[0]


def test_a_trend_has_dates_and_figures_and_an_error_is_not_a_failure(browser, small):
    browser.get(small)
    assert shown(browser, ".check.failed .trend title") == [
        "Scan #1, 1 Jan 2027 06:00 UTC: could not run",
        "Scan #2, 2 Jan 2027 06:00 UTC: 1, failed (upper limit 0)",
        "Scan #3, 3 Jan 2027 06:00 UTC: 1, failed (upper limit 0)",
    ]
    for selector in (".check.failed .trend path", ".row-counts .chart-plot .mark path"):
        error, failure = browser.find_elements("css selector", selector)[:2]
        assert error.value_of_css_property("fill") != failure.value_of_css_property("fill")
    assert shown(browser, ".row-counts .chart-title") == ["Rows 2", "Rows 1"]
    find(browser, ".check summary").click()
    assert texts(browser, ".check.failed .chart-legend span")[0] == "upper limit 0"


def test_the_header_leads_to_what_closed_the_gate(browser, small):
    browser.get(small)
    assert texts(browser, ".causes li") == ["orders: not_null(total) total has no value in 1 of 2 asserted records"]
    press(browser, Keys.TAB, Keys.ENTER)
    assert (shown(browser, ".check h3"), shown(browser, ".fault")) == (["not_null(total)"], ["missing"])
    assert browser.switch_to.active_element == find(browser, ".check.failed")
    assert find(browser, ".check.failed .chart").is_displayed()
    screenshot(browser, "report-one-check")


def test_filters_are_in_the_url_and_come_back_with_it(browser, small):
    def state():
        fields = [find(browser, f"[name={name}]").get_attribute("value") for name in ("search", "table", "status")]
        return browser.current_url.partition("#")[2], fields, len(shown(browser, "[data-checks]"))

    browser.get(small)
    states = [state()]
    press(browser, Keys.TAB, Keys.TAB, "UNIQUE")
    states.append(state())
    press(browser, Keys.TAB, "users")
    states.append(state())
    Select(find(browser, "[name=status]")).select_by_value("warned")
    states.append(state())
    assert states == [
        ("", ["", "", ""], 8),
        ("search=UNIQUE", ["UNIQUE", "", ""], 2),
        ("search=UNIQUE&table=1", ["UNIQUE", "1", ""], 1),
        ("search=UNIQUE&table=1&status=warned", ["UNIQUE", "1", "warned"], 0),
    ]
    assert texts(browser, ".matches span") == ["Nothing matches."]
    for earlier in reversed(states[:-1]):
        browser.back()
        wait_until(lambda earlier=earlier: state() == earlier)
    browser.forward()
    wait_until(lambda: state() == states[1])
    browser.get("about:blank")
    browser.back()
    assert state() == states[1]
    find(browser, ".matches a").click()
    assert state() == states[0] and shown(browser, "mark") == []


def test_it_works_in_a_notebooks_frame(browser, small):
    page = html.escape(Path(small.removeprefix("file://")).read_text())
    write("notebook.html", f'<iframe sandbox="allow-scripts" width="900" height="700" srcdoc="{page}"></iframe>')
    browser.get(Path("notebook.html").resolve().as_uri())
    browser.switch_to.frame(0)
    find(browser, ".causes a").click()
    assert shown(browser, ".check h3") == ["not_null(total)"]


def test_it_reads_with_scripts_off(browser, large):
    use_scripts(browser, False)
    browser.get(large)
    assert not find(browser, "form").is_displayed()
    browser.find_elements("css selector", ".causes a")[4].click()
    assert shown(browser, ":target h3") == ["not_null(c44)"]
    find(browser, ":target .further a").click()
    fault = find(browser, ".anomaly:has(:target) .fault")
    wait_until(lambda: is_in_view(browser, fault))
    assert fault.get_attribute("data-column") == "c44"


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_found_value_is_marked_and_in_view_with_its_heading_and_its_row(browser, large, size):
    use_screen(browser, size)
    browser.get(large)
    find(browser, "[name=search]").send_keys("V129.33.")
    assert texts(browser, ".matches span") == ["0 checks and 2 anomalies."]
    found = find(browser, "mark")
    place = found.find_element("xpath", "ancestor::tr/th")
    heading = found.find_element("xpath", "ancestor::table//th[.='c33']")
    wait_until(lambda: all(is_in_view(browser, each) for each in (found, place, heading)))
    assert (found.text, place.text) == ("v129.33.", "131")
    screenshot(browser, f"report-found-{size[0]}")


def test_a_wide_row_is_whole_with_its_fault_first_and_its_long_cell_wrapped(browser, large):
    browser.get(large + "#check=41&anomalies")
    assert shown(browser, ".records-title h5 + span") == ["first 10 of 12 rows"] * 2
    names = shown(browser, ".anomaly[data-checks] thead th")
    assert names[:4] == ["line", "id", "c40", "c1"] and len(set(names)) == 61
    wait_until(lambda: is_in_view(browser, find(browser, ".fault")))
    assert find(browser, ".fault + td").size["width"] < 500
    screenshot(browser, "report-wide")


def test_a_long_list_is_one_tab_stop_that_the_arrows_move_in(browser, large):
    browser.get(large)
    stops = [press(browser, Keys.TAB).tag_name for _ in range(11)]
    assert stops == [*["a"] * 5, "input", *["select"] * 3, "a", "div"]
    frames = browser.find_elements("css selector", ".scroll")
    assert press(browser, Keys.END) == frames[-1]
    assert press(browser, Keys.ARROW_UP) == frames[-2]
    assert find(browser, ".keys").is_displayed()
    ActionChains(browser).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    assert press(browser, Keys.ARROW_DOWN).tag_name == "summary"
    assert len(browser.find_elements("css selector", ".scroll[tabindex='0']")) == 1


def test_print_is_compact_and_has_the_cells_at_fault(browser, large):
    browser.get(large)
    document = base64.b64decode(browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
    assert 2 < len(re.findall(rb"/Type /Page\b", document)) < 20
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    outside = browser.execute_script(
        "return [...document.querySelectorAll('.fault')].map(cell => cell.getBoundingClientRect())"
        ".map(box => box.width === 0 || box.right > document.documentElement.clientWidth)"
    )
    assert outside == [False] * 400


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone(browser, small, scheme):
    use_screen(browser, PHONE)
    use_scheme(browser, scheme)
    browser.get(small + "#check=6")
    assert page_width(browser) == PHONE[0]
    screenshot(browser, f"report-phone-{scheme}", whole_page=True)
    browser.get(small + "#check=5&anomalies")
    fault = find(browser, ".anomaly.warned .fault")
    browser.execute_script("arguments[0].closest('.anomaly').scrollIntoView()", fault)
    wait_until(lambda: is_in_view(browser, fault))
