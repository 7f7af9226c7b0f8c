"""The guards hold with the headers and cookies that a real browser sends."""

from selenium.webdriver.common.by import By

from support.histories import write_suite
from support.service import TOKEN, Service
from support.waiting import wait_until


def test_signing_in_and_out_with_two_services_on_one_host(browser):
    write_suite()
    with Service() as first, Service() as second:
        browser.get(f"{first.url}/waivers")
        browser.find_element(By.NAME, "token").send_keys(TOKEN + "\n")
        wait_until(lambda: browser.current_url == f"{first.url}/waivers")
        assert browser.execute_script("return document.cookie") == ""

        browser.get(f"{second.url}/scans?token={TOKEN}")
        assert browser.current_url == f"{second.url}/scans"
        browser.find_element(By.CSS_SELECTOR, "form[action='/sign-out'] button").click()
        wait_until(lambda: browser.current_url == f"{second.url}/sign-in")

        for service, place in [(first, "/scans"), (second, "/sign-in?next=%2Fscans")]:
            browser.get(f"{service.url}/scans")
            assert browser.current_url == service.url + place


def test_a_form_on_another_site_cannot_sign_in(browser):
    write_suite()
    with Service() as service:
        form = f"<form method=post action={service.url}/sign-in><input name=token value={TOKEN}><button>Go</button>"
        browser.get(f"data:text/html,{form}")
        browser.find_element(By.TAG_NAME, "button").click()
        wait_until(lambda: "another site sent this request" in browser.page_source)
        assert browser.get_cookies() == []
