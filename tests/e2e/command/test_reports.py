"""JUnit and Markdown, and that no output of any kind holds a masked value."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, sluice, write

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
    assert "| ❌ failed | not_null(id) | id has no value in 1 of 2 asserted records (anomaly 1) |" in out
    assert (
        r"| 2 | »**∅**« | »**&lt;script&gt;alert(1)&lt;/script&gt;\|\[x\](http:<!---->//a.example) @<!---->team" in out
    )


def test_a_check_that_asserts_no_row_is_skipped_in_junit():
    suite = write("s.yaml", "checks: [not_null: {field: id, filter: id > 5}, unique: id]")
    run = sluice("check", write("t.csv", "id\n1\n"), "-s", suite, "--format", "junit")
    (table,) = ElementTree.fromstring(run.out)
    assert (run.status, table.get("tests"), table.get("skipped")) == (0, "2", "1")
    assert [[child.tag for child in case] for case in table] == [["skipped"], []]


def test_every_report_names_what_was_written_and_what_it_replaced():
    suite = write("s.yaml", "checks: [not_null: {field: id, on_fail: quarantine}]")
    paths = ["--publish", "good.csv", "--quarantine", "bad.csv", "--max-quarantined", 1, "--failed-rows", "rows.csv"]
    sluice("check", write("t.csv", "id,v\n1,a\n,b\n"), "-s", suite, *paths)
    Path("rows.csv").unlink()
    reports = [each for ending in ("html", "json", "xml", "md") for each in ("--report", f"r.{ending}")]
    run = sluice("check", write("t.csv", "id,v\n1,a\n2,b\n,c\n"), "-s", suite, *paths, *reports)
    (earlier,) = map(str, Path("_earlier").iterdir())
    held = {"replaced": "1 row held from another input", "moved_to": earlier}
    assert json.loads(Path("r.json").read_text())["written"] == [
        {"role": "quarantine", "table": "t", "path": "bad.csv", "rows": 1, **held},
        {"role": "published", "table": "t", "path": "good.csv", "rows": 2, "replaced": "a file of 9 bytes"},
        {"role": "failed_rows", "path": "rows.csv", "rows": 1},
    ]
    for text in (run.out, *(Path(f"r.{ending}").read_text() for ending in ("html", "xml", "md"))):
        assert f"Held 1 row of t in bad.csv, and moved 1 row held from another input to {earlier}" in text.replace(
            "\\_", "_"
        )
        assert "Published 2 rows of t to good.csv, replacing a file of 9 bytes" in text
        assert "Wrote 1 failed row to rows.csv" in text


@pytest.mark.parametrize("more", [[], ["--dry-run"], ["--report", "team=hush/t.csv/r.json"]])
def test_a_masked_partition_of_a_destination_is_not_shown(more):
    suite = "masked: [team]\nmax_quarantined: 1\nchecks: [not_null: {field: id, on_fail: quarantine}]"
    paths = ["--publish", "team=hush/t.csv", "--quarantine", "team=hush/held.csv"]
    for day in (1, 2):
        run = check(write("in/team=hush/t.csv", f"id,v\n1,a\n,{day}\n"), suite, *paths, *more)
        assert "team=<masked>/t.csv" in run.out and "hush" not in run.out + run.err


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
