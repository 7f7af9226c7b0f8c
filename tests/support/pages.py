"""A small history for the service's pages to show, and a user's moves on them."""

from contextlib import contextmanager

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from support.command import sluice, write
from support.histories import in_days, orders
from support.service import TOKEN

SUITE = """keep_records: 30d
tables:
  orders:
    source: orders.csv
    masked: [email]
    checks: [not_null: total, unique: id, row_count: {min: 10}]
  users:
    source: users.csv
    checks: [not_null: {field: name, on_fail: warn}]
"""


def write_history():
    """Scan 1 passes. Scan 2 finds anomalies 1 to 3 in `orders`, and 4, which only warns, in `users`."""
    write("sluice.yaml", SUITE)
    for days, missing, name in [(-3, [], "b"), (0, [3, 5, 8], "")]:
        write("orders.csv", orders(missing))
        write("users.csv", f"id,name\n1,a\n2,{name}\n")
        assert sluice("check", "--now", in_days(days)).status == (1 if missing else 0)


def viewers_token():
    return sluice("token", "add", "analysts", "--role", "viewer").out.strip()


def visit(browser, service, path, token=TOKEN):
    """Signs in by a link to the page."""
    browser.get(f"{service.url}{path}{'&' if '?' in path else '?'}token={token}")


def find(browser, selector):
    return browser.find_element("css selector", selector)


def control(browser, text):
    """The one link or button on show that has this text. An open dialog hides the rest."""
    scope = next(iter(browser.find_elements("css selector", "dialog[open]")), browser)
    found = scope.find_elements("xpath", f".//*[self::a or self::button][normalize-space() = '{text}']")
    (shown,) = [element for element in found if element.is_displayed()]
    return shown


def wait_for(browser, condition):
    """Until a page has loaded of which this JavaScript is true. One that is being left may refuse to be asked."""
    waiting = WebDriverWait(browser, 60, poll_frequency=0.01, ignored_exceptions=[WebDriverException])
    waiting.until(lambda _: browser.execute_script(f"return document.readyState === 'complete' && ({condition})"))


def wait_for_words(browser, selector, words):
    wait_for(browser, f"document.querySelector('{selector}')?.textContent.includes('{words}')")


@contextmanager
def new_page(browser):
    """Waits until what is done inside has loaded a page, or the same one again."""
    browser.execute_script("window.isOld = true")
    yield
    wait_for(browser, "!window.isOld")


def follow(browser, text):
    with new_page(browser):
        control(browser, text).click()


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def tab_to(browser, name):
    """Presses Tab until the control with this accessible name has the focus, which must then show."""
    for _ in range(40):
        press(browser, Keys.TAB)
        focused = browser.switch_to.active_element
        if focused.accessible_name.strip() == name:
            assert focused.value_of_css_property("outline-style") != "none"
            return
    raise AssertionError(f"Tab does not reach {name}")
