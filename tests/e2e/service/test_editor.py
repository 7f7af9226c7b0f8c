"""The API of rules and checks: what it saves in the suite's file, and what it never overwrites."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.command import sluice, write
from support.histories import orders
from support.service import Service

SUITE = """\
# The shop.
tables:
  orders:
    source: orders.csv
    publish: out/orders.csv
    quarantine: out/held.csv
    checks:
      - not_null: total  # finance
      - between:
          field: total
          min: 1.10  # agreed in May
          max: 12345678901234567890123
      - accepted_values: {field: note, values: [007, "7", true, shelf-1, ~]}
        on_fail: warn
      - exists_in: {field: id, table: users}

  users:
    source: users.csv
"""
UNIQUE = {"table": "orders", "rule": "unique", "fields": "id"}


@pytest.fixture(autouse=True)
def shop():
    write("sluice.yaml", SUITE)
    write("orders.csv", orders({3}))
    write("users.csv", "id\n1\n")


@pytest.fixture
def service(shop):
    with Service(env={"SLUICE_USER": "ana"}) as running:
        yield running


def suite():
    return Path("sluice.yaml").read_text()


def checks(service, **more):
    return service.get("checks", **more)["items"]


def put(service, check, **more):
    return service.request("PUT", f"checks/{check['id']}", check, **more)


def refusal(reply):
    return reply.status, reply.json["key"]


def test_the_rules_are_those_of_the_catalogue(service):
    rules = {rule["name"]: rule for rule in service.get("rules")["items"]}
    assert all(f"\n{name} " in "\n" + sluice("rules").out.replace("\n  ", "\n") for name in rules) and len(rules) > 20
    assert [rules[name]["record_anomalies"] for name in ("between", "unique", "row_count")] == [True, False, False]
    of = next(each for each in rules["aggregate"]["parameters"] if each["name"] == "of")
    assert "median" in of["choices"] and of["other_choices"].startswith("p")
    other = rules["exists_in"]["parameters"][1]
    assert (other["name"], other["suite_key"], other["type"], other["required"]) == (
        "other_table",
        "table",
        "table",
        True,
    )
    own_keys = {"id", "table", "rule", "version", "display_name", "yaml", "read_only"}
    for rule in rules.values():
        names = {parameter["name"] for parameter in rule["parameters"]}
        assert not names & own_keys and ("anomaly_message_field" in names) == rule["record_anomalies"]
    assert [column["name"] for column in service.get("tables/orders/columns")["items"]] == [
        "id",
        "total",
        "email",
        "note",
    ]


def test_what_get_gives_put_takes_back_unchanged(service):
    listed = checks(service)
    assert [check["display_name"] for check in listed] == [
        check["name"] for check in sluice("check", "--dry-run", "--table", "orders", "--format", "json").checks
    ]
    assert listed[2]["values"] == ["007", "7", True, "shelf-1", "~"]
    assert (listed[3]["table"], listed[3]["other_table"]) == ("orders", "users")
    assert service.get("checks?table=orders&limit=1&offset=1")["items"] == [listed[1]]
    assert service.get("checks?table=users") == {"items": [], "total": 0}
    service.scan("orders")
    assert [check["id"] for check in service.get("tables/orders")["checks"]] == [check["id"] for check in listed]
    before = os.stat("sluice.yaml").st_ino
    for check in listed:
        text = service.request("GET", f"checks/{check['id']}").text
        assert service.request("PUT", f"checks/{check['id']}", text.encode()).text == text
        assert check["rule"] != "between" or '"min": 1.10,\n  "max": 12345678901234567890123,' in text
    assert (suite(), os.stat("sluice.yaml").st_ino, service.get("checks/changes")["total"]) == (SUITE, before, 0)


def test_a_check_is_added_changed_and_removed_under_its_authors_name(history):
    os.rename("sluice.yaml", "real.yaml")
    os.symlink("real.yaml", "sluice.yaml")
    os.chmod("real.yaml", 0o640)
    token = history.text("token", "add", "bo", "--role", "editor").strip()
    with Service("--history", history.location, env={"SLUICE_USER": "ana"}) as service:
        new = {"table": "orders", "rule": "not_empty", "field": "email", "anomaly_message_field": "note"}
        added = service.request("POST", "checks", new)
        entry = "not_empty: {field: email, anomaly_message_field: note}"
        assert added.status == 201 and added.json.items() >= new.items()
        assert service.get(added.headers["Location"]) == added.json
        assert suite() == SUITE.replace("users}\n", f"users}}\n      - {entry}\n")

        changed = put(service, {**added.json, "field": "note", "anomaly_message_field": None}, token=token).json
        assert changed["id"] != added.json["id"] and "      - not_empty: {field: note}\n" in suite()
        assert service.request("DELETE", f"checks/{changed['id']}").status == 204
        assert suite() == SUITE
        assert refusal(service.request("DELETE", f"checks/{changed['id']}")) == (404, "id")

        assert put(service, {**checks(service)[1], "min": 2, "max": "12345678901234567890123"}).status == 200
        assert suite() == SUITE.replace("1.10", "2")
        assert service.get("checks/changes?table=orders")["total"] == 4
        changes = service.get(f"checks/changes?check={changed['id']}")["items"]
    assert [(each["action"], each["by"], each["before"], each["after"]) for each in changes] == [
        ("removed", "ana", "not_empty: note", None),
        ("changed", "bo", entry, "not_empty: note"),
        ("added", "ana", None, entry),
    ]
    assert os.path.islink("sluice.yaml") and os.stat("real.yaml").st_mode & 0o777 == 0o640


def test_a_bad_check_is_refused_by_its_key(service):
    assert service.request("POST", "checks", {**UNIQUE, "name": "key"}).status == 201
    before = suite()
    for body, key, words in [
        ({"rule": "uniqe"}, "rule", 'did you mean "unique"'),
        ({"rule": None}, "rule", "needs a `rule`"),
        ({"table": "order"}, "table", 'did you mean "orders"'),
        ({"table": None}, "table", "needs a `table`"),
        ({"kep": "last"}, "kep", 'did you mean "keep"'),
        ({"keep": "lats"}, "keep", 'did you mean "last"'),
        ({"fields": None}, "fields", "unique needs `fields`"),
        ({"field": "id"}, "fields", "given twice"),
        ({"fields": ["id", "totl"]}, "fields", 'orders has no column named "totl"; did you mean "total"'),
        ({"filter": "totl > 1"}, "filter", "no column named"),
        ({"filter": "total >"}, "filter", "expected a value"),
        ({"coverage": 7}, "coverage", "coverage"),
        ({"name": "key"}, "name", "another check of orders"),
        ({"name": {"a": 1}}, "name", "one value"),
        ({"anomaly_message_field": "note"}, "anomaly_message_field", "unique has no key"),
        ({"rule": "not_null", "anomaly_message_field": "not"}, "anomaly_message_field", 'did you mean "note"'),
        ({"rule": "matches", "pattern": "("}, "pattern", "("),
        ({"rule": "between"}, "min", "give `min`, `max` or both"),
        ({"rule": "exists_in", "other_table": "user"}, "other_table", 'did you mean "users"'),
        ({"rule": "exists_in", "other_table": "users", "to": "uid"}, "to", "users has no column"),
    ]:
        for path in ("checks", "checks/validate"):
            reply = service.request("POST", path, {**UNIQUE, **body})
            assert refusal(reply) == (400, key) and words in reply.json["error"], reply
    for body in (b"", b"[]", b"{", b'{"rule": "unique", "rule": "x"}', b'{"values": ' + b"[" * 5000):
        assert refusal(service.request("POST", "checks", body)) == (400, None)
    first, second = checks(service)[:2]
    assert refusal(put(service, {**first, "table": "users"})) == (400, "table")
    assert refusal(service.request("PUT", f"checks/{first['id']}", second)) == (400, "id")
    assert suite() == before


def test_an_edit_made_meanwhile_is_never_overwritten(service):
    first, second = checks(service)[:2]
    by_hand = SUITE.replace("min: 1.10", "min: 5").replace("The shop", "Our shop")
    write("sluice.yaml", by_hand)
    mine = {**second, "max": 9}
    path = f"checks/{second['id']}"
    assert refusal(put(service, {**mine, "version": None})) == (409, "version")
    assert refusal(service.request("DELETE", path)) == (409, "version")
    now = service.get(path)
    assert refusal(put(service, mine)) == (409, "version")
    assert service.request("DELETE", f"{path}?version={second['version']}").status == 409
    assert service.request("DELETE", path, headers={"If-Match": f'"{second["version"]}"'}).status == 409
    assert service.request("DELETE", path, {"version": second["version"]}).status == 409
    assert suite() == by_hand

    assert put(service, {**first, "on_fail": "warn"}).status == 200
    assert put(service, {**now, "max": 9, "version": None}).status == 200
    assert suite() == by_hand.replace("finance\n", "finance\n        on_fail: warn\n").replace(str(second["max"]), "9")

    write("sluice.yaml", SUITE.replace("not_null: total", "not_null: id"))
    assert refusal(put(service, first)) == (409, "version")
    for broken in ("tables: [", "", SUITE + "    delimitr: x\n", SUITE.replace("not_null", "no_rule")):
        write("sluice.yaml", broken)
        assert service.request("POST", "checks", UNIQUE).status == 409
        assert suite() == broken


def test_a_twin_is_not_taken_for_the_check_that_had_its_id(service):
    for twin in ("{unique: id, on_fail: warn}", "unique: id"):
        write("sluice.yaml", f"source: orders.csv\nchecks: [unique: id, {twin}]\n")
        first = checks(service)[0]
        assert service.request("DELETE", f"checks/{first['id']}").status == 204
        assert service.request("DELETE", f"checks/{first['id']}").status == 409
        assert [check["id"] for check in checks(service)] == [first["id"]]
        assert put(service, first).status == 409
        assert suite() == f"source: orders.csv\nchecks: [{twin}]\n"


def test_saves_at_once_are_all_kept(service):
    def add(number):
        return service.request("POST", "checks", {"table": "users", "rule": "row_count", "max": number}).status

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(add, range(12))) == [201] * 12
    assert sorted(check["max"] for check in service.get("checks?table=users")["items"]) == list(range(12))


def test_a_json_suite_stays_json_and_a_broken_check_can_be_mended(service):
    write("sluice.yaml", json.dumps({"source": "absent.csv", "checks": [{"length": {"field": "a", "mni": 1}}]}))
    broken = checks(service)[0]
    assert put(service, {**broken, "mni": None, "min": 1}).status == 200
    assert service.request("POST", "checks", {"rule": "not_null", "field": "é\n"}).status == 201
    assert json.loads(suite())["checks"] == [{"length": {"field": "a", "min": 1}}, {"not_null": "é\n"}]
    assert service.request("GET", "tables/absent/columns").status == 409


def test_validate_tries_one_check_and_leaves_no_trace(service):
    write("orders.csv", orders({3}).replace("shelf-3", "<b>gone</b>"))
    check = {**checks(service)[0], "anomaly_message_field": "note", "on_fail": "quarantine"}
    answer = service.request("POST", "checks/validate?html=true", check).json
    (table,) = answer["result"]["tables"]
    assert [(each["name"], each["status"], each["failed_rows"]) for each in table["checks"]] == [
        ("not_null(total)", "quarantined", 1)
    ]
    (anomaly,) = table["anomalies"]
    assert anomaly["failed_checks"][0]["message"] == "<b>gone</b>"
    assert "Source Records" in answer["html"] and "&lt;b&gt;gone" in answer["html"] and "<b>" not in answer["html"]

    passing = service.request("POST", "checks/validate", UNIQUE).json
    assert passing["result"]["success"] and "html" not in passing
    os.remove("orders.csv")
    assert "orders.csv" in service.request("POST", "checks/validate", UNIQUE).json["result"]["tables"][0]["error"]
    assert suite() == SUITE and not os.path.exists("out")
    assert [service.get(path)["total"] for path in ("scans", "anomalies", "checks/changes")] == [0, 0, 0]


def test_a_key_that_only_a_late_record_has_is_a_column(service):
    write("events.jsonl", '{"id": 1}\n' * 10_000 + '{"id": 2, "rare": {"inner": 1}}\n')
    write("sluice.yaml", "source: events.jsonl\n")
    assert service.request("POST", "checks", {"rule": "between", "field": "rare.inner", "min": 1}).status == 201
    assert refusal(service.request("POST", "checks", {"rule": "not_null", "field": "absent"})) == (400, "fields")


def test_a_viewer_only_reads(service):
    token = sluice("token", "add", "vi", "--role", "viewer").out.strip()
    path = f"checks/{checks(service, token=token)[0]['id']}"
    for method, target in [("POST", "checks"), ("POST", "checks/validate"), ("PUT", path), ("DELETE", path)]:
        assert service.request(method, target, UNIQUE, token=token).status == 403
    assert service.request("GET", f"/{path}/edit", token=token).status == 403
    assert suite() == SUITE
