"""The history from Python."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest

import sluice
from support.command import write
from support.histories import TOTAL, orders, write_suite
from support.receivers import start_hook

FRAME = pa.table({"id": [1, 2, 3], "total": [None, 5, None], "note": ["first", "second", "third"]})


@pytest.fixture
def where(history):
    """After one scan, in which two rows failed."""
    write("sluice.yaml", "keep_records: 30d\ntables: {orders: {checks: [not_null: total]}}")
    assert not sluice.check(FRAME, history=history.location)
    return {"history": history.location}


def test_show_gives_a_result_with_no_data(history, where):
    result = sluice.show(**where)
    assert (type(result), result.success, result.scan.id, result.scan.user) == (sluice.Result, False, 1, "ana")
    assert result.to_dict() == history.json("show") == pickle.loads(pickle.dumps(result)).to_dict()
    assert repr(result) == history.text("show").rstrip()
    assert result.anomalies[0].source_records[0].values["note"] == "first"
    assert "first" not in sluice.show(1, mask="note", **where).render("markdown")
    with pytest.raises(sluice.GateFailed):
        result.raise_for_failure()
    with pytest.raises(sluice.Error, match="holds no data.*from the history"):
        result.failed_rows()


def test_anomalies_are_listed_triaged_and_undone(history, where):
    assert sluice.anomalies(**where) == history.json("anomalies")["items"]
    page = sluice.anomalies("active", table="orders", limit=1, offset=1, **where)
    assert (len(page), page.total, page[0].failed_checks[0].check) == (1, 2, TOTAL)
    [changed] = sluice.triage(1, status="acknowledged", assignee="bo", comment="mine", user="cy", **where)
    assert (changed.status, changed.assignee) == ("acknowledged", "bo")
    assert [each.id for each in sluice.anomalies(["acknowledged", "invalid"], **where)] == [1]
    for narrowing, ids in [
        ({"assignee": ""}, [2]),
        ({"search": "BO total"}, [1]),
        ({"type": "shape"}, []),
        ({"check": "x"}, []),
    ]:
        assert [each.id for each in sluice.anomalies(**narrowing, **where)] == ids
    one = sluice.anomaly(1, **where)
    assert (one.timeline[-1].user, one.timeline[-1].comment) == ("cy", "mine")
    assert one.source_records[0].values["note"] == "first"
    assert sluice.check(FRAME, **where).checks[0].triage.assignee == "bo"
    assert [each.assignee for each in sluice.triage([1, 2], assignee="", **where)] == [None, None]
    assert sluice.triage([1], undo=True, **where)[0].assignee == "bo"


def test_a_waived_check_leaves_the_gate_open(where):
    waiver = sluice.waive(TOTAL, until=timedelta(days=2), reason="a known gap", **where)
    assert sluice.waivers(**where) == [waiver]
    result = sluice.check(FRAME, **where)
    result.raise_for_failure()
    check = result.checks[0]
    assert (check.status, check.waiver.by, check.waiver.until) == ("waived", "ana", waiver.until)
    assert result.failed_rows()["id"].to_pylist() == [1, 3]
    assert [half.num_rows for half in sluice.split(FRAME, **where)] == [3, 0]
    assert not sluice.check(FRAME, env="dev", **where)
    assert sluice.revoke(waiver.id, **where).state == "revoked"
    assert not sluice.check(FRAME, **where)

    end = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    waiver = sluice.waive(TOTAL, until=end, reason="more", up_to=4, table="orders", **where)
    assert datetime.fromisoformat(waiver.until) == end
    assert sluice.check(pa.concat_tables([FRAME] * 2), **where)
    assert sluice.waivers(now=end + timedelta(seconds=1), **where) == []
    sluice.revoke(TOTAL, **where)
    assert [each.state for each in sluice.waivers(all=True, **where)] == ["revoked"] * 2


def test_threads_lose_no_comment(where):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: sluice.triage(1, comment=str(number), **where), range(8)))
    assert sorted(event.comment for event in sluice.anomaly(1, **where).timeline[1:]) == list("01234567")


def test_the_suite_says_where_the_history_is():
    write_suite(top="history: ${FOLDER}/h.db")
    write("orders.csv", orders({1}))
    Path("state").mkdir()
    sluice.check(vars={"FOLDER": "state"})
    assert sluice.anomalies(suite=Path("sluice.yaml"), vars={"FOLDER": Path("state")}).total == 1


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: sluice.show("last"), "`scan` must be a whole number"),
        (lambda: sluice.show(histroy="h.db"), "did you mean 'history'"),
        (lambda: sluice.show(suite=[{"unique": "id"}]), "`suite` takes a path"),
        (lambda: sluice.show(7), "no scan #7"),
        (lambda: sluice.anomalies("activ"), "activ"),
        (lambda: sluice.anomalies(limit=-1), "`limit` must be a whole number"),
        (lambda: sluice.triage([True], status="invalid"), "`ids` must be a whole number"),
        (lambda: sluice.triage(1), "status"),
        (lambda: sluice.triage(1, status="invalid", undo=True), "`undo` does not go with"),
        (lambda: sluice.waive(TOTAL, until=None, reason="r"), "needs an end"),
        (lambda: sluice.waive(TOTAL, until="2d", reason=None), "needs a reason"),
    ],
)
def test_a_mistake_is_an_error(call, says):
    write_suite()
    write("orders.csv", orders({1}))
    sluice.check()
    with pytest.raises(sluice.Error, match=says):
        call()


def test_scans_are_listed_and_accepted_and_anomalies_are_passed_back(in_sqlite):
    where = {"history": in_sqlite.location}
    sluice.check(FRAME, [sluice.not_null("total")], table="t", **where)
    assert sluice.accept(1, **where) == ["t"]
    assert [(scan.id, scan.accepted) for scan in sluice.history(**where).scans] == [(1, True)]
    assert sluice.triage(sluice.anomalies("active", **where), status="discarded", **where)[0].status == "discarded"
    assert sluice.triage(sluice.anomalies("active", **where), status="discarded", **where) == []


def test_a_frame_that_cannot_be_opened_is_recorded_and_told(in_sqlite):
    with start_hook() as hook:
        suite = {"name": "shop", "notify": [{"webhook": hook.url}], "checks": [{"not_null": "total"}]}
        with pytest.raises(sluice.Error, match="absent"):
            sluice.check(pl.scan_csv("absent.csv"), suite, history=in_sqlite.location)
        assert "could not be opened" in in_sqlite.text("show")
        sluice.check(pl.DataFrame({"total": [1]}), suite, history=in_sqlite.location)
        assert [message["changes"][0]["event"] for message in hook.accepted] == ["error", "recovered"]
