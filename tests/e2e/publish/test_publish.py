"""--failed-rows, --publish and --quarantine."""

import csv
import gzip
import json
import os
import resource
import signal
import subprocess
import time
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.command import SLUICE, by_name, check, sluice, write
from support.outputs import files_in, limited, read

SUITE = "checks: [not_null: {field: total, on_fail: quarantine}, unique: {field: id, on_fail: quarantine}]"
GOOD = "".join(f"{n},7\n" for n in range(2, 102))
PATHS = ["--publish", "good.csv", "--quarantine", "bad.csv"]


def test_a_good_replay_survives_a_broken_first_copy():
    run = check(write("t.csv", f"id,total\n1,\n1,5\n{GOOD}2,8\n"), SUITE, *PATHS)
    assert (run.status, run.table["published_rows"], run.table["quarantined_rows"]) == (0, 101, 2)
    assert by_name(run.checks, "status") == {"not_null(total)": "quarantined", "unique(id)": "quarantined"}
    assert read("good.csv") == f"id,total\n1,5\n{GOOD}"
    assert (
        read("bad.csv") == "id,total,_file,_row,_failed_checks\n1,,t.csv,1,not_null(total)\n2,8,t.csv,103,unique(id)\n"
    )


@pytest.mark.parametrize(
    "suite, arguments, says",
    [
        (SUITE, ["--publish", "good.csv"], "closes the gate"),
        (SUITE, [*PATHS, "--max-quarantined", "1"], "max_quarantined: 1"),
        (SUITE, [*PATHS, "--max-quarantined", "1.5%"], "max_quarantined: 1.5%"),
        (SUITE[:-1] + ", row_count: {min: 102}]", PATHS, "left after quarantine"),
        (SUITE[:-1] + ", length: {field: id, max: 1}]", PATHS, "the length of id"),
    ],
)
def test_a_closed_gate_changes_nothing(suite, arguments, says):
    write("good.csv", "old")
    run = check(write("t.csv", f"id,total\n0,\n1,\n{GOOD}"), suite, *arguments)
    assert (run.status, read("good.csv"), os.path.exists("bad.csv")) == (1, "old", False)
    assert says in run.out and "published_rows" not in run.out


def test_quarantine_must_leave_no_orphans():
    write("users.csv", f"id,total\n1,\n{GOOD}")
    write("orders.csv", "user_id\n1\n")
    users = f"{{source: users.csv, publish: good.csv, quarantine: bad.csv, {SUITE}}}"
    run = check(
        None,
        f"tables:\n  users: {users}\n  orders: {{source: orders.csv, checks: [exists_in: {{field: user_id, table: users, to: id}}]}}",
    )
    assert (run.status, run.json["tables"][1]["checks"][0]["failed_rows"], os.path.exists("good.csv")) == (1, 1, False)


def test_two_keys_pick_among_what_the_other_leaves():
    suite = [{"unique": {"field": field, "on_fail": "quarantine"}} for field in ("id", "v")]
    assert check(write("t.csv", "id,v\n1,a\n2,a\n2,b\n"), suite, *PATHS, "--max-quarantined", 1).status == 0
    assert read("good.csv") == "id,v\n1,a\n2,b\n"


def test_rows_that_are_skipped_are_not_published():
    assert check(write("t.csv", "id,total\n1,5\n,\n"), SUITE, "--skip-empty-rows", "--publish", "good.csv").status == 0
    assert read("good.csv") == "id,total\n1,5\n"


def test_a_second_quarantine_keeps_the_first_ones_columns():
    check(write("t.csv", "id,total,_row\n1,5,8\n2,,9\n"), SUITE, *PATHS, "--max-quarantined", 1)
    assert read("bad.csv") == "id,total,_row,_file,_row (2),_failed_checks\n2,,9,t.csv,2,not_null(total)\n"


