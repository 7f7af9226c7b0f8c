"""The hand-written queries that Sluice is timed against. `peers.py GROUP INDEX PEER` times one in its own process."""

import json
import os
import resource
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import duckdb
import polars as pl

import sluice
from cases import GROUPS, Case
from timing import best
from workloads import OUTPUT, data, orders

Counts = list[int]


def schema_of(file: str) -> pl.Schema:
    return pl.Schema({f"c{i}": pl.Int64 for i in range(500)}) if "wide" in file else orders(1000).schema


def scan(file: str) -> pl.LazyFrame:
    path = data(file)
    if file.endswith(".parquet"):
        return pl.scan_parquet(path)
    if file.endswith(".arrow"):
        return pl.scan_ipc(path)
    if file.endswith(".json"):
        return pl.read_json(path, schema={"order_id": pl.String, "order_total": pl.Float64}).lazy()
    if file.endswith(".jsonl"):
        return pl.scan_ndjson(path, schema=schema_of(file))
    if file.endswith("latin1.csv"):
        return pl.read_csv(path, encoding="latin-1", columns=["order_id", "order_total"]).lazy()
    if file.endswith("comma.csv"):
        return pl.scan_csv(path, schema=schema_of(file), separator=";", decimal_comma=True)
    return pl.scan_csv(f"{path}/*.csv" if os.path.isdir(path) else path, schema=schema_of(file))


def table(file: str) -> str:
    path = data(file)
    if file.endswith(".parquet"):
        return f"read_parquet('{path}')"
    names: dict[object, str] = {pl.String: "VARCHAR", pl.Int64: "BIGINT", pl.Float64: "DOUBLE"}
    columns = {name: names.get(type(kind), "TIMESTAMP") for name, kind in schema_of(file).items()}
    if ".json" in file:
        return f"read_json('{path}', columns={columns}, format='{'nd' if file.endswith('l') else 'array'}')"
    reading = {"latin1.csv": ", encoding='latin-1'", "comma.csv": ", delim=';', decimal_separator=','"}
    return f"""read_csv('{path}{"/*.csv" if os.path.isdir(path) else ""}', columns={columns}, header=true, auto_detect=false, quote='"', escape='"'{reading.get(file.split("-")[1], "")})"""


def row(sql: str) -> Counts:
    return list(duckdb.execute(sql).fetchall()[0])


def duckdb_plain(case: Case) -> Counts:
    source = table(case.file)
    if case.job == "lookup":
        return row(f"SELECT count(*) FROM {source} o ANTI JOIN {table(case.users())} u ON o.user_id = u.id")
    if case.job == "reconcile":
        return row(f"SELECT ((SELECT sum(user_id) FROM {source}) <> (SELECT sum(id) FROM {table(case.users())}))::INT")
    if case.job == "failed":
        return row(f"COPY (FROM {source} WHERE {case.checks[0].condition}) TO '{case.options()['failed_rows']}'")
    if case.job == "profile":
        duckdb.sql(f"SUMMARIZE SELECT * FROM {source}").fetchall()
        return []
    if case.job == "spill":
        # count(DISTINCT) runs out of memory at this limit, so this is the quickest exact query that does not.
        duckdb.sql(
            f"SET memory_limit = '512MB'; SET temp_directory = '{OUTPUT}/spill'; SET preserve_insertion_order = false"
        )
        repeated = f"SELECT hash(order_id) FROM {source} GROUP BY 1 HAVING count(*) > 1"
        return row(f"SELECT count(*) - count(DISTINCT order_id) FROM {source} WHERE hash(order_id) IN ({repeated})")
    if case.job == "split":
        duckdb.sql(f"CREATE OR REPLACE TEMP TABLE t AS FROM {source}")
        later = (
            "SELECT order_id, min(rowid) AS kept FROM t WHERE order_total IS NOT NULL GROUP BY 1 HAVING count(*) > 1"
        )
        duckdb.sql(
            f"CREATE OR REPLACE TEMP TABLE bad AS SELECT t.rowid AS n FROM t LEFT JOIN ({later}) USING (order_id) WHERE order_total IS NULL OR t.rowid > kept"
        )
        ending = case.file.rsplit(".")[-1]
        for name, test in (("good", "NOT IN"), ("bad", "IN")):
            duckdb.sql(f"COPY (FROM t WHERE rowid {test} (FROM bad)) TO '{OUTPUT}/{name}.{ending}'")
        return row("SELECT count(*) FROM bad")
    return row(f"SELECT {', '.join(check.sql for check in case.checks)} FROM {source}")


