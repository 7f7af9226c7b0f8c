"""The figures and limits of past scans, as the HTML report's charts tell them."""

import html
import re
from pathlib import Path

import pytest

from support.command import write
from support.histories import orders, write_suite

HIGHEST, LIMIT = "918273645", "918273700"
MARKS = [HIGHEST, "918,273,645", LIMIT, "918,273,700"]


def trends(page):
    """For each check's name, what each of its scans says after its date."""
    found = {}
    for name, check in re.findall(r'<li class="check.*?<h3>(.*?)</h3>(.*?)</li>', page):
        titles = re.findall("<title>.*?UTC: (.*?)</title>", check.partition("<details>")[0])
        found[html.unescape(name)] = list(map(html.unescape, titles))
    return found


def scan(history, data, *arguments, **more):
    history.scan(data, "--report", "r.html", *arguments, **more)
    return Path("r.html").read_text()


def marks_in(text):
    return [mark for mark in MARKS if mark in text]


def test_each_rule_states_its_limits(history):
    write("paid.csv", "total\n2000.5\n")
    write_suite(
        "not_null: id",
        "not_null: {field: total, coverage: 87%}",
        "not_null: {field: email, max_failed_rows: 3}",
        "row_count: {min: 18, max_change: 12%}",
        "distinct_count: {field: id, max: 30}",
        "aggregate: {field: total, of: max, min: 0.5, exclusive_max: 200}",
        "aggregate: {field: total, of: missing_share, max: 25%, name: missing}",
        "required_values: {field: id, values: [1, 2]}",
        "reconcile: {of: sum, field: total, table: paid, tolerance: 10%}",
        "reconcile: {of: count, table: paid, tolerance: 19.5, name: counts}",
    )
    write("sluice.yaml", Path("sluice.yaml").read_text() + "  paid: {source: paid.csv, checks: [not_null: total]}\n")
    scan(history, orders(missing=[20]), "--table", "orders")
    page = scan(history, orders(rows=25), "--table", "orders")
    assert trends(page) == {
        "not_null(id)": ["0, passed (upper limit 0)"] * 2,
        "not_null(total)": ["1, passed (upper limit 2)", "0, passed (upper limit 3)"],
        "not_null(email)": ["0, passed (upper limit 3)"] * 2,
        "row_count": ["20, warned (lower limit 18)", "25, failed (limits 18 to 22)"],
        "distinct_count(id)": ["20, passed (upper limit 30)", "25, passed (upper limit 30)"],
        "aggregate(total)": ["190, passed (limits 0.5 to 200)", "250, failed (limits 0.5 to 200)"],
        "missing": ["0.05, passed (upper limit 0.25)", "0, passed (upper limit 0.25)"],
        "required_values(id)": ["2, passed (lower limit 2)"] * 2,
        "reconcile(total)": [
            "1,900, passed (limits 1,800.45 to 2,200.55)",
            "3,250, failed (limits 1,800.45 to 2,200.55)",
        ],
        "counts": ["20, passed (upper limit 20)", "25, failed (upper limit 20)"],
    }
    assert "coverage 87%: up to 3 may fail" in page
    assert "Lowest 20, highest 25." in re.search('aria-label="Rows in 2 scans.*?"', page)[0]
    assert trends(history.text("show", 2, "--format", "html")) == trends(page)


def test_freshness_and_a_scan_that_could_not_run(history):
    write_suite("freshness: {field: at, max_age: 2h}")
    scan(history, "at\n2027-01-01T05:00:00Z\n", "--now", "2027-01-01T06:00:00Z")
    scan(history, "other\n1\n")
    page = scan(history, "at\n2027-01-01T05:00:00Z\n", "--now", "2027-01-02T06:00:00Z")
    assert trends(page)["freshness(at)"] == [
        "1 Jan 2027 05:00, passed (lower limit 1 Jan 2027 04:00)",
        "could not run",
        "1 Jan 2027 05:00, failed (lower limit 2 Jan 2027 04:00)",
    ]


@pytest.mark.parametrize(
    "check, own, other",
    [
        (f"aggregate: {{field: total, of: max, max: {LIMIT}, name: c}}", "total", ""),
        ("reconcile: {of: sum, field: id, table: paid, to: amount, name: c}", "", "amount"),
    ],
    ids=["its own field", "another table's"],
)
def test_a_later_mask_hides_figures_and_limits_and_the_next_scan_erases_them(history, check, own, other):
    def write_masks(own, other):
        write_suite(check, "aggregate: {field: id, of: min, min: 1}", table=f"masked: [{own}]")
        paid = f"  paid: {{source: paid.csv, masked: [{other}], checks: [not_null: amount]}}\n"
        write("sluice.yaml", Path("sluice.yaml").read_text() + paid)

    data = f"id,total\n7,{HIGHEST}\n"
    write("paid.csv", f"amount\n{HIGHEST}\n")
    write_masks("", "")
    scan(history, data)
    assert marks_in(trends(scan(history, data))["c"][0])

    write_masks(own, other)
    for page in (history.text("show", 2, "--format", "html"), scan(history, data, "--dry-run")):
        assert marks_in(page) == []
        assert trends(page)["c"][0].startswith("<masked>, ")
        assert trends(page)["aggregate(id)"][0] == "7, passed (lower limit 1)"
    assert HIGHEST.encode() in history.contents()

    assert marks_in(scan(history, data)) == []
    assert marks_in(history.contents().decode(errors="replace")) == []


def test_a_limit_from_a_secret_is_not_stored(history):
    write_suite(
        "aggregate: {field: total, of: max, max: '${MOST}'}",
        "not_null: {field: total, max_failed_rows: '${FEW}'}",
        "distinct_count: {field: id, max: '${PLAIN}'}",
    )
    for _ in range(2):
        page = scan(history, orders(), "--var", "PLAIN=77", env={"MOST": LIMIT, "FEW": HIGHEST})
    assert trends(page) == {
        "aggregate(total)": ["200, passed", "200, passed (upper limit 918,273,700)"],
        "not_null(total)": ["0, passed", "0, passed (upper limit 918,273,645)"],
        "distinct_count(id)": ["20, passed (upper limit 77)"] * 2,
    }
    assert marks_in(history.contents().decode(errors="replace")) == []