def test_an_empty_quarantine_replaces_the_last():
    write("bad.csv", "old")
    original = f"\ufeffid,total\r\n\r\n{GOOD}1, 5.00"
    assert check(write("t.csv", original), SUITE, *PATHS).status == 0
    assert (read("good.csv"), read("bad.csv")) == (original, "\ufeffid,total,_file,_row,_failed_checks\r\n")


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_records_are_published_byte_for_byte(encoding):
    kept = 'id;total;note\r\n1;5;"café\n""x"""\r\n2; 6 ;5" pipe'
    data = write("t.csv.gz", gzip.compress(kept.replace("2; 6", "3;;\r\n4;4;4;4\r\n2; 6").encode(encoding)))
    run = check(
        data,
        SUITE[:-1] + ", well_formed: {on_fail: quarantine}]",
        "--encoding",
        encoding,
        "--publish",
        "good.csv.gz",
        "--quarantine",
        "bad.csv",
        "--max-quarantined",
        "50%",
    )
    assert (run.status, gzip.decompress(Path("good.csv.gz").read_bytes())) == (0, kept.encode(encoding))
    assert Path("bad.csv").read_bytes().decode(encoding).splitlines()[1:] == [
        "3;;;t.csv.gz;2;not_null(total)",
        '"4;4;4;4";;;t.csv.gz;3;well_formed',
    ]


def test_json():
    lines = ['{"id": 1,  "total": 1.10}\n', "{}\n", '{"id":2,"total":1e3}']
    options = ["--max-quarantined", "1"]
    assert (
        check(
            write("t.jsonl", "".join(lines)), SUITE, "--publish", "good.jsonl", "--quarantine", "bad.jsonl", *options
        ).status
        == 0
    )
    assert read("good.jsonl") == lines[0] + lines[2]
    assert json.loads(read("bad.jsonl")) == {"_file": "t.jsonl", "_row": 2, "_failed_checks": "not_null(total)"}
    assert (
        check(
            write("t.json", f"[{','.join(lines)}]"),
            SUITE,
            "--publish",
            "good.json",
            "--quarantine",
            "bad.json",
            *options,
        ).status
        == 0
    )
    assert ([row["id"] for row in json.loads(read("good.json"))], len(json.loads(read("bad.json")))) == ([1, 2], 1)


def values_of(table):
    """With `at` as a count, since Python's times have no nanoseconds."""
    return table.drop_columns("at").append_column("at", table["at"].cast(pa.int64())).to_pylist()


@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_columnar_values_and_types_are_untouched(ending):
    rows = range(9000)
    table = pa.table(
        {
            "id": pa.array([n % 8990 for n in rows], pa.uint16()),
            "total": [None if n % 1000 == 999 else Decimal(n) / 100 for n in rows],
            "kind": pa.array([str(n % 3) for n in rows]).dictionary_encode(),
            "lines": [[{"sku": str(n), "tags": [n] * (n % 3)}] * (n % 4) if n % 7 else None for n in rows],
            "at": pa.array(rows, pa.timestamp("ns", "Asia/Tokyo")),
        }
    ).replace_schema_metadata({"owner": "finance"})
    if ending == "parquet":
        pq.write_table(table, "t.parquet", row_group_size=5000, data_page_size=2000, compression="zstd")
    else:
        with pa.ipc.new_file("t.arrow", table.schema) as writer:
            writer.write_table(table, max_chunksize=5000)
    load = pq.read_table if ending == "parquet" else lambda name: pa.ipc.open_file(name).read_all()
    assert check(f"t.{ending}", SUITE, "--publish", f"good.{ending}", "--quarantine", f"bad.{ending}").status == 0
    original, good, bad = (load(f"{name}.{ending}") for name in ("t", "good", "bad"))
    aside = [n for n in rows if n % 1000 == 999 or n >= 8990]
    assert bad.schema.types[:-3] == original.schema.types
    assert good.schema.equals(original.schema, check_metadata=True)
    assert values_of(good) == values_of(original.take([n for n in rows if n not in aside]))
    assert values_of(bad.select(original.column_names)) == values_of(original.take(aside))
    assert bad["_row"].to_pylist() == [n + 1 for n in aside]


