"""The calendar of a table's batches."""

from support.browsing import PHONE, console_errors, page_width, screenshot, texts, use_screen
from support.command import sluice, write
from support.pages import find, visit
from support.service import Service


def test_the_calendar_fits_a_phone_and_has_each_batch_under_its_weekday(browser):
    write("sales.csv", "day,total\n2026-10-20,\n2026-11-01,5\n,5\n")
    write("sluice.yaml", "source: sales.csv\nbatch: {column: day, every: day}\nchecks: [not_null: total]")
    assert sluice("check", "--now", "2026-11-03").status == 1

    with Service() as service:
        use_screen(browser, PHONE)
        visit(browser, service, "/tables/sales")
        screenshot(browser, "calendar", whole_page=True)
        assert page_width(browser) <= PHONE[0]
        assert texts(browser, ".month caption") == ["October 2026", "November 2026"]
        tuesday = find(browser, ".month td:nth-child(2) .bad")
        assert (tuesday.text, tuesday.get_attribute("href")) == ("20", f"{service.url}/scans/1")
        assert texts(browser, ".month td:nth-child(7) .good") == ["1"]
        assert find(browser, ".batch-links a").text.startswith("undated")
        assert console_errors(browser) == []
