"""JUnit and Markdown, and that no output of any kind holds a masked value."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import check, sluice, write

HOSTILE = '<script>alert(1)</script>|[x](http://a.example) @team \x01"]]>'
DATA = 'id,note\n,"' + HOSTILE.replace('"', '""') + '"\n2,x\n'
SUITE = "checks: [not_null: id, unique: id, not_null: absent, length: {field: note, max: 1, on_fail: warn}]"


def test_junit():
    run = sluice("check", write("t.csv", DATA), "-s", write("s.yaml", SUITE), "--format", "junit", "--report", "r.xml")
    assert run.out == Path("r.xml").read_text()
    root = ElementTree.fromstring(run.out)
    assert [{key: node.get(key) for key in ("tests", "failures", "errors")} for node in (root, root[0])] == [
        {"tests": "4", "failures": "1", "errors": "1"}
    ] * 2
    assert [(case.get("name"), [child.tag for child in case]) for case in root[0]] == [
        ("not_null(id)", ["failure"]),
        ("unique(id)", []),
        ("not_null(absent)", ["error"]),
        ("length(note)", ["system-out"]),
    ]
    assert "<script>alert(1)</script>" in root[0][0][0].text


def test_markdown_keeps_values_as_text():
    out = sluice("check", write("t.csv", DATA), "-s", write("s.yaml", SUITE), "--format", "markdown").out
    assert out.startswith("## ❌ Gate closed\n")
    assert "| ❌ failed | not_null(id) | id has no value in 1 of 2 asserted records |" in out
    assert (
        r"| 2 | »**∅**« | »**&lt;script&gt;alert(1)&lt;/script&gt;\|\[x\](http:<!---->//a.example) @<!---->team" in out
    )


SECRETS = ["hush", "HUSH", "77123", "77,123", "1931"]
MASKED_SUITE = """masked: [secret, pin, born, person.name, team]
checks:
  - not_null: {field: id, anomaly_message_field: secret}
  - not_null: {field: id, anomaly_message_field: person}
  - unique: secret
  - accepted_values: {field: secret, values: [a]}
  - between: {field: secret, min: 0}
  - between: {field: pin, max: 0}
  - not_future: secret
  - aggregate: {field: pin, of: max, max: 0}
  - aggregate: {field: pin, of: max, min: 0}
  - reconcile: {of: sum, field: id, table: t, to: pin}
  - freshness: {field: born, max_age: 1d}
"""


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_a_masked_value_appears_nowhere(form):
    rows = [
        {"id": key, "secret": secret, "pin": 77123, "born": "1931-05-05", "person": {"name": "hush", "age": 5}}
        for key, secret in ((None, "hush"), (1, "hush"), (2, "77,123"))
    ]
    name = f"t/team=hush/p.{form}"
    if form == "csv":
        write(
            name,
            "id,secret,pin,born,person.name\n"
            + "".join(f'{row["id"]},"{row["secret"]}",77123,1931-05-05,hush\n' for row in rows)
            + "hush\n",
        )
    else:
        write(name, "".join(json.dumps(row) + "\n" for row in rows) + '{"secret": "hush\n')
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), name)
    reports = [each for ending in ("html", "json", "xml", "md") for each in ("--report", f"out/r.{ending}")]
    runs = [
        check(data, MASKED_SUITE, "--table", "t", *reports, "--failed-rows", f"out/rows.{ending}")
        for data, ending in (("t", "csv"), (name, "jsonl"))
    ]
    assert [run.status for run in runs] == [1, 1]
    assert runs[0].table["anomalies"][0]["source_records"][0]["values"]["secret"] == "<masked>"
    runs += [sluice("check", "t", "-s", "suite.yaml"), sluice("history")]
    write(name, b'id,secret\n1,"hush\xff')
    runs.append(check("t", MASKED_SUITE))
    assert runs[-1].status == 2
    outputs = [run.out + run.err for run in runs] + [
        path.read_bytes().decode(errors="replace") for path in [*Path("out").iterdir(), Path(".sluice/history.db")]
    ]
    assert [(secret, text) for text in outputs for secret in SECRETS if secret in text] == []


def test_published_data_keeps_the_real_values():
    check(
        write("t.csv", "id,secret\n1,hush\n,hush\n"),
        "checks: [not_null: {field: id, on_fail: quarantine}]",
        "--mask",
        "secret",
        "--publish",
        "a.csv",
        "--quarantine",
        "b.csv",
        "--max-quarantined",
        1,
    )
    assert "hush" in Path("a.csv").read_text() and "hush" in Path("b.csv").read_text()