def test_many_files_mirror_and_a_foreign_file_is_never_deleted():
    write("in/day=1/a.csv", f"id,total\n{GOOD}")
    write("in/day=2/a.csv", "id,total\n1,5\n2,5\n")
    arguments = ["--publish", "out", "--quarantine", "held"]
    assert check("in", SUITE, *arguments).status == 0
    assert files_in("out") == {"day=1/a.csv": f"id,total\n{GOOD}".encode(), "day=2/a.csv": b"id,total\n1,5\n"}
    os.remove("in/day=1/a.csv")
    assert check("in", SUITE, *arguments).status == 0
    assert list(files_in("out")) == list(files_in("held")) == ["day=2/a.csv"]
    write("out/day=2/notes.txt", "mine")
    before = files_in("out")
    run = check("in", SUITE, *arguments)
    assert (run.status, files_in("out")) == (2, before)
    assert "notes.txt, which Sluice did not publish" in run.err


@pytest.mark.parametrize(
    "data, arguments, says",
    [
        ("in/t.csv", ["--publish", "in/t.csv"], "one of the inputs"),
        ("in/t.csv", ["--publish", "link.csv"], "one of the inputs"),
        ("in/t.csv", ["--failed-rows", "./in/../in/t.csv"], "one of the inputs"),
        ("in/t.csv", ["--publish", "in"], "one of the inputs"),
        ("in/*.csv", ["--publish", "in/next.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/out.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/a/b/out.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/out/"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "a.csv", "--quarantine", "in/held.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--failed-rows", "in/rows.csv"], "one of the inputs"),
        ("i*", ["--report", "in/r.json"], "one of the inputs"),
        ("in", ["--publish", "in/out"], "being checked"),
        ("in/t.csv", ["--publish", "a.csv", "--quarantine", "a.csv"], "another output"),
        ("in/t.csv", ["--publish", "a.parquet"], "input's format"),
        ("in/t.csv", ["--quarantine", "a.csv"], "needs `publish`"),
        ("in/t.csv", ["--publish", "pipe"], "not an ordinary file"),
        ("in/t.csv", ["--report", "a.pdf"], "must end with"),
    ],
)
def test_unsafe_outputs_are_refused(data, arguments, says):
    write("in/t.csv", f"id,total\n{GOOD}")
    os.symlink("in/t.csv", "link.csv")
    os.mkfifo("pipe")
    run = check(data, SUITE, *arguments)
    assert (run.status, files_in("in")) == (2, {"t.csv": f"id,total\n{GOOD}".encode()})
    assert says in run.err


def test_a_replaced_file_stays_private():
    os.chmod(write("good.csv", "old"), 0o600)
    assert check(write("t.csv", f"id,total\n{GOOD}"), SUITE, *PATHS).status == 0
    assert os.stat("good.csv").st_mode & 0o777 == 0o600


def test_an_output_is_kept_from_tables_that_the_run_leaves_out():
    write("t.csv", f"id,total\n{GOOD}")
    suite = "tables:\n  a: {source: t.csv, checks: [unique: id]}\n  b: {source: 'b/**/*.csv', checks: [unique: id]}"
    assert "one of the inputs" in check(None, suite, "--table", "a", "--publish", "b/t.csv").err
    assert check(None, suite, "--table", "a", "--publish", "c/t.csv").status == 0


def test_one_table_may_feed_the_next():
    write("raw.csv", "id\n1\n")
    suite = """tables:
      raw: {source: raw.csv, publish: lake/clean.csv, checks: [not_null: id]}
      clean: {source: %s, checks: [unique: id]}"""
    assert [check(None, suite % "lake/clean.csv", "--table", name).status for name in ("raw", "clean")] == [0, 0]
    assert check(None, suite % "lake/*.csv", "--table", "raw").status == 2


