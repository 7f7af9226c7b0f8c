"""Record and Shape Anomalies, and the JSON that carries them."""

import pytest

from support.command import TUNINGS, check, messages, write

ACCOUNTS = "id,email\n1,a@example.com\n2,\n3,c@example.com\n4,\n"


def test_the_whole_result():
    run = check(
        write("accounts.csv", ACCOUNTS),
        "checks: [not_null: {field: email, coverage: 90%}]",
        "--table",
        "ACCOUNTS",
        "--scan-id",
        4821,
        "--no-history",
        "--max-source-records",
        1,
    )
    result = run.json
    assert set(result.pop("scan")) == {"id", "type", "started_at", "seconds"}
    assert run.status == 1
    assert result == {
        "version": 1,
        "success": False,
        "tables": [
            {
                "name": "ACCOUNTS",
                "source": "accounts.csv",
                "rows": 4,
                "notes": [],
                "checks": [
                    {
                        "name": "not_null(email)",
                        "rule": "not_null",
                        "fields": ["email"],
                        "status": "failed",
                        "success": False,
                        "asserted_rows": 4,
                        "failed_rows": 2,
                        "empty_strings": 0,
                        "notes": [],
                    }
                ],
                "anomalies": [
                    {
                        "type": "shape",
                        "description": "2 of 4 records (50%) in ACCOUNTS failed 1 check during full scan #4821",
                        "failed_checks": [
                            {"check": "not_null(email)", "message": "email has no value in 2 of 4 asserted records"}
                        ],
                        "source_records": [
                            {
                                "file": "accounts.csv",
                                "row": 2,
                                "line": 3,
                                "values": {"id": "2", "email": None},
                                "highlight": ["email"],
                            }
                        ],
                    }
                ],
            }
        ],
    }


def test_a_row_that_fails_two_checks_is_one_anomaly():
    table = check(write("t.csv", "a,b\n1,\n1,2\n,\n"), None, "--not-null", "a", "--not-null", "b").table
    assert [each["description"] for each in table["anomalies"]] == [
        "Record 1 in t failed 1 check during full scan #1",
        "Record 3 in t failed 2 checks during full scan #1",
    ]
    assert messages(table) == ["b has no value", "a has no value", "b has no value"]
    assert table["anomalies"][1]["source_records"][0]["highlight"] == ["a", "b"]


@pytest.mark.parametrize(
    "count, record, shape",
    [
        (3, "f1, f2 and f3 have no value", "f1, f2 and f3 have no value in 2 of 2 asserted records"),
        (
            4,
            "4 fields have no value: f1, f2, f3, f4",
            "4 fields have no value in 2 of 2 asserted records: f1, f2, f3, f4",
        ),
        (25, "f24, f25", "f24, f25"),
        (26, "f25 and 1 other", "f25 and 1 other"),
        (27, "f25 and 2 others", "f25 and 2 others"),
    ],
)
def test_messages_name_the_fields(count, record, shape):
    names = [f"f{i + 1}" for i in range(count)]
    data = write("t.csv", ",".join(["id", *names]) + "\n" + ("1" + "," * count + "\n") * 2)
    first, rolled_up = messages(
        check(data, [{"not_null": {"fields": names, "filter": "id  >0"}}], "--max-record-anomalies", 1).table
    )
    assert first.endswith(f"{record} (applied to records where id  >0)")
    assert rolled_up.endswith(f"{shape} (applied to records where id  >0)")


@pytest.mark.parametrize("missing, limit, records, shapes", [(10, 10, 10, 0), (11, 10, 10, 1), (3, 0, 0, 1)])
def test_roll_up(missing, limit, records, shapes):
    table = check(
        write("t.csv", "a,b\n" + "1,\n" * missing), f"max_record_anomalies: {limit}\nchecks: [not_null: b]"
    ).table
    assert [each["type"] for each in table["anomalies"]] == ["record"] * records + ["shape"] * shapes
    assert messages(table)[-1] == (
        f"b has no value in {missing} of {missing} asserted records" if shapes else "b has no value"
    )


def test_the_description_counts_every_record():
    table = check(
        write("t.csv", "a,b\n1,\n2,x\n2,x\n"),
        "checks: [not_null: {field: b, filter: a = 1, coverage: 0.5}, row_count: {min: 9}]",
    ).table
    assert [each["description"] for each in table["anomalies"]] == [
        "1 of 3 records (33.33%) in t failed 1 check during full scan #1",
        "t failed 1 check during full scan #1",
    ]


def test_one_in_300000_fails():
    table = check(
        write("t.csv", "a,b\n" + "1,1\n" * 299_999 + "1,\n"), "checks: [not_null: {field: b, max_failed_rows: 0}]"
    ).table
    assert table["anomalies"][0]["description"].startswith("1 of 300000 records (<0.01%)")
    assert table["anomalies"][0]["source_records"][0]["line"] == 300_001


@pytest.mark.parametrize("missing, status", [(7, 0), (8, 1)])
def test_coverage_is_exact(missing, status):
    run = check(
        write("t.csv", "a,b\n" + "1,\n" * missing + "1,1\n" * (100 - missing)),
        "checks: [not_null: {field: b, coverage: 0.93}]",
    )
    assert (run.status, len(run.table["anomalies"])) == (status, status)


def test_anomaly_message_field():
    data = write("t.csv", 'id,at,note\n1,, Call <Ann> \n2,,\n3,,""\n4,,NA\n')
    suite = "checks: [not_null: {field: at, filter: id > 0, anomaly_message_field: %s}]"
    standard = "at has no value (applied to records where id > 0)"
    assert messages(check(data, suite % "note").table) == [" Call <Ann> ", standard, standard, standard]
    assert messages(check(data, suite % "absent").table) == [standard] * 4
    assert messages(check(data, suite % "note", "--mask", "note").table) == ["<masked>"] * 4
    assert messages(check(data, suite % "note", "--max-record-anomalies", 0).table) == [
        "at has no value in 4 of 4 asserted records (applied to records where id > 0)"
    ]


def test_two_runs_differ_only_in_scan():
    data = write("t.csv", "n,text\n" + "".join(f'{n % 9000 if n % 700 else ""},"up\ndown"\n' for n in range(10_000)))
    results = [
        check(
            data,
            "checks: [not_null: n, unique: n, aggregate: {field: n, of: stddev, max: 1}]",
            "--scan-id",
            5,
            tuning=tuning,
        ).json
        for tuning in TUNINGS
    ]
    assert results[0]["tables"][0]["rows"] == 10_000
    assert all(result["tables"] == results[0]["tables"] for result in results)
