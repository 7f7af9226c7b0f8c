"""Which batches a run takes, and what running one again may replace."""

import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import sluice as library
from support.batching import (
    DESTINATIONS,
    checks_of,
    day,
    ids_in,
    land,
    run_batches,
    scanned,
    states,
    verdicts,
    write_suite,
)
from support.command import sluice, write


def land_three(bad=()):
    for number in (1, 2, 3):
        land(number, missing=[number * 100 + 1] if number in bad else [])


def test_a_run_takes_what_is_new_changed_or_not_done(history):
    write_suite(keys="publish: lake/dt=${DAY}")
    land_three(bad=[2])
    at = ("--history", history.location)
    first = run_batches(*at)
    assert (first.status, verdicts(first)) == (1, [(day(1), True), (day(2), False), (day(3), True)])
    assert ids_in("lake") == [101, 102, 103, 301, 302, 303]
    assert states(*at) == {day(1): "published", day(2): "failed", day(3): "published"}
    assert scanned(run_batches(*at)) == [day(2)]

    land(2)
    land(1, [104], name="late.csv")
    assert verdicts(run_batches(*at)) == [(day(1), True), (day(2), True)]
    assert ids_in("lake") == [101, 102, 103, 104, 201, 202, 203, 301, 302, 303]
    last = run_batches(*at)
    assert (last.status, last.json) == (0, {"version": first.json["version"], "success": True, "scans": []})
    assert "nothing new" in history.text("check")


def test_each_batch_is_an_incremental_scan():
    write_suite()
    land_three(bad=[2])
    scan = run_batches().json["scans"][1]
    assert (scan["scan"]["type"], scan["scan"]["id"]) == ("incremental", 2)
    assert scan["tables"][0]["anomalies"][0]["description"].endswith("during incremental scan #2")
    assert day(2) in sluice("anomalies").out and all(day(number) in sluice("history").out for number in (1, 2, 3))
    assert sluice("show", 2, "--format", "json").json["scan"]["batch"] == day(2)


@pytest.mark.parametrize(
    "arguments, days",
    [
        (["--batch", day(2)], [2]),
        (["--var", f"DAY={day(3)}"], [3]),
        (["--batch", f"{day(2)}..{day(9)}"], [2, 3]),
        (["--batch", f"..{day(2)}"], [1, 2]),
        (["--all-batches"], [1, 2, 3]),
    ],
)
def test_batches_that_are_done_can_be_chosen(arguments, days):
    write_suite(keys=DESTINATIONS)
    land_three()
    run_batches()
    assert verdicts(run_batches(*arguments)) == [(day(number), True) for number in days]
    assert len(ids_in("lake")) == 9


def test_a_batch_that_does_not_exist_is_no_pass():
    write_suite()
    assert run_batches().status == 2
    land_three()
    assert run_batches("--batch", day(9)).status == 2
    assert run_batches("--batch", f"{day(8)}..{day(9)}").status == 2


def test_a_batch_is_not_done_until_it_is_published():
    write_suite(keys=DESTINATIONS)
    land(1)
    assert verdicts(run_batches("--dry-run")) == [(day(1), True)] and not Path("lake").exists()
    assert scanned(run_batches()) == [day(1)] and ids_in("lake") == [101, 102, 103]


def test_editing_the_suite_does_not_publish_the_past_again():
    write_suite(keys=DESTINATIONS)
    land_three()
    run_batches()
    write_suite("not_null: id", "unique: id", keys=DESTINATIONS)
    assert scanned(run_batches()) == []


@pytest.mark.parametrize("keys", ["publish: lake", "publish: lake/dt=${DAY}\nquarantine: held"])
def test_a_destination_must_hold_the_variable(keys):
    write_suite(keys=keys)
    land(1)
    run = run_batches()
    assert (run.status, "${DAY}" in run.err, Path("lake").exists()) == (2, True, False)


@pytest.mark.parametrize("loss", ["file", "row", "history"])
def test_a_loss_is_published_only_when_the_batch_is_named(loss):
    write_suite(keys=DESTINATIONS)
    land(1)
    land(1, [104], name="b.csv")
    run_batches()
    if loss == "file":
        Path(f"landing/dt={day(1)}/b.csv").unlink()
    else:
        land(1, [101, 102])
    if loss == "history":
        shutil.rmtree(".sluice")
    assert (run_batches().status, ids_in("lake")) == (2, [101, 102, 103, 104])
    assert (run_batches("--all-batches").status, len(ids_in("lake"))) == (2, 4)
    assert (run_batches("--batch", day(1)).status, len(ids_in("lake"))) == (0, 3)


def test_a_skipped_batch_is_left_alone_until_it_is_named(history):
    write_suite()
    land_three(bad=[2])
    at = ("--history", history.location)
    run_batches(*at)
    history.text("skip", "orders", "--batch", day(2), "--reason", "lost upstream")
    assert (scanned(run_batches(*at)), states(*at)[day(2)]) == ([], "skipped")
    assert "active" not in history.statuses()
    land(2)
    assert verdicts(run_batches("--batch", day(2), *at)) == [(day(2), True)]
    assert states(*at)[day(2)] == "passed"


def test_an_anomaly_is_resolved_only_by_its_own_batch(history):
    write_suite()
    at = ("--history", history.location)
    land(1, missing=[101])
    run_batches(*at)
    land(2)
    run_batches("--batch", day(2), *at)
    assert [(each["batch"], each["status"]) for each in history.anomalies()] == [(day(1), "active")]
    land(1)
    run_batches(*at)
    assert history.statuses() == ["resolved"]


