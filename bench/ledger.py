"""Times the cases of ledger_cases.py through each interface. `ledger.py [part of a name]...` times only some."""

import asyncio
import json
import subprocess
import sys
from functools import partial
from typing import Any

import duckdb
import polars as pl

import sluice
from ledger_cases import CASES, DIFF, LedgerCase
from results import HEADER, PAIR_HEADER, Pair, Row, record
from service import connect, serve
from timing import best
from workloads import FOLDER, ROOT, SLUICE, data, ledger, totals

Counts = list[int]
FORMATS = {"csv": "CSV", "parquet": "Parquet"}
SUITE = FOLDER / "ledger.yaml"


def files_of(case: LedgerCase, size: str, ending: str) -> dict[str, str]:
    return {"ledger": data(f"{size}-ledger.{ending}"), "other": data(f"{size}-{case.other}.{ending}")}


def schema_of(path: str) -> pl.Schema:
    return (totals if "totals" in path else ledger)(1000).schema


def suite_of(case: LedgerCase, files: dict[str, str]) -> dict[str, Any]:
    return {
        "tables": {"ledger": {"source": files["ledger"], "checks": case.checks}, "other": {"source": files["other"]}}
    }


def counts_in(result: dict[str, Any]) -> Counts:
    """For each check, its failed groups unless it compares neighbours, or its failed rows, or 1 if it failed."""

    def count(check: dict[str, Any]) -> int:
        if "failed_groups" in check and check["rule"] not in ("sorted", "no_overlap"):
            return int(check["failed_groups"])
        return int(check.get("failed_rows", not check["success"]))

    return [count(check) for check in result["tables"][0]["checks"]]


def in_python(case: LedgerCase, files: dict[str, str]) -> Counts:
    return counts_in(sluice.check(None, suite_of(case, files), table="ledger").to_dict())


def in_duckdb(case: LedgerCase, files: dict[str, str]) -> Counts:
    names: dict[object, str] = {pl.String: "VARCHAR", pl.Int64: "BIGINT", pl.Float64: "DOUBLE"}

    def read(path: str) -> str:
        if path.endswith(".parquet"):
            return f"read_parquet('{path}')"
        columns = {name: names.get(type(kind), "TIMESTAMP") for name, kind in schema_of(path).items()}
        return f"read_csv('{path}', columns={columns}, header=true, auto_detect=false)"

    tables = ", ".join(f"{name} AS (FROM {read(path)})" for name, path in files.items())
    return list(duckdb.execute(f"WITH {tables} {case.sql}").fetchall()[0])


def in_polars(case: LedgerCase, files: dict[str, str], engine: Any) -> Counts:
    def scan(path: str) -> pl.LazyFrame:
        return pl.scan_parquet(path) if path.endswith(".parquet") else pl.scan_csv(path, schema=schema_of(path))

    assert case.polars is not None
    return list(map(int, case.polars(scan(files["ledger"]), scan(files["other"])).collect(engine=engine).row(0)))


def time_command(case: LedgerCase, files: dict[str, str]) -> tuple[float, float, Counts]:
    """The seconds of the whole process, its peak megabytes and its counts."""
    SUITE.write_text(json.dumps(suite_of(case, files)))
    command = [SLUICE, "check", "-s", str(SUITE), "--table", "ledger", "--no-history"]
    first = subprocess.run(
        ["time", "-f", "%M", *command, "--format", "json"], capture_output=True, text=True, check=False
    )
    if first.returncode > 1:
        sys.exit(first.stderr)
    if case is DIFF:
        command = [SLUICE, "diff", files["other"], files["ledger"], "--key", "entry_no"]
    seconds, _ = best(partial(subprocess.run, command, capture_output=True, check=False))
    return seconds, int(first.stderr.split()[-1]) * 1024 / 1e6, counts_in(json.loads(first.stdout))


def time_case(case: LedgerCase, ending: str, goal: float) -> Row:
    sizes = [files_of(case, size, ending) for size in ("10m", "1m", "1k")]
    seconds, megabytes, counts = time_command(case, sizes[0])
    row = Row(f"{case.name}, {FORMATS[ending]}", "10m", goal, {"command": [seconds]}, {"command": megabytes})
    ways = [("library", partial(in_python, case)), ("DuckDB", partial(in_duckdb, case))]
    if case.polars:
        ways += [("Polars", partial(in_polars, case, engine=engine)) for engine in ("streaming", "in-memory")]
    expected = [counts]
    for name, way in ways:
        timings = [best(partial(way, files), 0.1) for files in sizes]
        found = [each for _, each in timings]
        expected += found[len(expected) :]
        if found != expected:
            sys.exit(f"{row.name}: {name} counts {found}, not {expected}")
        earlier = row.seconds.get(name, [float("inf")] * len(sizes))
        row.seconds[name] = [min(before, now) for before, (now, _) in zip(earlier, timings, strict=True)]
    return row


def time_datacompy() -> None:
    files = files_of(DIFF, "10m", "parquet")
    seconds, _, counts = time_command(DIFF, files)
    for library in ("pandas", "Polars"):
        command = [ROOT / ".conda-datacompy/bin/python", ROOT / "bench/datacompy_diff.py", library, *files.values()]
        theirs, found = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
        if [int(found)] != counts:
            sys.exit(f"datacompy on {library} counts {int(found)}, not {counts}")
        record(Pair("`diff`, Parquet, 10M", seconds, f"datacompy on {library}", float(theirs), 10, "ledger"))


def time_cpp_and_http(case: LedgerCase) -> None:
    async def over_http(port: int) -> None:
        connection = await connect(port)
        await connection.scan("ledger", 0.002)
        connection.writer.close()

    for size in ("10m", "1k"):
        files = files_of(case, size, "csv")
        name = f"{case.name}, CSV, {size.replace('m', 'M')}"
        peers = {
            "DuckDB": best(partial(in_duckdb, case, files))[0],
            "Polars": best(partial(in_polars, case, files, "streaming"))[0],
        }
        peer = min(peers, key=peers.__getitem__)
        command = [str(ROOT / "build/bin/bench_library"), json.dumps({"checks": case.checks}), files["ledger"]]
        in_cpp = float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[0])
        record(Pair(f"{name}, in C++", in_cpp, peer, peers[peer], 0, "ledger"))
        SUITE.write_text(json.dumps(suite_of(case, files)))
        with serve("--suite", str(SUITE)) as service:
            served, _ = best(lambda: asyncio.run(over_http(service.port)))
        record(Pair(f"{name}, from POST to result", served, peer, peers[peer], 0, "ledger"))


def time_cases(words: list[str]) -> None:
    duckdb.sql("SET enable_progress_bar = false")
    print(HEADER)
    for case in CASES:
        for ending, goal in zip(FORMATS, case.goals, strict=True):
            if any(word in f"{case.name}, {FORMATS[ending]}" for word in words):
                record(time_case(case, ending, goal))


def time_ledger() -> None:
    time_cases([""])
    print(PAIR_HEADER)
    time_datacompy()
    time_cpp_and_http(CASES[1])


if __name__ == "__main__":
    time_cases(sys.argv[1:])
