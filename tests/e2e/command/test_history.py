import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from support.command import ROOT, by_name, check, sluice, write

SUITE = "checks: [row_count: {max_change: 20%}, not_null: a]"


def scan(rows, missing=0, *arguments, name="t.csv"):
    return check(write(name, "a,b\n" + ",1\n" * missing + "1,1\n" * (rows - missing)), SUITE, *arguments)


def test_max_change_compares_with_the_median_of_passing_scans():
    first = scan(100, name="monday.csv")
    assert (first.status, first.checks[0]["status"]) == (0, "warned")
    assert [scan(rows).status for rows in (120, 10, 10, 100, 121, 80)] == [0, 1, 1, 0, 1, 0]
    assert (
        scan(10).table["anomalies"][0]["failed_checks"][0]["message"]
        == "the row count is 10, more than 20% from 100, the median of the last 4 passing scans"
    )
    assert sluice("history", "--accept", 8).status == 0
    assert [scan(rows).status for rows in (11, 100)] == [0, 1]
    assert "no scan #99" in sluice("history", "--accept", 99).err
    assert Path(".sluice/.gitignore").read_text() == "*\n"


def test_reports_say_since_when():
    assert [scan(10, missing).checks[1].get("failing_since") for missing in (0, 1, 2, 0, 1)] == [None, 2, 2, None, 5]
    text = sluice(
        "check", "t.csv", "-s", "suite.yaml", "--report", "r.md", "--report", "r.html", "--report", "r.xml"
    ).out
    assert all(
        "failing since scan" in report
        for report in (text, *(Path(name).read_text() for name in ("r.md", "r.html", "r.xml")))
    )
    assert "not_null(a)  ✓✗✗✓✗✗  failed rows: 0 1 2 0 1 1" in sluice("history").out


def test_parallel_runs_get_distinct_numbers():
    scan(10, 0, "--no-history")
    assert not Path(".sluice").exists()
    with ThreadPoolExecutor(12) as pool:
        runs = list(pool.map(lambda _: sluice("check", "t.csv", "-s", "suite.yaml", "--format", "json"), range(12)))
    assert sorted(run.json["scan"]["id"] for run in runs) == list(range(1, 13))
    assert len(sluice("history", "--format", "json").json["checks"][1]["trend"]) == 12


def test_a_history_that_cannot_be_written_is_a_warning_unless_it_is_needed():
    write(".sluice", "a file is in the way")
    assert scan(10).status == scan(10, 0, "--no-history").status == 2
    run = check("t.csv", "checks: [not_null: a]")
    assert run.status == 0 and "warning: this scan is not recorded" in run.err


def test_another_database_is_left_alone():
    for name, sql in (("other.db", "CREATE TABLE mine (x)"), ("newer.db", "PRAGMA user_version = 99")):
        with closing(sqlite3.connect(name)) as database:
            database.execute(sql)
        before = Path(name).read_bytes()
        assert scan(10, 0, "--history", name).status == 2
        assert Path(name).read_bytes() == before


def test_a_version_1_history_opens_whole():
    shutil.copy(ROOT / "tests/data/history-v1.db", "old.db")
    past = sluice("history", "--history", "old.db", "--format", "json").json
    assert [(each["id"], each["success"], each["accepted"], each["tables"][0]["rows"]) for each in past["scans"]] == [
        (1, True, False, 100),
        (2, False, True, 50),
        (3, False, False, 52),
    ]
    assert [each["failed_rows"] for each in past["checks"][1]["trend"]] == [0, 0, 2]
    assert Path("old.db").read_bytes() == (ROOT / "tests/data/history-v1.db").read_bytes()
    run = scan(55, 1, "--history", "old.db")
    assert (run.json["scan"]["id"], run.checks[0]["status"], run.checks[1]["failing_since"]) == (4, "passed", 3)


def statuses(suite, rows, *arguments, data="t.csv"):
    text = "c\n" + "".join(f"{country}\n" * count for country, count in rows.items())
    run = sluice("check", write(data, text), "-s", suite, "--format", "json", *arguments)
    return [each["status"] for each in run.checks]


def counts_of(*filters, change="20%"):
    return "checks:\n" + "".join(f'  - row_count: {{max_change: {change}, filter: "{each}"}}\n' for each in filters)


def test_a_checks_past_survives_its_place_its_threshold_and_its_variables():
    rows = {"us": 100, "de": 10}
    write("s.yaml", counts_of("c = 'us'", "c = 'de' AND '${DAY}' <> ''"))
    assert statuses("s.yaml", rows, "--var", "DAY=1", data="monday.csv") == ["warned"] * 2
    write("s.yaml", counts_of("c = 'de' AND '${DAY}' <> ''", "c = 'us'", change="30%"))
    assert statuses("s.yaml", rows, "--var", "DAY=2", data="tuesday.csv") == ["passed"] * 2
    assert statuses("s.yaml", {"us": 10, "de": 100}, "--var", "DAY=3") == ["failed"] * 2


