"""The service, with tables that have batches and monitors."""

import os
import re
from pathlib import Path

from support.command import sluice, write
from support.receivers import start_hook
from support.scanning import being_read, serve, submit

DAILY = """source: landing/${DAY}/orders.csv
batch: DAY
publish: lake/${DAY}.csv
checks:
  - not_null: total
"""
GOOD = "id,total\n1,5\n2,6\n"
BAD = "id,total\n1,\n2,6\n"


def land(*days, first=1):
    for day, rows in enumerate(days, first):
        write(f"landing/2026-11-{day:02}/orders.csv", rows)


def run(service, **request):
    reply = service.request("POST", "scans", request)
    assert reply.status == 202, reply
    return service.wait_for(reply.json["id"])


def verdicts(scan):
    return [(part["batch"], part["success"]) for part in scan["request"]["scans"]]


def only_table(service):
    (table,) = service.get("tables")["items"]
    return table


def page(service, path):
    reply = service.request("GET", path)
    assert reply.status == 200, reply
    return reply.text


def test_a_failing_batch_keeps_the_gate_closed_until_it_is_waived():
    land(GOOD, BAD, GOOD)
    with start_hook() as hook:
        write("sluice.yaml", f"name: shop\nnotify: [webhook: '{hook.url}', slack: '{hook.url}']\n{DAILY}")
        with serve("--publish") as service:
            scan = run(service)
            assert (scan["status"], scan["success"], scan["result"]["success"]) == ("done", False, True)
            assert verdicts(scan) == [("2026-11-01", True), ("2026-11-02", False), ("2026-11-03", True)]
            assert "3 scans, of which 1 closed the gate" in page(service, "/scans/1")
            (told,) = [alert for alert in hook.accepted if "scan" in alert]
            assert told["scan"]["batch"] == "2026-11-02"
            assert "Gate closed: shop, batch 2026-11-02" in str(hook.accepted)

            table = only_table(service)
            assert (table["gate"], table["failing_batches"], table["last_scan"]["gate"]) == ("closed", 1, "open")
            assert "The batch 2026-11-02 is failing" in page(service, "/")
            batches = service.get("tables/orders/batches")["items"]
            assert [(each["state"], each["scan"]) for each in batches] == [
                ("published", 3),
                ("failed", 2),
                ("published", 1),
            ]
            days = re.findall(
                r'class="day has-batch (\w+)" href="/scans/(\d)"[^>]*>(\d)<', page(service, "/tables/orders")
            )
            assert days == [("good", "1", "1"), ("bad", "2", "2"), ("good", "3", "3")]

            (anomaly,) = service.get("anomalies")["items"]
            assert anomaly["batch"] == "2026-11-02"
            assert 'name="batch" value="2026-11-02"' in page(service, f"/anomalies/{anomaly['id']}")
            waiver = {"check": "not_null(total)", "until": "1d", "reason": "known", "batch": "2026-11-02"}
            assert service.request("POST", "waivers", waiver).json["batch"] == "2026-11-02"
            assert verdicts(run(service)) == [("2026-11-02", True)]
            assert only_table(service)["gate"] == "open"

            nothing = run(service)
            assert (nothing["status"], nothing["success"], nothing["result"]["scans"]) == ("done", True, [])
            assert "no batch to check" in page(service, f"/scans/{nothing['id']}")
            assert "Nothing new" in page(service, "/scans")


def test_a_request_chooses_its_batches_and_tells_of_their_errors():
    land(GOOD, GOOD, BAD)
    write("sluice.yaml", DAILY)
    write("lake/2026-11-02.csv", GOOD)
    with serve("--publish") as service:
        for request, key in [({"batch": "b..a"}, "batch"), ({"batch": "a", "all_batches": True}, "all_batches")]:
            reply = service.request("POST", "scans", request)
            assert (reply.status, reply.json["key"]) == (400, key)

        scan = run(service)
        assert (scan["status"], scan["success"], scan["result"]["success"]) == ("failed", False, True)
        assert scan["error"].startswith("batch 2026-11-02: ")
        assert only_table(service)["gate"] == "error"
        named = run(service, batch="2026-11-02")
        assert (verdicts(named), named["request"]["batch"]) == ([("2026-11-02", True)], "2026-11-02")
        assert only_table(service)["gate"] == "closed"
        assert sluice("skip", "--batch", "2026-11-03", "--reason", "lost").status == 0
        assert only_table(service)["gate"] == "open"

        assert "there is no batch" in run(service, batch="2026-12-01")["error"]
        assert only_table(service)["gate"] == "error"
        assert verdicts(run(service)) == []
        assert only_table(service)["gate"] == "open"
        assert len(verdicts(run(service, all_batches=True))) == 2