def test_what_a_replaced_folder_held_stays_private():
    def access(name):
        facts = os.stat(name)
        return facts.st_mode & 0o777, facts.st_uid, facts.st_gid

    for name in ("day=1/a.csv", "day=1/b.csv"):
        write(f"in/{name}", "id,total\n1,5\n")
    assert check("in", "checks: [not_null: id]", "--publish", "out").status == 0
    modes = {"out": 0o750, "out/day=1": 0o700, "out/day=1/a.csv": 0o600, "out/day=1/b.csv": 0o640}
    for name, mode in modes.items():
        os.chmod(name, mode)
        if os.geteuid() == 0:
            os.chown(name, 4321, 8765)
    before = {name: access(name) for name in modes}
    write("in/day=2/c.csv", "id,total\n1,5\n")
    assert check("in", "checks: [not_null: id]", "--publish", "out").status == 0
    assert {name: access(name) for name in modes} == before
    assert (access("out/day=2"), access("out/day=2/c.csv")) == (before["out/day=1"], before["out/day=1/a.csv"])


@pytest.mark.parametrize("length", [48, 250])
def test_folders_with_long_names_have_their_own_lists(length):
    write("in/a.csv", f"id,total\n{GOOD}")
    for _ in range(3):
        assert check("in", SUITE, "--publish", "x" * length + "good", "--quarantine", "x" * length + "bad").status == 0


def test_the_first_releases_list_is_honoured():
    name = "x" * 60
    facts = os.stat(write(f"{name}/old.csv", "id\n1\n"))
    write(f".{name[:48]}.sluice", '"old.csv" 5 {}.{}'.format(*divmod(facts.st_mtime_ns, 10**9)))
    write("in/a.csv", f"id,total\n{GOOD}")
    assert (check("in", SUITE, "--publish", name).status, os.listdir(name)) == (0, ["a.csv"])


@pytest.mark.parametrize("ending", ["/t.csv", "/t/"])
def test_more_tables_than_descriptors(ending):
    write("t.csv", "id,total\n1,5\n2,\n")
    keys = {"source": "t.csv", "max_quarantined": 1, "checks": [{"not_null": "total", "on_fail": "quarantine"}]}
    tables = {f"t{n}": {**keys, "publish": f"out/{n}{ending}", "quarantine": f"held/{n}{ending}"} for n in range(45)}
    run = check(None, {"tables": tables}, preexec_fn=limited(resource.RLIMIT_NOFILE, 32))
    assert (run.status, len(run.json["written"]), len(list(Path("out").rglob("t.csv")))) == (0, 90, 45)


def test_published_zstd_has_a_checksum():
    assert check(write("t.csv", f"id,total\n{GOOD}"), SUITE, "--publish", "good.csv.zst").status == 0
    damaged = bytearray(Path("good.csv.zst").read_bytes())
    assert damaged[4] & 0b100, "the frame header's Content_Checksum_flag"
    damaged[-1] ^= 1
    assert (check("good.csv.zst", SUITE).status, check(write("bad.csv.zst", damaged), SUITE).status) == (0, 2)


def test_a_json_key_named_as_an_added_column_is_found_however_late():
    good = "".join(f'{{"id":{n},"total":5}}\n' for n in range(5000))
    paths = ["--publish", "good.jsonl", "--quarantine", "bad.jsonl"]
    assert check(write("t.jsonl", good + '{"id":-1,"_row":"mine"}\n'), SUITE, *paths).status == 0
    assert json.loads(read("bad.jsonl")) == {
        "id": -1,
        "_row": "mine",
        "_file": "t.jsonl",
        "_row (2)": 5001,
        "_failed_checks": "not_null(total)",
    }


@pytest.mark.parametrize(
    "name, good, bad, options",
    [
        ("jsonl", '{"id":1,"total":5}\n', '{"id":2}\n', []),
        ("csv", "1,5\n", "2,\n", ["--header", "id,total"]),
    ],
)
def test_a_part_that_would_be_blank_is_left_out(name, good, bad, options):
    write(f"in/a.{name}", good)
    write(f"in/b.{name}", bad)
    assert check("in", SUITE, *options, "--publish", "out", "--quarantine", "held", "--max-quarantined", 1).status == 0
    assert (os.listdir("out"), os.listdir("held")) == ([f"a.{name}"], [f"b.{name}"])
    assert check("out", SUITE, *options).status == 0


