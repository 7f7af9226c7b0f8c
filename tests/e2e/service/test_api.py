"""The API's view of a history that the command made."""

import json
import random
import re
from collections import Counter
from pathlib import Path

from jsonschema import Draft202012Validator

from support.command import ROOT, sluice, write
from support.histories import TOTAL, orders, write_suite
from support.openapi import DESCRIPTION, METHODS
from support.service import Service

SHOP = """name: shop
keep_records: 1d
tables:
  users: {source: users.csv, checks: [unique: id]}
  orders: {source: orders.csv, masked: [email], checks: [not_null: total, row_count: {min: 10}]}
  later: {checks: [not_null: id]}
"""


def refusal(service, method, path, body=None):
    reply = service.request(method, path, body)
    return reply.status, reply.json["key"]


def gates(service):
    return [(table["name"], table["env"], table["gate"]) for table in service.get("tables")["items"]]


def test_every_route_is_described_and_every_description_is_a_route():
    sources = "".join(path.read_text() for path in (ROOT / "apps/server").rglob("*.cc"))
    routes = set(re.findall(r'"([A-Z]+)",\s+"(/api/[^"]+|/healthz|/metrics)"', sources))
    paths = DESCRIPTION["paths"]
    assert routes == {(method.upper(), path) for path in paths for method in METHODS if method in paths[path]}
    for schema in DESCRIPTION["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)

    write_suite()
    with Service() as service:
        assert service.get("openapi.json") == DESCRIPTION
        assert service.get("/healthz", token=None) == {"status": "ok"}
        for method, path in routes - {("GET", "/healthz")}:
            assert service.request(method, re.sub(r"\{\w+\}", "1", path), token=None).status == 401, path


def test_it_shows_every_scan_whoever_ran_it(history):
    write("sluice.yaml", SHOP.replace("  later: {checks: [not_null: id]}\n", ""))
    write("users.csv", "id\n1\n2\n")
    with Service("--history", history.location) as service:
        assert gates(service) == [("orders", None, "unscanned"), ("users", None, "unscanned")]
        history.scan(orders())
        by_command = history.scan(orders({3}), env={"SLUICE_USER": "nightly"}).json
        history.scan(orders(), "--env", "dev", "--table", "orders")
        write("sluice.yaml", SHOP)

        assert gates(service) == [
            ("orders", None, "closed"),
            ("users", None, "open"),
            ("orders", "dev", "open"),
            ("later", None, "unscanned"),
        ]
        closed, held, *_ = service.get("tables")["items"]
        assert [scan["gate"] for scan in closed["trend"]] == ["open", "closed"]
        assert (closed["open_anomalies"], closed["last_scan"]["rows"]) == (1, 20)
        assert (closed["last_scan"]["held_back"], held["last_scan"]["held_back"]) == (False, True)
        assert [table["name"] for table in service.get("tables?limit=1&offset=1")["items"]] == ["users"]

        total, count = service.get("tables/orders")["checks"]
        assert [point["failed_rows"] for point in total["trend"]] == [0, 1]
        assert [(point["observed"], point["lowest"]) for point in count["trend"]] == [(20, "10"), (20, "10")]
        assert service.get("tables/orders?env=dev")["last_scan"]["id"] == 3

        scans = service.get("scans")
        assert [(scan["id"], scan["status"], scan["success"]) for scan in scans["items"]] == [
            (3, "done", True),
            (2, "done", False),
            (1, "done", True),
        ]
        of_users = service.get("scans?table=users&limit=1&offset=1")
        assert ([scan["id"] for scan in of_users["items"]], of_users["total"]) == ([1], 2)
        shown = service.get("scans/2")["result"]
        assert (shown["tables"], shown["scan"]["user"]) == (by_command["tables"], "nightly")

        metrics = service.request("GET", "/metrics").text
        assert re.search(r'^sluice_table_gate_open\{table="orders",suite="[^"]+",env=""\} 0$', metrics, re.M)
        assert re.search(r'^sluice_table_rows\{table="orders",suite="[^"]+",env="dev"\} 20$', metrics, re.M)


def test_no_gate_looks_open_after_a_failure_or_because_of_a_sample():
    write_suite()
    write("sample.csv", orders())
    write("orders.csv", orders({1}))
    with Service() as service:
        assert (sluice("check").status, sluice("check", "sample.csv").status) == (1, 0)
        assert gates(service) == [("orders", None, "closed")]

        write("orders.csv", orders())
        assert service.scan()["success"]
        write_suite("not_nul: total")
        failed = service.scan()
        assert (failed["status"], failed["success"]) == ("failed", False)
        (table,) = service.get("tables")["items"]
        assert (table["gate"], table["failed_run"]) == ("error", failed["id"])

        write_suite()
        assert sluice("check").status == 0
        assert gates(service) == [("orders", None, "open")]
        Path("orders.csv").unlink()
        assert sluice("check").status == 2
        assert gates(service) == [("orders", None, "error")]


def test_no_gate_looks_open_after_a_failure_that_another_run_met():
    checks = "[exists_in: {field: id, table: users, to: id}]"
    write(
        "sluice.yaml",
        f"tables:\n  orders: {{source: a.csv, checks: {checks}}}\n  users: {{source: b.csv, checks: [unique: id]}}",
    )
    write("a.csv", "id\n1\n")
    write("b.csv", "id\n1\n")
    with Service() as service:
        assert sluice("check", "--scan-id", 50).status == 0
        write("a.csv", "id\n2\n")
        assert sluice("check", "--scan-id", 7).status == 1
        assert gates(service) == [("orders", None, "closed"), ("users", None, "open")]
        assert re.search(r'^sluice_table_held_back\{table="orders".* 0$', service.request("GET", "/metrics").text, re.M)

        write("a.csv", "id\n1\n")
        write("b.csv", "id\n1\n2,3\n")
        assert not service.scan("orders")["success"]
        assert gates(service) == [("users", None, "closed"), ("orders", None, "open")]
        assert re.search(r'^sluice_table_held_back\{table="orders".* 1$', service.request("GET", "/metrics").text, re.M)
        shown = {check["name"]: check["status"] for check in service.get("tables/users")["checks"]}
        assert shown == {"well_formed": "failed", "unique(id)": "passed"}
        page = service.request("GET", "/tables/users").text
        assert "well_formed" in page and "Not in the suite now" not in page


def test_no_user_is_given_the_page_of_another():
    write_suite()
    viewer = sluice("token", "add", "analysts", "--role", "viewer").out.split()[0]
    with Service() as service:
        for _ in range(3):
            assert "Run scan" in service.request("GET", "/").text
            page = service.request("GET", "/", token=viewer).text
            assert "analysts" in page and "Run scan" not in page


def test_a_table_that_only_a_run_names_has_one_gate():
    write("sluice.yaml", "{source: a.csv, checks: [unique: id]}")
    write("a.csv", "id\n1\n")
    with Service() as service:
        assert service.scan()["success"]
        write("a.csv", "id\n1\n1\n")
        assert sluice("check", "--table", "a").status == 1
        assert gates(service) == [("a", None, "closed")]
        assert service.get("tables/a")["checks"][0]["id"] == service.get("checks")["items"][0]["id"]


def test_a_waiver_never_passes_to_another_check():
    write("orders.csv", "id\n1\n5\n")
    write_suite("between: {field: id, min: 2}")
    with Service() as service:
        assert not service.scan()["success"]
        service.request("POST", "waivers", {"check": "between(id)", "until": "1d", "reason": "known"})
        (check,) = service.get("checks")["items"]
        assert service.request("PUT", f"checks/{check['id']}", {**check, "description": "Known."}).status == 200
        assert service.scan()["success"]

        assert service.request("DELETE", f"checks/{check['id']}").status == 204
        assert (
            service.request("POST", "checks", {"table": "orders", "rule": "between", "field": "id", "max": 1}).status
            == 201
        )
        assert not service.scan()["success"]
        assert [waiver["state"] for waiver in service.get("waivers?state=all")["items"]] == ["revoked"]


def test_triage_and_waivers(history):
    write_suite(top="keep_records: 1d", table="masked: [email]")
    history.scan(orders({3, 4}))
    with Service("--history", history.location, env={"SLUICE_USER": "steward"}) as service:
        assert service.get("anomalies?status=open") == history.json("anomalies", "--status", "open")
        (record,) = service.get("anomalies/1/source-records")["items"]
        assert (record["highlight"], record["values"]["email"]) == (["total"], "<masked>")

        changed = service.request("PATCH", "anomalies/1", {"status": "acknowledged", "comment": "one\ntwo"}).json
        assert changed == history.json("anomalies", 1)
        assert (changed["timeline"][-1]["user"], changed["timeline"][-1]["comment"]) == ("steward", "one\ntwo")
        assert refusal(service, "PATCH", "anomalies", {"ids": [1, 2, 9], "status": "invalid"}) == (404, "ids")
        assert history.statuses() == ["acknowledged", "active"]
        assert service.request("PATCH", "anomalies", {"ids": [1, 2], "status": "invalid"}).json["total"] == 2
        assert service.get("anomalies?status=open")["total"] == 0
        service.request("PATCH", "anomalies", {"ids": [1, 2], "undo": True})
        assert history.statuses() == ["acknowledged", "active"]

        waiver = {"check": TOTAL, "until": "2d", "reason": "a known gap"}
        for key, value in [("check", "x"), ("until", "soon"), ("reason", " "), ("up_to", "many")]:
            assert refusal(service, "POST", "waivers", {**waiver, key: value}) == (400, key)
        granted = service.request("POST", "waivers", {**waiver, "table": "orders", "up_to": 3})
        assert (granted.status, granted.json["by"]) == (201, "steward")
        assert service.get("waivers") == history.json("waive", "--list")
        assert history.scan(orders({3, 4, 5})).status == 0
        assert service.request("DELETE", "waivers/1").json["state"] == "revoked"
        assert refusal(service, "DELETE", "waivers/1") == (409, "id")
        assert (service.get("waivers")["total"], service.get("waivers?state=all")["total"]) == (0, 1)
        assert history.scan(orders({3})).status == 1


def test_a_waiver_reaches_no_other_suite_and_probes_no_masked_figure():
    write("orders.csv", orders({3}))
    write_suite("aggregate: {field: total, of: max, max: 5, name: top}", table="masked: [total]")
    write("other.yaml", "{source: orders.csv, checks: [not_null: total]}")
    assert sluice("check").status == sluice("check", "--suite", "other.yaml").status == 1
    assert sluice("waive", TOTAL, "--suite", "other.yaml", "--until", "1d", "--reason", "theirs").status == 0
    waiver = {"until": "2d", "reason": "mine"}
    with Service() as service:
        assert refusal(service, "POST", "waivers", {**waiver, "check": TOTAL}) == (400, "check")
        assert refusal(service, "DELETE", "waivers/1") == (403, None)
        assert refusal(service, "POST", "waivers", {**waiver, "check": "top", "up_to": 150}) == (403, "up_to")


def test_a_mask_hides_what_was_shown_at_once():
    write("orders.csv", orders({3}))
    write_suite(top="keep_records: 1d")
    assert sluice("check").status == 1
    paths = ("anomalies/1", "anomalies/1/source-records", "scans/1", "/anomalies/1", "/scans/1")
    with Service() as service:

        def shows_email():
            return {"buyer3@" in service.request("GET", path).text for path in paths}

        assert shows_email() == {True}
        write_suite(top="keep_records: 1d", table="masked: [email]")
        assert shows_email() == {False}
        for unreadable in ("", "tables: ["):
            write("sluice.yaml", unreadable)
            assert shows_email() == {False}
        Path("sluice.yaml").unlink()
        assert shows_email() == {False}


def test_bad_input_names_its_key():
    write("orders.csv", orders({3}))
    write_suite()
    assert sluice("check").status == 1
    with Service() as service:
        for path, expected in {
            "anomalies?staus=open": (400, "staus"),
            "anomalies?status=opne": (400, "status"),
            "anomalies?status=open&status=all": (400, "status"),
            "anomalies?type=row": (400, "type"),
            "anomalies?table=order": (404, "table"),
            "anomalies?suite=shop": (404, "suite"),
            "anomalies?env=dev": (404, "env"),
            "anomalies?limit=1001": (400, "limit"),
            "anomalies?offset=-1": (400, "offset"),
            "anomalies/2": (404, "id"),
            "anomalies/one": (404, "id"),
            "scans/99999999999999999999": (404, "id"),
            "scans?env=dev": (400, "env"),
            "tables/order": (404, "table"),
            "waivers?state=any": (400, "state"),
        }.items():
            assert refusal(service, "GET", path) == expected, path
        for body, key in [
            ({"status": "done"}, "status"),
            ({"state": "invalid"}, "state"),
            ({"assignee": ["a"]}, "assignee"),
            ({"assignee": "a" * 201}, "assignee"),
            ({"comment": "a\0b"}, "comment"),
            ({"undo": True, "comment": "a"}, "undo"),
            (b'{"comment": "a", "comment": "b"}', "comment"),
            ({}, None),
            (b"[" * 5000, None),
            (b'{"comment": "\xff"}', None),
        ]:
            assert refusal(service, "PATCH", "anomalies/1", body) == (400, key), body
        assert refusal(service, "POST", "scans?table=orders") == (400, "table")
        assert len(service.get("anomalies/1")["timeline"]) == 1


def test_each_filter_finds_what_a_plain_search_of_the_whole_list_does(history):
    dice = random.Random(14)
    checks = "[not_null: a, not_null: b, unique: c, not_null: {field: c, name: Schlüssel}]"
    write(
        "sluice.yaml",
        "tables:\n" + "".join(f"  {t}: {{source: {t}.csv, checks: {checks}}}\n" for t in ("north", "south")),
    )
    with Service("--history", history.location) as service:
        for _ in range(6):
            for table in ("north", "south"):
                odds = [dice.choice([0, 0.4]) for _ in "abc"]
                rows = [[n, *("" if dice.random() < p else n % 11 for p in odds)] for n in range(dice.choice([10, 14]))]
                write(f"{table}.csv", "n,a,b,c\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
            history.run("check")
            known = [each["id"] for each in service.get("anomalies?limit=1000")["items"]]
            for change in (
                {"status": dice.choice(["acknowledged", "invalid"])},
                {"assignee": dice.choice(["Finance", "ops", ""])},
            ):
                assert service.request("PATCH", "anomalies", {"ids": dice.sample(known, 4), **change}).status == 200

        whole = service.get("anomalies?limit=1000")["items"]
        assert whole == sorted(whole, key=lambda each: (-each["last_scan"], each["id"]))
        assert len(Counter(each["status"] for each in whole)) == 4

        def names(each):
            return [failed["check"] for failed in each["failed_checks"]]

        filters = {
            "status=open": lambda each: each["status"] in ("active", "acknowledged"),
            "table=south": lambda each: each["table"] == "south",
            "type=shape": lambda each: each["type"] == "shape",
            "check=not_null(b)": lambda each: "not_null(b)" in names(each),
            "assignee=-": lambda each: each["assignee"] is None,
            "q=SCHL%C3%9CSSEL+nor": lambda each: "Schlüssel" in names(each) and each["table"] == "north",
            "q=is+not+unique": lambda each: "unique(c)" in names(each),
            "q=finance": lambda each: each["assignee"] == "Finance",
            "q=%233": lambda each: each["id"] == 3,
        }
        for first, is_first in filters.items():
            assert any(map(is_first, whole)), first
            for second, is_second in filters.items():
                if first[0] == second[0] == "q" and first != second:
                    continue
                expected = [each for each in whole if is_first(each) and is_second(each)]
                page = service.get(f"anomalies?{'&'.join({first, second})}&limit=3&offset=1")
                assert page == {"items": expected[1:4], "total": len(expected)}, (first, second)

        by_command = history.json(
            "anomalies", "--type", "record", "--assignee", "", "--check", "not_null(a)", "--search", "SOUTH"
        )
        assert by_command["total"] > 0
        assert by_command == service.get("anomalies?type=record&assignee=-&check=not_null(a)&q=SOUTH")


def test_a_label_stays_text_and_a_history_that_is_replaced_is_followed():
    name = 'a"b\\c\nd/e'
    write("orders.csv", orders())
    write("sluice.yaml", json.dumps({"tables": {name: {"source": "orders.csv", "checks": [{"unique": "id"}]}}}))
    assert sluice("check").status == 0
    with Service() as service:
        assert 'sluice_table_gate_open{table="a\\"b\\\\c\\nd/e",' in service.request("GET", "/metrics").text
        assert service.get("tables/a%22b%5Cc%0Ad%2Fe")["gate"] == "open"
        Path(".sluice/history.db").unlink()
        write("orders.csv", "id\n1\n1\n")
        assert sluice("check").status == 1
        assert gates(service) == [(name, None, "closed")]
