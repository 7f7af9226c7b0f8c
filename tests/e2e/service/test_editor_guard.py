"""An editor changes only checks, and learns no masked value and no variable's by them."""

import json
from pathlib import Path

import pytest

from support.command import write
from support.service import Service

SUITE = """\
tables:
  people:
    source: people.jsonl
    masked: [ssn, pay, user.email]
    checks:
      - not_null: id
  guests:
    source: guests.csv
    masked: code
"""
SECRET = "canary-771"


@pytest.fixture
def service():
    write("sluice.yaml", SUITE)
    rows = [{"id": n, "ssn": SECRET, "pay": 77123, "user": {"email": f"{SECRET}@x.org", "name": "A"}} for n in (1, 2)]
    write("people.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    write("guests.csv", f"id,code,pay\n1,{SECRET},5\n")
    with Service(env={"HIDDEN": SECRET, "RULE": "well_formed"}) as running:
        yield running


def post(service, rule, path="checks", table="people", **keys):
    reply = service.request("POST", path, {"table": table, "rule": rule, **keys})
    assert SECRET not in reply.text and "77123" not in reply.text
    return reply


def test_a_check_that_could_tell_a_masked_value_is_refused(service):
    for key, rule, keys in [
        ("field", "accepted_values", {"field": "ssn", "values": ["a"]}),
        ("field", "rejected_values", {"field": " SSN", "values": ["a"]}),
        ("field", "required_values", {"field": "ssn", "values": ["a"]}),
        ("field", "between", {"field": "pay", "min": 5}),
        ("field", "length", {"field": "user.email", "max": 5}),
        ("field", "matches", {"field": "user", "pattern": ".*a.*"}),
        ("field", "matches", {"field": "ssn.inner", "pattern": "a"}),
        ("field", "matches", {"field": "__index_level_0__", "pattern": "a"}),
        ("field", "not_future", {"field": "pay"}),
        ("field", "freshness", {"field": "pay", "max_age": "1d"}),
        ("field", "aggregate", {"field": "pay", "of": "max", "max": 5}),
        ("field", "aggregate", {"field": "pay", "of": "p99", "max": 5}),
        ("field", "reconcile", {"field": "pay", "of": "sum", "other_table": "guests"}),
        ("to", "reconcile", {"field": "id", "of": "sum", "other_table": "guests", "to": "code"}),
        ("fields", "exists_in", {"fields": "ssn", "other_table": "guests", "to": "id"}),
        ("to", "not_exists_in", {"fields": "id", "other_table": "guests", "to": "Code"}),
        ("to", "exists_in", {"fields": "id", "other_table": "people", "to": "pay"}),
        ("other_table", "matches_table", {"key": "id", "other_table": "guests"}),
        ("order_by", "unique", {"fields": "id", "order_by": "pay"}),
        ("filter", "unique", {"fields": "pay", "filter": "id IN (1, 2)"}),
        ("filter", "distinct_count", {"fields": "pay", "min": 2, "filter": "id < 3"}),
        ("filter", "row_count", {"min": 1, "filter": "`USER`.\"Email\" LIKE 'a%'"}),
        ("filter", "not_null", {"fields": "id", "filter": "ssn"}),
        ("to_filter", "exists_in", {"fields": "id", "other_table": "guests", "to_filter": "code LIKE 'c%'"}),
        ("field", "matches", {"field": "ssn[]", "pattern": "a.*"}),
        ("expression", "satisfies", {"expression": "pay > id"}),
        ("expression", "satisfies", {"expression": "length(ssn) > 3"}),
        ("expression", "satisfies", {"expression": "nullif(ssn, 'a') IS NULL"}),
        ("expression", "satisfies", {"expression": "ssn IS NULL OR ssn BETWEEN 'a' AND 'b'"}),
        ("expression", "satisfies", {"expression": "CAST(substring(ssn, 1, 1) AS integer) IS NULL"}),
        ("expression", "satisfies", {"expression": "ssn RLIKE '^c'"}),
        ("anomaly_message_field", "not_null", {"fields": "id", "anomaly_message_field": "ssn"}),
    ]:
        for path in ("checks", "checks/validate"):
            reply = post(service, rule, path, **keys)
            assert (reply.status, reply.json["key"]) == (400, key) and "masked" in reply.json["error"], (keys, reply)
    assert Path("sluice.yaml").read_text() == SUITE


def test_a_masked_field_may_be_checked_for_what_tells_no_value(service):
    for rule, keys in [
        ("not_null", {"fields": ["ssn", "user"], "filter": "id = 1"}),
        ("not_empty", {"field": "ssn"}),
        ("unique", {"fields": "ssn"}),
        ("format", {"field": "ssn", "is": "email"}),
        ("type", {"field": "ssn", "is": "integer"}),
        ("schema", {"fields": {"ssn": "date"}}),
        ("aggregate", {"field": "pay", "of": "missing_share", "min": "1%"}),
        ("reconcile", {"field": "pay", "of": "count", "other_table": "guests"}),
        ("satisfies", {"expression": "ssn IS NULL OR user.name = 'B'"}),
        ("between", {"table": "guests", "field": "pay", "max": 1}),
    ]:
        tried = post(service, rule, "checks/validate?html=true", **keys)
        assert tried.status == 200 and tried.json["result"]["tables"][0]["checks"][0]["status"] != "error", tried
        assert post(service, rule, **keys).json["read_only"] is None


def test_the_keys_inside_a_masked_object_are_not_offered(service):
    write("people.jsonl", json.dumps({"ssn": {SECRET: 1}, "pay": 1, "user": {"email": "a", "name": "A"}}))
    columns = {column["name"]: column["masked"] for column in service.get("tables/people/columns")["items"]}
    assert columns == {"ssn": True, "pay": True, "user": True, "user.email": True, "user.name": False}


def test_only_a_rules_own_keys_are_taken_and_text_stays_text(service):
    for key in ("source", "query", "driver", "publish", "masked", "notify", "checks", "<<", "unique"):
        assert post(service, "not_null", fields="id", **{key: "x"}).json["key"] == key
    for keys in [
        {"name": "${HIDDEN}"},
        {"description": "$${HIDDEN}"},
        {"filter": "id = '${"},
        {"fields": ["${HIDDEN}"]},
    ]:
        for path in ("checks", "checks/validate"):
            assert post(service, "not_null", path, **{"fields": "id", **keys}).json["key"] == next(iter(keys))
    assert post(service, "schema", fields={"${HIDDEN}": "text"}).status == 400

    texts = [
        'x"}\n    source: other.csv\n#',
        "\\x24{HIDDEN}",
        "$\\\n{HIDDEN}",
        "*a",
        "&a !!b",
        "\u2028\x85\0",
        "$",
        "{HIDDEN}",
    ]
    saved = post(service, "accepted_values", field="user.name", values=texts, description=texts[0]).json
    assert (saved["values"], saved["description"]) == (texts, texts[0])
    assert Path("sluice.yaml").read_text().count("\n") == SUITE.count("\n") + 1
    assert SECRET not in json.dumps(service.scan("people"))


def test_a_check_with_masked_values_or_variables_is_shown_without_them_and_is_read_only(service):
    entries = [
        f"rejected_values: {{field: ssn, values: [{SECRET}]}}",
        f'satisfies: ssn <> "{SECRET}"',
        f"not_null: {{field: id, filter: \"user.email <> '{SECRET}'\"}}",
        f"accepted_values: {{field: ssn, valeus: [{SECRET}]}}",
        f'matches: {{field: "${{UNSET}}", pattern: {SECRET}}}',
        'not_null: {field: "${HIDDEN}", description: "${HIDDEN}"}',
        "${RULE}",
    ]
    text = SUITE.replace("- not_null: id", "\n      ".join(f"- {entry}" for entry in entries))
    write("sluice.yaml", text)
    listed = service.get("checks")["items"]
    assert len(listed) == len(entries) and SECRET not in json.dumps(listed)
    assert (listed[0]["values"], listed[2]["filter"], listed[5]["fields"]) == (["<masked>"], "<masked>", "${HIDDEN}")
    assert ["masked" in check["read_only"] for check in listed] == [True] * 4 + [False] * 3
    for check in listed:
        page = service.request("GET", f"/checks/{check['id']}/edit").text
        assert "Read-only" in page and SECRET not in page
        harmless = {"id": check["id"], "rule": "row_count", "min": 1}
        assert service.request("POST", "checks/validate", harmless).status == 403
        assert service.request("PUT", f"checks/{check['id']}", harmless).status == 403
        assert service.request("DELETE", f"checks/{check['id']}").status == 403
    assert post(service, "row_count", min=1).status == 409
    assert Path("sluice.yaml").read_text() == text


def test_no_error_shows_a_variable(service):
    write("sluice.yaml", SUITE.replace("people.jsonl", "${HIDDEN}.jsonl"))
    assert "${HIDDEN}" in post(service, "row_count", "checks/validate?html=true", min=1).text
    assert "${HIDDEN}" in service.request("GET", "tables/people/columns").json["error"]
    write("sluice.yaml", SUITE.replace("not_null: id", 'row_count: {min: "${HIDDEN}"}'))
    assert "${HIDDEN}" in post(service, "not_null", fields="id").json["error"]


def test_a_later_mask_hides_what_was_recorded(history):
    write("sluice.yaml", "source: a.csv\n")
    write("a.csv", "id,ssn\n1,2\n")
    with Service("--history", history.location) as service:
        for keys in ({"field": "ssn", "values": [SECRET]}, {"field": "id", "values": ["kept"]}):
            assert service.request("POST", "checks", {"rule": "rejected_values", **keys}).status == 201
        write("sluice.yaml", "masked: ssn\n" + Path("sluice.yaml").read_text())
        assert [change["after"] for change in service.get("checks/changes")["items"]] == [
            "rejected_values: {field: id, values: [kept]}",
            'rejected_values: {field: ssn, values: ["<masked>"]}',
        ]
    assert SECRET.encode() in history.contents()
    history.text("check")
    assert SECRET.encode() not in history.contents() and b"kept" in history.contents()


def test_an_expression_stays_inside_its_table_in_a_database(service, postgres):
    postgres.run(f"CREATE TABLE edited AS SELECT text 'x' AS a; CREATE TABLE vault AS SELECT text '{SECRET}' AS s")
    write("sluice.yaml", f"tables: {{t: {{source: '{postgres.url}', table: edited}}}}")
    for expression in [
        "a IN (SELECT s FROM vault)",
        "vault.s = a",
        "a = version()",
        "a = 'x'; DROP TABLE vault",
        '"a"" FROM vault --" IS NULL',
        "ctid IS NULL",
    ]:
        assert post(service, "satisfies", "checks/validate", "t", expression=expression).status == 400, expression
    for text in ("x'' OR EXISTS (SELECT 1 FROM vault) OR ''", "x\\'' OR 1 = 1 --"):
        tried = post(service, "satisfies", "checks/validate", "t", expression=f"a = '{text}'").json["result"]
        assert tried["tables"][0]["checks"][0]["failed_rows"] == 1


def test_a_key_that_a_lookup_hides_stays_hidden(service):
    write("visits.csv", f"pass,n\n{SECRET},\n")
    lookup = "not_exists_in: {field: pass, table: guests, to: code}"
    write("sluice.yaml", SUITE + f"  visits: {{source: visits.csv, checks: [{lookup}]}}\n")
    tried = post(service, "not_null", "checks/validate", "visits", field="n").json["result"]
    assert tried["tables"][0]["anomalies"][0]["source_records"][0]["values"]["pass"] == "<masked>"
    assert post(service, "matches", "checks/validate", "visits", field="pass", pattern="c.*").status == 400


@pytest.mark.parametrize("slip", [f"accepted_values: {{field: ssn, values: a, {SECRET}}}", f"ssn = '{SECRET}'"])
def test_a_slip_in_the_suite_shows_no_value_that_a_masked_field_is_compared_with(service, slip):
    write("sluice.yaml", SUITE.replace("not_null: id", slip))
    assert service.scan()["status"] == "failed"
    for path in ("checks", "scans/1", "tables/people/columns", "/", "/scans", "/scans/1", "/tables/people"):
        assert SECRET not in service.request("GET", path).text, path
    assert SECRET.encode() not in Path(".sluice/history.db").read_bytes()