def test_a_run_is_cancelled_between_its_batches():
    land(GOOD, GOOD, GOOD)
    write("known/2026-11-01.csv", GOOD)
    os.mkfifo("known/2026-11-02.csv")
    write("known/2026-11-03.csv", "id,since\n")
    write(
        "sluice.yaml",
        """tables:
  known: {source: "known/${DAY}.csv"}
  orders:
    source: landing/${DAY}/orders.csv
    batch: DAY
    publish: lake/${DAY}.csv
    checks: [exists_in: {field: id, table: known}]
""",
    )
    with serve("--publish") as service:
        assert [column["name"] for column in service.get("tables/known/columns")["items"]] == ["id", "since"]

        number = submit(service, "orders")
        with being_read("known/2026-11-02.csv"):
            assert service.request("DELETE", f"scans/{number}").status == 200
            scan = service.wait_for(number)
    assert (scan["status"], scan["success"], verdicts(scan)) == ("cancelled", None, [("2026-11-01", True)])
    assert [path.name for path in Path("lake").glob("2026*")] == ["2026-11-01.csv"]


def test_the_editor_works_on_the_last_batch():
    land(GOOD, "id,total,note\n1,,late\n")
    write("sluice.yaml", "expect_every: 1d\n" + DAILY)
    with serve() as service:
        assert [column["name"] for column in service.get("tables/orders/columns")["items"]] == ["id", "total", "note"]
        tried = service.request("POST", "checks/validate", {"rule": "not_null", "field": "total"}).json["result"]
        assert (tried["scan"]["batch"], tried["success"]) == ("2026-11-02", False)
        assert [check["name"] for check in tried["tables"][0]["checks"]] == ["not_null(total)"]

        added = service.request("POST", "checks", {"rule": "monitor", "of": "row_count"})
        assert added.json["display_name"] == "monitor(row_count)", added
        *_, key = listed = service.get("checks")["items"]
        assert [check["rule"] for check in listed] == ["not_null", "monitor", "expect_every"]
        assert service.request("DELETE", f"checks/{key['id']}").status == 403

        assert sluice("check", "--now", "2026-11-05T12:00:00Z").status == 1
        assert {check["id"] for check in service.get("tables/orders")["checks"]} == {check["id"] for check in listed}
        assert "absent" in {batch["state"] for batch in service.get("tables/orders/batches")["items"]}


def test_a_monitor_is_charted_in_its_band_and_gives_no_masked_group_away():
    rows = [f"2025-{month:02}-01,acme-secret,{5 if month == 12 else 50 + month % 2}" for month in range(1, 13)]
    write("sales.csv", "\n".join(["day,partner,total", *rows]))
    suite = """source: sales.csv
batch: {column: day, every: month}
checks: [monitor: {of: [sum, row_count], field: total, group_by: partner}]
"""
    write("sluice.yaml", suite)
    assert sluice("check").status == 0
    with serve() as service:
        (check,) = service.get("tables/sales")["checks"]
        path = f"tables/sales/checks/{check['id']}"
        total, count = service.get(f"{path}/figures")["items"]
        assert (total["figure"], total["group"], count["trend"][0]["status"]) == (
            "the sum of total",
            ["acme-secret"],
            "learning",
        )
        last = total["trend"][-1]
        assert (last["batch"], last["observed"], last["status"]) == ("2025-12", 5, "warned")
        assert 5 < last["lowest"] <= 50 <= last["highest"]
        assert page(service, f"/{path}").count('class="band" d="M') == 2
        assert re.search(r'href="/scans/12"[^>]*>2025-12<', page(service, "/tables/sales"))
        assert [column["name"] for column in service.get("tables/sales/columns")["items"]] == [
            "day",
            "partner",
            "total",
        ]

        write("sluice.yaml", "masked: [partner]\n" + suite)
        assert "acme-secret" not in page(service, f"{path}/figures") + page(service, f"/{path}")
        assert sluice("check", "--batch", "2025-12").status == 0
        assert [figure["group"] for figure in service.get(f"{path}/figures")["items"]] == [["<masked>"]] * 2
