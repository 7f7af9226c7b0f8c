"""Hostile input and hostile surroundings give a clear message or a closed gate: never a crash, a hang or a pass."""

import gzip
import os
import resource
import signal
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import ROOT, SLUICE, check, sluice, write
from support.waiting import wait_until
from support.workbooks import workbook

NOT_NULL = "checks: [not_null: a]"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(12)
)


def capped():
    """A sanitizer needs more of both."""
    if "SLUICE" not in os.environ:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize(
    "name, content, says",
    [
        ("t.csv", lambda: "a,b\n1," + "x" * (65 << 20) + "\n", "limit of 64 MiB"),
        ("t.csv", lambda: "a," * 100_001 + "b\n", "limit of 100000"),
        ("t.csv.gz", lambda: gzip.compress(b"a\n") + gzip.compress(b"x" * (1 << 24)) * 4000, "limit of 64 MiB"),
        ("t.jsonl", lambda: '{"a":' + "[" * 201 + "]" * 201 + "}\n", "line 1: nesting is deeper than the limit of 200"),
        ("t.json", lambda: "[" * 1_000_000, "cut off"),
    ],
    ids=["record", "columns", "bomb", "nesting", "brackets"],
)
def test_data_past_a_limit(name, content, says):
    run = check(write(name, content()), NOT_NULL, "--threads", "2", preexec_fn=capped)
    assert run.status == 2 and says in run.err


@pytest.mark.parametrize(
    "suite, says",
    [
        (BOMB, "limit of 16 MiB"),
        ("#" * (17 << 20), "limit of 16 MiB"),
        ("checks: " + "[" * 300 + "]" * 300, "limit of 200"),
        ("checks: &x [*x]", "contains it"),
        ("checks: [satisfies: '" + "(" * 100_000 + "a']", "limit of 200"),
        ("checks: [satisfies: '" + "NOT " * 100_000 + "a']", "limit of 200"),
        ("checks: [satisfies: '" + "a + " * 100_000 + "a > 0']", "limit of 200"),
    ],
    ids=range(7),
)
def test_a_suite_past_a_limit(suite, says):
    run = check(write("t.csv", "a\n1\n"), suite, preexec_fn=capped)
    assert run.status == 2 and says in run.err


def test_just_within_the_limits():
    data = write("t.csv", "a," + ",".join(f"c{n}" for n in range(99_999)) + "\n" + "1," * 99_999 + "\n")
    assert (
        check(data, f"checks: [satisfies: '{'(' * 190}a = 1{')' * 190}', not_null: c99998]").checks[1]["failed_rows"]
        == 1
    )


@pytest.mark.parametrize("name", ["t.csv.gz", "t.csv.zst", "t.json", "t.parquet", "t.arrow", "t.arrows", "t.xlsx"])
def test_a_file_cut_anywhere_never_passes(name):
    table = pa.table({"a": [1, 2, 3]})
    if name == "t.parquet":
        pq.write_table(table, name, store_schema=False, write_statistics=False)
    elif name.startswith("t.arrow"):
        with (pa.ipc.new_file if name == "t.arrow" else pa.ipc.new_stream)(name, table.schema) as writer:
            writer.write_table(table)
    elif name == "t.xlsx":
        workbook([["a"], [1]])
    else:
        text = b"a\n1\n2\n"
        write(
            name,
            {
                "t.csv.gz": gzip.compress(text),
                "t.csv.zst": pa.compress(text, "zstd", asbytes=True),
                "t.json": b'[{"a": 1},\n{"a": 2}]',
            }[name],
        )
    whole = Path(name).read_bytes()
    # One table for each length, so that one run reads them all.
    tables = {
        str(size): {"source": write(f"{size}/{name}", whole[:size]), "checks": [{"not_null": "a"}]}
        for size in range(len(whole) + 1)
    }
    results = check(None, {"tables": tables}, "--no-history", preexec_fn=capped).json["tables"]
    assert [int(each["name"]) for each in results if all(check["success"] for check in each["checks"])] == [len(whole)]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data/fuzzed").iterdir()), ids=lambda path: path.name)
def test_what_fuzzing_found(path):
    run = sluice("init", path, preexec_fn=capped)
    assert run.status == 2 and "damaged" in run.err


def keys_file():
    return write("t.csv", "a,b\n" + "".join(f"key-{n % 299_990},1\n" for n in range(300_000)))


def test_spilled_keys_are_exact_and_leave_nothing(tmp_path):
    os.mkdir("spill")
    arguments = [keys_file(), "checks: [unique: a]", "--memory-limit", "1MB", "--no-history"]
    assert check(*arguments, env={"TMPDIR": "spill"}).checks[0]["duplicate_count"] == 10
    full = check(
        *arguments,
        env={"TMPDIR": "spill"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (full.status, os.listdir("spill")) == (2, [])
    assert "temporary file in spill" in full.err
    absent = check(*arguments, env={"TMPDIR": "absent"})
    assert absent.status == 2 and "set TMPDIR" in absent.err


def slow_run():
    """Tiny blocks make a scan last long enough to be disturbed."""
    command = [SLUICE, "check", write("t.csv", "a,b\n" + "12345,1\n" * 3_000_000), "--unique", "a", "--threads", "1"]
    process = subprocess.Popen(
        command,
        env={**os.environ, "SLUICE_BLOCK_BYTES": "4"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(lambda: int(Path(f"/proc/{process.pid}/io").read_text().split("syscr: ")[1].split()[0]) > 5000)
    return process


def test_a_file_that_shrinks_midway():
    process = slow_run()
    os.truncate("t.csv", 1000)
    assert "t.csv changed while it was being read" in process.communicate()[1]
    assert process.returncode == 2


def test_ctrl_c():
    process = slow_run()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("sluice: interrupted\n", -signal.SIGINT)


def test_a_closed_pipe_is_not_a_pass():
    ours, theirs = os.pipe()
    os.close(ours)
    done = subprocess.run(
        [SLUICE, "check", write("t.csv", "a\n1\n"), "--not-null", "a"], stdout=theirs, stderr=subprocess.PIPE, text=True
    )
    assert done.returncode == 2 and "standard output" in done.stderr