def counts(frame: pl.LazyFrame, expressions: list[pl.Expr]) -> Counts:
    return list(
        frame.select(each.alias(str(i)) for i, each in enumerate(expressions)).collect(engine="streaming").row(0)
    )


def save(frame: pl.LazyFrame, path: str) -> None:
    if path.endswith(".csv"):
        frame.sink_csv(path)
    else:
        frame.sink_parquet(path, compression="snappy")


def polars_split(case: Case) -> Counts:
    text = case.file.endswith(".csv")
    frame = (pl.scan_csv(data(case.file), infer_schema=False) if text else scan(case.file)).collect(engine="streaming")
    filled = pl.col("order_total").is_not_null()
    good = frame.select(filled & pl.when(filled).then("order_id").is_first_distinct()).to_series()
    for name, part in (("good", frame.lazy().filter(good)), ("bad", frame.lazy().filter(~good))):
        save(part, f"{OUTPUT}/{name}.{'csv' if text else 'parquet'}")
    return [len(good) - int(good.sum())]


def polars_plain(case: Case) -> Counts:
    if case.job == "lookup":
        return counts(
            scan(case.file).join(scan(case.users()), left_on="user_id", right_on="id", how="anti"), [pl.len()]
        )
    if case.job == "reconcile":
        sums = [counts(scan(file), [pl.sum(name)]) for file, name in ((case.file, "user_id"), (case.users(), "id"))]
        return [int(sums[0] != sums[1])]
    if case.job == "failed":
        failing = scan(case.file).filter(case.checks[0].mask).collect(engine="streaming")
        save(failing.lazy(), case.options()["failed_rows"])
        return [failing.height]
    if case.job == "split":
        return polars_split(case)
    return counts(scan(case.file), [check.polars for check in case.checks])


def polars_tuned(case: Case) -> Counts:
    """An expert's exact rewrite of `unique`: sort the keys' hashes, and compare real keys only where those repeat."""
    frame = scan(case.file)
    place, key = next((i, check.key) for i, check in enumerate(case.checks) if check.key)
    others = frame.select(check.polars.alias(str(i)) for i, check in enumerate(case.checks) if i != place)
    totals, keys = pl.collect_all([others, frame.select(*key, hashed=pl.col(key[0]).hash())], engine="streaming")
    hashes = keys["hashed"].sort()
    suspects = keys.filter(pl.col("hashed").is_in(hashes.filter(hashes == hashes.shift()).implode()))
    result = list(totals.row(0))
    result.insert(place, suspects.height - suspects.n_unique(key))
    return result


def check_counts(result: dict[str, Any]) -> Counts:
    """For each check of the first table, its failed rows, or 1 if it is about the table and failed."""
    return [check.get("failed_rows", int(not check["success"])) for check in result["tables"][0]["checks"]]


def counts_of(case: Case, result: dict[str, Any]) -> Counts:
    """The same counts, from Sluice's result."""
    return [result["tables"][0]["quarantined_rows"]] if case.job == "split" else check_counts(result)


def library(case: Case) -> Counts:
    options: Any = case.options()
    return counts_of(case, sluice.check(None, case.suite(), **options).to_dict())


PEERS: dict[str, Callable[[Case], Counts]] = {
    "library": library,
    "DuckDB": duckdb_plain,
    "Polars": polars_plain,
    "tuned": polars_tuned,
}


def peers_for(case: Case) -> list[str]:
    if case.job in ("profile", "spill"):
        return ["DuckDB"]
    peers = ["library", "DuckDB", "Polars"]
    if ".arrow" in case.file:
        # DuckDB reads Arrow IPC only through an extension.
        peers.remove("DuckDB")
    if case.tuned:
        peers.append("tuned")
    return peers


def main() -> None:
    case, peer = GROUPS[sys.argv[1]][int(sys.argv[2])], sys.argv[3]
    duckdb.sql("SET enable_progress_bar = false")
    sizes = [case] if peer == "tuned" or case.job == "profile" else case.sizes()
    timings = [best(partial(PEERS[peer], each), 0.6 if each is case else 0.1) for each in sizes]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps([[seconds for seconds, _ in timings], megabytes, [found for _, found in timings]]))


if __name__ == "__main__":
    main()
