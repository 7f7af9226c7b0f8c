"""What the pages say of tables, checks and scans. tests/browser has what users do on them."""

import html
import json
import re

from support.command import sluice, write
from support.histories import orders, write_suite
from support.scanning import being_read, submit, write_two_tables
from support.service import Service

SUITE = """tables:
  good: {source: good.csv, checks: [not_null: total]}
  bad: {source: bad.csv, checks: [not_null: total]}
"""


def page(service, path, status=200):
    reply = service.request("GET", path)
    assert reply.status == status, reply
    return reply.text


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def rows(markup, after="<main"):
    """The heading of each row of the first list that follows, less its small print, with the row's badge."""
    body = markup.partition(after)[2].partition("<tbody>")[2].partition("</tbody>")[0]
    found = re.findall(r'<th scope="row".*?>(.*?)(?:<small|</th>).*?class="badge \w+">(.*?)<', body)
    return [(words(heading), badge) for heading, badge in found]


def link(markup, text):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>{re.escape(text)}<', markup)[1])


def test_the_overview_shows_no_table_as_open_unless_its_last_run_was():
    write("good.csv", orders())
    write("bad.csv", orders(missing=[3]))
    write("sluice.yaml", SUITE + "  absent: {source: absent.csv, checks: [not_null: total]}\n")
    with Service() as service:
        assert {badge for _, badge in rows(page(service, "/"))} == {"Never scanned"}
        assert "No schedule here Scans started here do not publish" in words(page(service, "/"))

        sluice("check")
        sluice("check", "--table", "good", "--env", "dev")
        overview = page(service, "/")
        assert rows(overview) == [
            ("absent", "Error"),
            ("bad", "Gate closed"),
            ("good", "Held back"),
            ("good env dev", "Gate open"),
        ]
        assert "Failing 2 of 4 tables Gate open 1 1 held back Open anomalies 1" in words(overview)
        assert "absent.csv" in words(page(service, "/tables/absent").partition("could not read it")[2][:300])
        assert "Run scan" not in page(service, "/tables/good?suite=sluice.yaml&env=dev")

        sluice("check", "--table", "good")
        assert ("good", "Gate open") in rows(page(service, "/"))
        for broken, fault in [("  [", "sluice.yaml"), ("  more: {source: bad.csv, checks: [not_nul: id]}", "not_nul")]:
            write("sluice.yaml", SUITE + broken)
            assert fault in words(page(service, "/").partition('id="suite-error"')[2][:600])
        assert service.scan()["status"] == "failed"
        assert ("good", "Run failed") in rows(page(service, "/"))
        assert rows(page(service, "/scans"))[0] == ("Scan #4", "Run failed")
        assert "The last run failed" in page(service, "/tables/good")


def test_a_table_joins_the_checks_of_its_suite_with_their_last_results():
    write("orders.csv", orders(missing=[3]))
    write_suite("unique: id", "not_null: total", "not_null: note", "row_count: {min: 5}")
    sluice("check")
    write_suite("unique: id", "not_null: total", "not_null: email", "row_count: {min: 5}")
    with Service() as service:
        table = page(service, "/tables/orders")
        assert rows(table) == [
            ("not_null(total)", "Failed"),
            ("not_null(email)", "Not run yet"),
            ("unique(id)", "Passed"),
            ("row_count", "Passed"),
            ("not_null(note) Not in the suite now", "Passed"),
        ]
        assert "No results yet" in page(service, link(table, "not_null(email)"))
        assert "lower limit 5 " in words(page(service, link(table, "row_count")))
        anomaly = page(service, "/anomalies/1")
        assert "did not keep them, or they have expired" in anomaly and "No scan will resolve" not in anomaly
        assert service.get("anomalies/1")["description"] in words(page(service, link(table, "Open anomalies")))

        write_suite("row_count: {min: 50}")
        sluice("check")
        assert "has been removed or changed" in page(service, link(table, "not_null(note)"), 404)
        anomaly = words(page(service, "/anomalies/1"))
        assert "No scan will resolve" in anomaly and "Not in the suite now Failed Closed the gate in scan #1" in anomaly
        assert "no row is at fault" in page(service, "/anomalies/2")

        write("orders.csv", orders() + "1,2,3,4,5,6\n")
        sluice("check")
        [malformed] = service.get("anomalies?check=well_formed")["items"]
        assert "No scan will resolve" not in page(service, f"/anomalies/{malformed['id']}")


def test_a_report_of_a_suite_that_names_no_table_links_to_its_checks_and_can_be_saved():
    write("orders.csv", orders(missing=[3]))
    write("sluice.yaml", "source: orders.csv\nchecks: [not_null: total]\n")
    sluice("check")
    with Service() as service:
        assert "Not in the suite now" not in page(service, "/anomalies/1")
        report = page(service, "/scans/1")
        check = html.unescape(re.search(r'href="(/tables/orders/checks/[^"]*)"', report)[1])
        assert "<h1>not_null(total)</h1>" in page(service, check)

        saved = service.request("GET", link(report, "Download JSON"))
        assert saved.headers["Content-Disposition"] == 'attachment; filename="scan-1-report.json"'
        assert json.loads(saved.text) == sluice("show", "--format", "json").json
        assert page(service, link(report, "Download HTML")) == sluice("show", "--format", "html").out
        page(service, "/scans/1/report.exe", 404)


def test_a_scan_is_dated_by_the_time_that_stood_for_its_present():
    write("orders.csv", orders())
    write_suite()
    sluice("check", "--now", "2020-03-01T09:30:00Z")
    with Service() as service:
        assert re.search(r"[\d,]+ days ago 1 Mar 2020 09:30 UTC", words(page(service, "/scans")))


def test_a_scan_that_was_cut_short_says_so():
    write_two_tables()
    with Service("--publish") as service:
        assert "Scans started here publish" in words(page(service, "/"))
        scan = submit(service, "slow")
        with being_read():
            assert f"Scan #{scan} is running" in page(service, "/")
            service.process.kill()
            service.process.wait()
    with Service() as service:
        assert "cut short" in page(service, f"/scans/{scan}")
        assert rows(page(service, "/"))[0] == ("slow", "Run failed")
        assert rows(page(service, "/tables/slow"), after='id="past-scans"') == [(f"Scan #{scan}", "Run failed")]


def test_assets_are_cached_by_their_digest_and_templates_are_not_served():
    write_suite()
    with Service() as service:
        named = service.request("GET", re.search(r'href="(/assets/app\.css[^"]*)"', page(service, "/"))[1])
        assert "immutable" in named.headers["Cache-Control"]
        stale = service.request("GET", "/assets/app.css?v=older")
        assert (stale.text, stale.headers["Cache-Control"]) == (named.text, "no-cache")
        assert service.request("GET", "/assets/app.css", headers={"If-None-Match": named.headers["ETag"]}).status == 304
        page(service, "/assets/layout.html", 404)
