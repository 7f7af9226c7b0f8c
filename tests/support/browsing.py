"""Sets up the `browser` of tests/browser as a user's might be, and looks at what it shows."""

import base64
import os
from pathlib import Path

DESKTOP = (1280, 900)
PHONE = (360, 740)


def use_scheme(browser, scheme):
    """`light` or `dark`."""
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def use_screen(browser, size):
    """DESKTOP or PHONE."""
    metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": size == PHONE}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def use_scripts(browser, enabled):
    """The page's own. A test's scripts run either way."""
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not enabled})


def reset(browser):
    browser.get("about:blank")
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    use_scheme(browser, "light")
    use_screen(browser, DESKTOP)
    use_scripts(browser, True)
    console_errors(browser)


def console_errors(browser):
    """Since the last call: uncaught errors, failed requests, and whatever the content policy refused."""
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


def texts(browser, selector):
    """Of the elements that are displayed."""
    return [element.text for element in browser.find_elements("css selector", selector) if element.is_displayed()]


def page_width(browser):
    """More than the screen's if the page scrolls sideways."""
    return browser.execute_script("return document.documentElement.scrollWidth")


def screenshot(browser, name, whole_page=False):
    """Saves NAME.png in the folder that SLUICE_SCREENSHOTS names, and does nothing without one."""
    folder = os.environ.get("SLUICE_SCREENSHOTS")
    if not folder:
        return
    options = {}
    if whole_page:
        size = browser.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
        options = {"captureBeyondViewport": True, "clip": {**size, "height": min(size["height"], 4000), "scale": 1}}
    image = browser.execute_cdp_cmd("Page.captureScreenshot", options)["data"]
    Path(folder).mkdir(parents=True, exist_ok=True)
    (Path(folder) / f"{name}.png").write_bytes(base64.b64decode(image))