def test_a_new_check_does_not_take_the_past_of_the_one_in_its_place():
    write("s.yaml", counts_of("c = 'us'"))
    statuses("s.yaml", {"us": 10, "de": 10})
    write("s.yaml", counts_of("c = 'de'"))
    assert statuses("s.yaml", {"us": 10, "de": 10}) == ["warned"]


def test_failing_since_follows_the_check():
    checks = ["between: {field: a, max: 0, filter: b = 1}", "between: {field: a, max: 0, filter: b = 2}"]
    check(write("t.csv", "a,b\n1,1\n0,2\n"), f"checks: [{checks[0]}, {checks[1]}]")
    run = check(write("t.csv", "a,b\n1,1\n1,2\n"), f"checks: [{checks[1]}, {checks[0]}]")
    assert by_name(run.checks, "failing_since") == {"between(a)": 2, "between(a) #2": 1}


def test_suites_of_one_name_share_a_history_but_no_past():
    for folder, rows in (("a", 100), ("b", 10)):
        write(f"{folder}/sluice.yaml", "checks: [row_count: {max_change: 20%}]")
        assert statuses(f"{folder}/sluice.yaml", {"x": rows}, "--history", "h.db") == ["warned"]
    assert statuses(str(Path("a/../a/sluice.yaml").absolute()), {"x": 10}, "--history", "h.db") == ["failed"]
    assert sluice("check", "../t.csv", "--history", "../h.db", cwd="b").status == 0
    listed = sluice("history", "--history", "h.db", "-s", "b/sluice.yaml", "--format", "json").json
    assert [each["id"] for each in listed["scans"]] == [2, 4]


def test_with_no_suite_file_a_table_is_known_by_its_columns():
    def since(name, text):
        return check(write(name, text), None, "--not-null", "a", "--history", "h.db").checks[0]["failing_since"]

    assert [since("monday.csv", "a,b\n,1\n"), since("other.csv", "a,c\n,1\n"), since("tuesday.csv", "a,b\n,1\n")] == [
        1,
        2,
        1,
    ]


def test_an_empty_scan_is_never_a_baseline():
    write("s.yaml", "checks: [row_count: {min: 0, max_change: 20%}]")
    assert [statuses("s.yaml", rows)[0] for rows in ({}, {}, {"x": 10}, {})] == ["warned"] * 3 + ["failed"]
    assert "cannot be a baseline" in sluice("history", "--accept", 4).err


def test_accepting_one_table_leaves_the_others():
    table = "{source: %s.csv, checks: [row_count: {max_change: 20%%}]}"

    def scan_both(rows):
        for name in "ab":
            write(f"{name}.csv", "c\n" + "x\n" * rows)
        run = check(None, f"tables: {{a: {table % 'a'}, b: {table % 'b'}}}")
        return [each["checks"][0]["status"] for each in run.json["tables"]]

    assert [scan_both(100), scan_both(10)] == [["warned"] * 2, ["failed"] * 2]
    assert sluice("history", "--accept", 2, "--table", "c").status == 2
    assert sluice("history", "--accept", 2, "--table", "a").out == "Scan #2 is the new baseline of a.\n"
    assert scan_both(10) == ["passed", "failed"]


def test_a_dry_run_reads_the_history_and_leaves_it_as_it_was():
    assert scan(10, 0, "--dry-run").checks[0]["status"] == "warned"
    assert not Path(".sluice").exists()
    shutil.copy(ROOT / "tests/data/history-v1.db", "old.db")
    before = Path("old.db").read_bytes()
    assert [scan(rows, 0, "--history", "old.db", "--dry-run").status for rows in (55, 100)] == [0, 1]
    assert Path("old.db").read_bytes() == before


def test_a_version_1_history_in_another_folder_keeps_its_baselines():
    Path("state").mkdir()
    shutil.copy(ROOT / "tests/data/history-v1.db", "state/old.db")
    assert [scan(rows, 0, "--history", "state/old.db").checks[0]["status"] for rows in (100, 55)] == [
        "failed",
        "passed",
    ]
    assert (
        len(sluice("history", "--history", "state/old.db", "-s", "suite.yaml", "--format", "json").json["scans"]) == 5
    )


def test_a_history_is_a_local_file():
    run = scan(10, 0, "--history", "s3://key:hush@b/h.db")
    assert (run.status, Path("s3:").exists(), "hush" in run.out + run.err) == (2, False, False)
    assert [scan(10, 0, "--history", ":memory:").json["scan"]["id"] for _ in range(2)] == [1, 2]


def test_a_day_with_no_rows_does_not_end_a_run_of_failures():
    assert [scan(rows, min(rows, 1)).checks[1].get("failing_since") for rows in (10, 0, 10)] == [1, None, 1]


def test_a_baseline_survives_a_twin_and_the_spacing_of_its_filter():
    twin = "  - row_count: {min: 5, filter: c = 'us'}\n"
    write("s.yaml", counts_of("c='us'") + twin)
    statuses("s.yaml", {"us": 100})
    for suite in (counts_of("c='us'", change="25%") + twin, counts_of("c  = 'us'")):
        write("s.yaml", suite)
        assert statuses("s.yaml", {"us": 10})[0] == "failed"
