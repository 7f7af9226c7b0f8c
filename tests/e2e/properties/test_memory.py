"""Peak memory stays near --memory-limit, whatever the file's layout and however many threads are allowed."""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import SLUICE, by_name, check, write

pytestmark = pytest.mark.skipif("SLUICE" in os.environ, reason="a sanitizer's own memory would be measured")

MB = 10**6
ROWS = 1_000_000
# A child starts with its parent's peak, so a small process stands between this one and the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024, file=sys.stderr)
"""


def measured(data, suite, limit, *arguments):
    """The table's result, and the peak of resident memory."""
    command = [SLUICE, "check", data, "--suite", write("suite.yaml", json.dumps(suite)), "--format", "json"]
    command += ["--no-history", "--threads", "64", "--memory-limit", limit, *arguments]
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True, text=True)
    assert done.stderr.strip().isdigit(), done.stderr
    return json.loads(done.stdout)["tables"][0], int(done.stderr)


@pytest.fixture(autouse=True)
def leave_nothing_large(tmp_path):
    yield
    for path in tmp_path.glob("*.parquet"):
        path.unlink()


@pytest.fixture(scope="module", params=["one group of giant pages", "random groups"])
def gigabyte(request, tmp_path_factory):
    """Rows of 1 KB in ten columns. `few` is null in one row, and `most` in three of four."""
    folder = tmp_path_factory.mktemp("gigabyte")
    ids = np.arange(ROWS)
    letters = np.random.default_rng(0).integers(65, 91, ROWS * 100, np.uint8)
    texts = pa.StringArray.from_buffers(
        ROWS, pa.py_buffer(np.arange(ROWS + 1, dtype=np.int32) * 100), pa.py_buffer(letters)
    )
    numbers = {"id": ids, "few": pa.array(ids, mask=ids == 7), "most": pa.array(ids, mask=ids % 4 != 0)}
    table = pa.table(numbers | {f"s{n}": texts for n in range(10)})
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    chance = random.Random(0)
    if request.param == "random groups":
        sizes = [int(10 ** chance.uniform(1, 3)) for _ in range(500)] + [
            int(10 ** chance.uniform(4, 5.5)) for _ in range(6)
        ]
        chance.shuffle(sizes)
    else:
        sizes = []
        options |= {"data_page_size": 100 * MB, "max_rows_per_page": ROWS}
    with pq.ParquetWriter(folder / "t.parquet", table.schema, **options) as writer:
        for size in [*sizes, ROWS]:
            writer.write_table(table[:size], row_group_size=ROWS)
            table = table[size:]
    assert (folder / "t.parquet").stat().st_size > 1000 * MB
    yield folder / "t.parquet"
    shutil.rmtree(folder)


def test_checking_a_gigabyte(gigabyte):
    checks = [{"unique": "s0"}, {"unique": ["id", "s1"]}] + [{"not_null": f"s{n}"} for n in range(10)]
    table, peak = measured(gigabyte, {"checks": [{"not_null": "few"}, *checks]}, "256MB")
    assert [each["success"] for each in table["checks"][:13]] == [False] + [True] * 12
    assert peak < 512 * MB


def test_quarantine_and_failed_rows_of_a_gigabyte(gigabyte):
    checks = [{"not_null": "most", "on_fail": "quarantine"}]
    suite = {"publish": "good.parquet", "quarantine": "bad.parquet", "max_quarantined": "80%", "checks": checks}
    _, peak = measured(gigabyte, suite, "256MB", "--failed-rows", "rows.parquet")
    assert np.array_equal(pq.read_table("good.parquet", columns=["id"])["id"], np.arange(0, ROWS, 4))
    bad = np.flatnonzero(np.arange(ROWS) % 4)
    last = pq.read_table(gigabyte, columns=["s9"])["s9"].take(bad)
    for name in ("bad.parquet", "rows.parquet"):
        written = pq.read_table(name, columns=["_row", "s9"])
        assert np.array_equal(written["_row"], bad + 1) and written["s9"].equals(last)
    assert peak < 512 * MB


def test_one_large_row_group_from_duckdb():
    rows = "select i as id from range(20000000) as t(i)"
    duckdb.connect().sql(f"copy ({rows}) to 't.parquet' (row_group_size 20000000)")
    table, peak = measured("t.parquet", {"checks": [{"satisfies": "id < 19999990"}]}, "64MB")
    assert table["checks"][0]["failed_rows"] == 10
    assert peak < 200 * MB


def test_a_thousand_unique_checks():
    numbers = pa.array([*range(9_999), 0])
    pq.write_table(pa.table({f"c{n}": numbers for n in range(1000)}), "t.parquet", use_dictionary=False)
    table, peak = measured("t.parquet", {"checks": [{"unique": f"c{n}"} for n in range(1000)]}, "64MB")
    assert by_name(table["checks"][:1000], "duplicate_count") == {f"unique(c{n})": 1 for n in range(1000)}
    assert peak < 200 * MB


def allowed(which, amount):
    return lambda: resource.setrlimit(which, (amount, amount))


@pytest.mark.parametrize("nested", [False, True])
def test_running_out_of_memory_is_not_called_damage(nested):
    texts = pa.array(["x" * 1000] * 1000)
    column = pa.ListArray.from_arrays(range(1001), texts) if nested else texts
    options = {"use_dictionary": False, "data_page_size": 1 << 30, "max_rows_per_page": ROWS}
    pq.write_table(pa.table({"a": pa.chunked_array([column] * 200)}), "t.parquet", **options)
    run = check("t.parquet", [{"unique": "a"}], "--threads", "1", preexec_fn=allowed(resource.RLIMIT_DATA, 150 * MB))
    assert run.status == 2 and "memory" in run.err and "damaged" not in run.err


@pytest.mark.parametrize("values", [[1], [[1]]], ids=str)
def test_a_page_that_claims_two_gigabytes_is_damage(values):
    pq.write_table(pa.table({"a": values}), "t.parquet", compression="zstd", use_dictionary=False)
    whole = Path("t.parquet").read_bytes()
    assert whole.startswith(b"PAR1\x15\x00\x15") and whole[7] < 128
    assert check("t.parquet", [{"unique": "a"}], preexec_fn=allowed(resource.RLIMIT_DATA, 1000 * MB)).status == 0
    write("t.parquet", whole[:7] + b"\xfe\xff\xff\xff\x0f" + whole[8:])
    run = check("t.parquet", [{"unique": "a"}], preexec_fn=allowed(resource.RLIMIT_DATA, 1000 * MB))
    assert run.status == 2 and "damaged" in run.err


def test_threads_that_cannot_start_are_done_without():
    data = write("t.csv", "a\n" + "1\n" * 2_000_000)
    # Each thread's stack would be larger than all the memory that a process can address.
    run = check(data, [{"unique": "a"}], "--threads", "8", preexec_fn=allowed(resource.RLIMIT_STACK, 1 << 47))
    assert run.checks[0]["duplicate_count"] == 1_999_999


def test_failed_rows_of_sparse_json():
    """Each short record stands for a row of 2,000 cells."""
    data = write("t.jsonl", "".join(f'{{"a":{n},"k{n % 2000}":1}}\n' for n in range(20_000)))
    _, peak = measured(data, {"checks": [{"satisfies": "a % 100 > 0"}]}, "64MB", "--failed-rows", "rows.csv")
    assert len(Path("rows.csv").read_text().splitlines()) == 201
    assert peak < 200 * MB
