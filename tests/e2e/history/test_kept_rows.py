"""Which cells a history holds, for how long, and for whom."""

import stat
from pathlib import Path

import pytest

from support.command import sluice, write
from support.histories import in_days, orders, write_suite

KEEP = "keep_records: 30d"
# Between them, these quote cells in a row, a custom message, a standard message and an explanation.
QUOTING = [
    "not_null: {field: total, anomaly_message_field: note}",
    "accepted_values: {field: note, values: [none]}",
    "unique: email",
]
REPEATED = "id,total,email,note\n" + "1,,buyer@example.com,shelf-9\n" * 3


def all_that_is_shown(history, *arguments):
    reports = [history.text("show", 1, "--format", name, *arguments) for name in ("text", "json", "html")]
    lists = [history.text("anomalies", *which, "--format", "json", *arguments) for which in ([], [1], [2])]
    return "".join(reports + lists)


def rows_of(history, anomaly, *arguments):
    return [record["values"] for record in history.json("anomalies", anomaly, *arguments)["source_records"]]


def test_no_cell_is_stored_unless_the_suite_asks(history):
    write_suite(*QUOTING)
    assert "shelf-9" in history.scan(REPEATED).out
    assert [cell for cell in (b"shelf-9", b"buyer@") if cell in history.contents()] == []
    assert "has no value" in all_that_is_shown(history)
    assert "keep_records" in history.text("anomalies", 1)


@pytest.mark.parametrize("where", ["top", "table"])
def test_kept_rows_are_masked(history, where):
    write_suite(**{where: KEEP})
    history.scan(orders({3}), "--mask", "email")
    assert rows_of(history, 1) == [{"id": "3", "total": None, "email": "<masked>", "note": "shelf-3"}]
    assert (b"shelf-3" in history.contents(), b"buyer3" in history.contents()) == (True, False)
    assert "shelf-3" in history.text("anomalies", 1)


def test_expired_rows_are_hidden_and_the_next_scan_deletes_them(history):
    write_suite(*QUOTING, top=KEEP)
    history.scan(REPEATED)
    assert "shelf-9" in all_that_is_shown(history, "--now", in_days(29))
    assert "shelf-9" not in all_that_is_shown(history, "--now", in_days(31))
    history.scan("id,total,email,note\n1,5,a,none\n", "--now", in_days(31))
    assert [cell for cell in (b"shelf-9", b"buyer@") if cell in history.contents()] == []
    assert history.json("show", 1)["tables"][0]["checks"][0]["failed_rows"] == 3


def test_a_mask_added_later_hides_what_is_stored(history):
    write_suite(*QUOTING, top=KEEP)
    history.scan(REPEATED)
    assert "shelf-9" in all_that_is_shown(history)
    assert "shelf-9" not in all_that_is_shown(history, "--mask", "note")
    write_suite(*QUOTING, top=KEEP, table="masked: [note]")
    shown = all_that_is_shown(history)
    assert ("shelf-9" in shown, "buyer@example.com" in shown) == (False, True)


def test_a_mask_that_a_scan_has_seen_holds_for_a_reader_with_no_suite(history):
    write_suite(*QUOTING, top=KEEP)
    history.scan(REPEATED)
    write_suite(*QUOTING, top=KEEP, table="masked: [note]")
    history.scan("id,total,email,note\n1,5,a,none\n")
    Path("sluice.yaml").unlink()
    assert "shelf-9" not in all_that_is_shown(history)


def test_a_masked_figure_is_not_stored(history):
    write_suite("aggregate: {of: max, field: total, max: 5}", top=KEEP, table="masked: [total]")
    assert history.scan("total\n7654321\n").status == 1
    history.run("waive", history.anomalies()[0]["failed_checks"][0]["check"], "--until", "2d", "--reason", "r")
    assert b"7654321" not in history.contents()


def test_a_file_that_holds_rows_is_its_owners_alone(in_sqlite):
    write_suite()
    in_sqlite.scan(orders({3}))
    Path(in_sqlite.location).chmod(0o644)
    write_suite(top=KEEP)
    in_sqlite.scan(orders({3}), umask=0)
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path().glob(f"{in_sqlite.location}*")} == {0o600}


def test_a_first_suite_keeps_rows():
    assert sluice("init", write("orders.csv", orders()), "-o", "sluice.yaml").status == 0
    assert f"\n{KEEP} " in Path("sluice.yaml").read_text()
    write("orders.csv", orders({3}))
    assert sluice("check").status == 1
    assert "shelf-3" in sluice("show").out


def test_a_later_now_expires_only_the_rows_of_what_it_scans(history):
    write_suite(top=KEEP)
    history.scan(orders({3}), "--env", "prod")
    history.scan(orders(), "--env", "test", "--now", in_days(60))
    assert "shelf-3" in history.text("show", 1)


def test_rows_go_with_the_key_even_when_their_table_has_gone(history):
    write_suite(top=KEEP)
    history.scan(orders({3}))
    write("sluice.yaml", "tables: {other: {source: orders.csv, checks: [not_null: id]}}")
    history.scan(orders())
    assert b"shelf-3" not in history.contents()


def test_a_mistyped_mask_shows_nothing(in_sqlite):
    write_suite(top=KEEP)
    in_sqlite.scan(orders({3}))
    for command in (["show"], ["anomalies", 1]):
        assert 'did you mean "email"?' in in_sqlite.refusal(*command, "--mask", "emial")


@pytest.mark.parametrize("key", ["types: {id: integer}", "null_values: {id: [x]}", ""])
def test_the_first_row_of_a_file_with_no_header_is_not_stored(in_sqlite, key):
    write_suite("not_null: id", "not_null: b", table=key)
    assert "shelf-9" in in_sqlite.scan("b,shelf-9\n2,x\n").err
    assert b"shelf-9" not in in_sqlite.contents()


def test_a_value_in_a_databases_error_is_not_stored(in_sqlite, postgres):
    query = "SELECT make_date(n, 51, 1) AS day FROM generate_series(987654, 987655) n"
    write("sluice.yaml", f"source: {postgres.url}?connect_timeout=9\nquery: {query}\nchecks: [unique: day]")
    assert "987654-51" in in_sqlite.run("check").err
    assert b"987654-51" not in in_sqlite.contents()


def test_a_secret_is_not_stored_however_an_expression_spells_it(in_sqlite):
    write_suite("not_null: {field: total, filter: \"note <> '${API_TOKEN}'\"}")
    in_sqlite.scan(orders({3}), "--var", "API_TOKEN=hush'hush")
    assert (b"hush" in in_sqlite.contents(), "${API_TOKEN}" in in_sqlite.text("show")) == (False, True)


def test_a_message_with_the_largest_value_is_kept_as_a_row_is(in_sqlite):
    write_suite("aggregate: {field: total, of: max, max: 5}")
    in_sqlite.scan(orders())
    assert in_sqlite.anomalies()[0]["failed_checks"][0]["message"] == "the max of total is not at most 5"
    write_suite("aggregate: {field: total, of: max, max: 5}", top=KEEP)
    in_sqlite.scan(orders())
    assert "is 200, not" in in_sqlite.text("show")
    assert "is 200" not in in_sqlite.text("show", "--mask", "total")