@pytest.mark.parametrize(
    "kept, more, says",
    [
        ('{"id":1}\n', "", 'have the key "tip"'),
        ('{"id":1,"tip":null}\n', "", None),
        ('{"id":1}\n{"id":3,"tip":1}\n', "", None),
        ("", ", row_count: {min: 0}", "an empty file"),
    ],
)
def test_json_that_could_not_be_checked_again_is_not_published(kept, more, says):
    suite = f"max_quarantined: 1\nchecks: [between: {{field: tip, max: 5, on_fail: quarantine}}{more}]"
    paths = ["--publish", "good.jsonl", "--quarantine", "bad.jsonl"]
    run = check(write("t.jsonl", '{"id":2,"tip":9}\n' + kept), suite, *paths)
    if says:
        assert (run.status, os.path.exists("good.jsonl")) == (1, False) and says in run.checks[0]["notes"][-1]
    else:
        assert (run.status, check("good.jsonl", suite).status) == (0, 0)


@pytest.mark.parametrize(
    "data, publish, expected",
    [
        ("p/day=1", "out", "out/day=1/a.csv"),
        ("p/day=1/*.csv", "out", "out/day=1/a.csv"),
        ("p/day=1/a.csv", "out/", "out/day=1/a.csv"),
        ("p/day=1", "out/day=1", "out/day=1/a.csv"),
        ("p", "out/day=1", "out/day=1/a.csv"),
        ("p/day=1/a.csv", "out/day=1/b.csv", "out/day=1/b.csv"),
        ("p/day=1", "out/day=2", "out/day=2/day=1/a.csv"),
    ],
)
def test_a_partition_is_kept_and_not_repeated(data, publish, expected):
    write("p/day=1/a.csv", "id\n1\n")
    suite = "checks: [between: {field: day, max: 1}]"
    assert check(data, suite, "--publish", publish).status == 0
    assert ([str(path) for path in Path("out").rglob("*.csv")], check(publish, suite).status) == ([expected], 0)


def test_one_file_cannot_drop_a_partition_that_is_checked():
    data = write("p/day=1/a.csv", "id\n1\n")
    assert "only a partition folder" in check(data, "checks: [not_null: day]", "--publish", "a.csv").err
    assert check(data, "checks: [not_null: id]", "--publish", "a.csv").status == 0


def test_failed_rows_are_all_there_and_cannot_run():
    data = write("t.csv", "id,total,note\n" + "1,,=cmd()\n" * 50 + "2,-5,+1 555\n2,-5,@x\n")
    for name in ("rows.csv", "rows.jsonl", "rows.parquet"):
        assert check(data, "checks: [not_null: total, unique: id]", "--failed-rows", name).status == 1
    as_csv = list(csv.DictReader(read("rows.csv").splitlines()))
    as_json = [json.loads(line) for line in read("rows.jsonl").splitlines()]
    assert as_json == pq.read_table("rows.parquet").to_pylist()
    assert (len(as_json), as_json[1]) == (
        51,
        {
            "id": "1",
            "total": None,
            "note": "=cmd()",
            "_file": "t.csv",
            "_row": 2,
            "_failed_checks": "not_null(total); unique(id)",
        },
    )
    assert [(row["total"], row["note"]) for row in as_csv[-2:]] == [("", "'=cmd()"), ("-5", "'@x")]


