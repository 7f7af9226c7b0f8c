"""The service and its editor, over a suite of many files."""

from pathlib import Path

import pytest

from support.command import write
from support.service import Service

MAIN = """\
include: parts/*.yaml
keep_records: 1d
vars: {FILE: t.csv}
check_sets:
  entity: [unique: id]
defaults:
  checks: [not_null: id]
"""
PART = """\
# Sales.
tables:
  orders:
    source: ${FILE}
    use: entity
    checks:
      - not_null: total  # finance
      - between: {field: total, min: 1.10}
  users: {source: t.csv, enabled: false}
"""


@pytest.fixture
def service():
    write("sluice.yaml", MAIN)
    write("parts/a.yaml", PART)
    write("parts/t.csv", "id,email,total\n1,ann@x.test,5\n2,bob@x.test,\n")
    with Service() as running:
        yield running


def texts():
    return Path("sluice.yaml").read_text(), Path("parts/a.yaml").read_text()


def test_a_check_is_edited_in_the_file_where_it_is_written(service):
    default, of_set, first, second = service.get("checks?table=orders")["items"]
    assert "`defaults` (sluice.yaml, line 7)" in default["read_only"]
    assert 'the set "entity" (sluice.yaml, line 5)' in of_set["read_only"]
    for shared in (default, of_set):
        assert service.request("PUT", f"checks/{shared['id']}", shared | {"on_fail": "warn"}).status == 403
        assert service.request("DELETE", f"checks/{shared['id']}").status == 403
    assert "<code>parts/a.yaml</code>" in service.request("GET", f"/checks/{first['id']}/edit").text

    saved = service.request("PUT", f"checks/{second['id']}", second | {"min": 2, "enabled": False})
    assert (saved.status, saved.json["id"]) == (200, second["id"]), saved
    assert service.request("DELETE", f"checks/{first['id']}").status == 204
    added = service.request("POST", "checks", {"table": "orders", "rule": "not_empty", "fields": "email"})
    assert (added.status, added.json["rule"]) == (201, "not_empty"), added
    edited = PART.replace("      - not_null: total  # finance\n", "")
    assert texts() == (MAIN, edited.replace("1.10}\n", "2, enabled: false}\n      - not_empty: email\n"))
    assert "Disabled" in service.request("GET", "/tables/orders").text


def test_a_check_is_tried_on_the_data_beside_its_file(service):
    for table in ("orders", "users"):
        assert len(service.get(f"tables/{table}/columns")["items"]) == 3
        check = {"table": table, "rule": "not_null", "fields": "total", "enabled": False}
        [tried] = service.request("POST", "checks/validate", check).json["result"]["tables"]
        assert [(each["name"], each["failed_rows"]) for each in tried["checks"]] == [("not_null(total)", 1)]
    assert service.request("POST", "scans", {"table": "users"}).status == 409
    assert texts() == (MAIN, PART)


def test_a_new_file_or_mask_holds_at_once(service):
    scan = service.scan()["id"]

    def shows_value():
        return "bob@x.test" in service.request("GET", f"/scans/{scan}").text

    assert shows_value() and "items" not in service.request("GET", "/").text.split("<main")[1]
    write("parts/b.yaml", "tables: {items: {source: t.csv}}")
    assert "/tables/items" in service.request("GET", "/").text
    write("parts/a.yaml", "")
    assert not shows_value()
    write("parts/a.yaml", PART + "defaults: {masked: email}\n")
    assert not shows_value()
    probe = {"table": "orders", "rule": "matches", "field": "email", "pattern": "^b"}
    assert service.request("POST", "checks/validate", probe).status == 400


def test_a_variables_default_is_not_shown(service):
    write("parts/b.yaml", "tables: {items: {checks: [satisfies: \"email <> '${TOKEN:-canary}'\"]}}")
    listed = service.request("GET", "checks?table=items").text
    assert "${TOKEN}" in listed and "canary" not in listed