def test_a_waiver_can_name_one_batch(history):
    write_suite()
    land_three(bad=[1, 2])
    at = ("--history", history.location)
    history.run("check")
    history.waive("not_null(total)", "--batch", day(1))
    assert verdicts(history.run("check", "--format", "json")) == [(day(1), True), (day(2), False)]
    assert states(*at)[day(2)] == "failed"


def test_freshness_judges_an_earlier_batch_at_its_own_date():
    write_suite("freshness: {field: at, max_age: 1d}")
    write(f"landing/dt={day(1)}/a.csv", f"at\n{day(1)}T20:00:00Z\n")
    write(f"landing/dt={day(5)}/a.csv", f"at\n{day(1)}T20:00:00Z\n")
    assert verdicts(run_batches()) == [(day(1), True), (day(5), False)]


def test_an_absent_batch_fails_until_it_comes_or_is_skipped():
    write_suite(keys="expect_every: 1d")
    land(1)
    land(3)
    assert verdicts(run_batches(now=f"{day(4)}T12:00:00Z")) == [(day(1), True), (day(2), False), (day(3), True)]
    land(2)
    assert verdicts(run_batches(now=f"{day(6)}T12:00:00Z"))[:2] == [(day(2), True), (day(4), False)]
    for number in (4, 5):
        assert sluice("skip", "orders", "--batch", day(number), "--reason", "a holiday").status == 0
    assert run_batches(now=f"{day(6)}T12:00:00Z").status == 0


def test_a_backfill_is_compared_with_the_batch_before_it():
    write_suite("row_count: {max_change: 20%}")
    land(1, range(10))
    land(3, range(12))
    land(4, range(13))
    assert run_batches().status == 0
    land(2, range(9))
    assert checks_of(run_batches().json["scans"][0])["row_count"]["status"] == "passed"


def test_a_failing_table_with_no_batches_holds_back_those_that_look_in_it():
    write("customers.csv", "id\n101\n102\n103\n103\n")
    write_suite("exists_in: {field: id, table: customers}", keys="publish: lake/dt=${DAY}")
    write("sluice.yaml", Path("sluice.yaml").read_text() + "  customers: {source: customers.csv, checks: [unique: id]}")
    land(1)
    assert (run_batches().status, Path("lake").exists()) == (1, False)
    write("customers.csv", "id\n101\n102\n103\n")
    assert (verdicts(run_batches()), ids_in("lake")) == ([(None, True), (day(1), True)], [101, 102, 103])


def test_every_report_names_each_batch():
    write_suite()
    land_three(bad=[2])
    run = sluice("check", "--report", "r.xml", "--report", "r.html", "--report", "r.md", "--failed-rows", "bad.csv")
    for text in (run.out, *(Path(name).read_text() for name in ("r.xml", "r.html", "r.md"))):
        assert all(day(number) in text for number in (1, 2, 3))
    assert len(ET.parse("r.xml").findall(".//failure")) == 1
    assert "201" in Path(f"bad.{day(2)}.csv").read_text()


def test_python_gives_each_scan():
    write_suite(keys="publish: lake/dt=${DAY}")
    land_three(bad=[2])
    result = library.check(suite="sluice.yaml")
    assert (result.success, [scan.success for scan in result.scans]) == (False, [True, False, True])
    library.skip(day(2), reason="lost", suite="sluice.yaml")
    assert library.check(suite="sluice.yaml").scans == []
    assert len(library.check(suite="sluice.yaml", batch=day(1)).scans) == 1


def test_a_published_batch_that_fails_later_is_not_done():
    write_suite("not_null: id", keys="publish: lake/dt=${DAY}")
    land(1, missing=[101])
    run_batches()
    write_suite("not_null: total", keys="publish: lake/dt=${DAY}")
    assert run_batches("--batch", day(1)).status == 1
    assert verdicts(run_batches()) == [(day(1), False)]


def test_a_failed_batch_that_is_taken_away_is_absent():
    write_suite(keys="expect_every: 1d")
    land_three(bad=[2])
    run_batches(now=f"{day(4)}T01:00:00Z")
    shutil.rmtree(f"landing/dt={day(2)}")
    shutil.rmtree(f"landing/dt={day(1)}")
    assert verdicts(run_batches(now=f"{day(4)}T01:00:00Z")) == [(day(2), False)]


def test_the_hour_that_summer_time_skips_is_not_expected():
    write_suite(source="in/${DAY}.csv", keys="expect_every: 1h\ntimezone: America/New_York")
    for name in ("01", "03", "03 (copy)"):
        write(f"in/2026-03-08T{name}.csv", "total\n1\n")
    assert [passed for _, passed in verdicts(run_batches(now="2026-03-08T08:30:00Z"))] == [True] * 3


def test_no_file_is_in_two_batches():
    write_suite(source="in/*_${DAY}.csv", keys="publish: lake/${DAY}")
    for name in ("shop_a", "web_shop_a"):
        write(f"in/{name}.csv", "total\n1\n")
    run = run_batches()
    assert (run.status, "both of the batches" in run.err, Path("lake").exists()) == (2, True, False)


def test_a_renamed_partition_is_a_change():
    write_suite(source="in/${DAY}")
    write("in/1/country=US/a.csv", "total\n1\n")
    run_batches()
    Path("in/1/country=US").rename("in/1/country=DE")
    assert scanned(run_batches()) == ["1"]


def test_sql_is_of_one_batch():
    write_suite(keys="expect_every: 1d")
    land(1)
    run = sluice("sql", "--batch", day(1))
    assert (run.status, run.out.count("SELECT")) == (0, 1)