@pytest.mark.parametrize("tuning", ["default", "tiny", "sse2"])
@pytest.mark.parametrize("keep", ["first", "last", "none"])
def test_failed_rows_keep_their_order_on_many_threads(tuning, keep):
    rows = [{"id": f"k{n % 3}" if n < 900 else None, "total": None if n % 2 else n} for n in range(1000)]
    os.mkdir("parts")
    pq.write_table(pa.table({"id": ["clean"], "total": [1]}), "parts/0.parquet")
    for part in (1, 2):
        pq.write_table(pa.Table.from_pylist(rows[part * 500 - 500 : part * 500]), f"parts/{part}.parquet")
    kept = {"first": {0, 1, 2, 900}, "last": {897, 898, 899, 999}, "none": set()}[keep]
    expected = [
        {**row, "_file": f"parts/{n // 500 + 1}.parquet", "_row": n % 500 + 1}
        for n, row in enumerate(rows)
        if n % 2 or n not in kept
    ]
    suite = [{"not_null": "total"}, {"unique": {"field": "id", "keep": keep}}]
    for name in ("rows.jsonl", "rows.parquet"):
        assert check("parts", suite, "--failed-rows", name, tuning=tuning).checks[1]["failed_rows"] == 1000 - len(kept)
    found = pq.read_table("rows.parquet").to_pylist()
    assert found == [json.loads(line) for line in read("rows.jsonl").splitlines()]
    assert [{key: row[key] for key in expected[0]} for row in found] == expected


@given(
    st.lists(
        st.tuples(st.sampled_from(["1", "2", "3", "4", ""]), st.sampled_from(["5", "", "x", '"a\nb"', "1,2"])),
        max_size=12,
    ),
    st.sampled_from(["first", "last", "none"]),
)
def test_published_plus_quarantined_is_the_input(rows, keep):
    records = [f"{n},{key},{total}\n" for n, (key, total) in enumerate([("0", "5"), *rows])]
    rules = [
        {"unique": {"field": "id", "keep": keep}},
        {"not_null": {"field": "total"}},
        {"between": {"field": "total", "min": 0}},
        {"well_formed": {}},
    ]
    run = check(
        write("t.csv", "n,id,total\n" + "".join(records)),
        [{**rule, "on_fail": "quarantine"} for rule in rules],
        *PATHS,
        "--max-quarantined",
        "100%",
        "--no-history",
        tuning="tiny",
    )
    assert run.status == 0, run
    with open("bad.csv", newline="") as bad:
        aside = [int(row["_row"]) - 1 for row in csv.DictReader(bad)]
    assert read("good.csv") == "n,id,total\n" + "".join(record for n, record in enumerate(records) if n not in aside)
    assert len(set(aside)) == run.table["quarantined_rows"]
    assert check("good.csv", rules, "--no-history").status == 0


def big_input():
    for part in range(3):
        write(f"in/{part}.csv", "id,total\n0,\n" + "".join(f"{part}-{n},1234567\n" for n in range(60_000)))
    return [SLUICE, "check", "-s", write("suite.yaml", SUITE), "--no-history"]


@pytest.mark.parametrize("data, paths", [("in", ["out", "held"]), ("in/0.csv", ["out/t.csv", "held/t.csv"])])
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_at_any_moment_leaves_the_old_or_the_new(data, paths, blow):
    command = [*big_input(), data, "--publish", paths[0], "--quarantine", paths[1]]
    inputs = files_in("in")

    def state():
        return [
            {name: content for name, content in files_in(folder).items() if not name.startswith((".", "_earlier"))}
            for folder in ("out", "held")
        ]

    def publish_old():
        write("small/0.csv", f"id,total\n1,\n{GOOD}")
        assert (
            subprocess.run(
                [each.replace("in", "small", 1) if each == data else each for each in command],
                stdout=subprocess.DEVNULL,
            ).returncode
            == 0
        )
        return state()

    start = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    seconds, new = time.monotonic() - start, state()
    for step in range(16):
        old = publish_old()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(seconds * step / 14)
            process.send_signal(blow)
        assert state() in (old, [old[0], new[1]], new)
    publish_old()
    assert files_in("in") == inputs
    assert not [name for name in os.listdir() if ".sluice-" in name]


@pytest.mark.parametrize("data", ["in", "in/0.csv"])
def test_running_out_of_room_changes_nothing(data):
    command = [*big_input()[1:], data, "--publish", "out", "--quarantine", "held"]
    before = files_in(".")
    run = sluice(*command, preexec_fn=limited(resource.RLIMIT_FSIZE, 500_000))
    assert (run.status, files_in(".")) == (2, before)
    assert "File too large" in run.err
