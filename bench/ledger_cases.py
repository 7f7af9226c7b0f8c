"""Checks that compare rows with each other: for Sluice, as DuckDB's SQL and in Polars. All three give the same counts."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

# Given the ledger and the other table, a query with one row of counts.
PolarsQuery = Callable[[pl.LazyFrame, pl.LazyFrame], pl.LazyFrame]


@dataclass
class LedgerCase:
    name: str
    checks: list[dict[str, object]]
    # Of the tables `ledger` and `other`.
    sql: str
    polars: PolarsQuery | None
    # On CSV, and on Parquet.
    goals: tuple[float, float] = (1, 1)
    other: str = "totals"


def grouped(name: str, key: str, fewest: int, most: int) -> list[LedgerCase]:
    checks: list[dict[str, object]] = [
        {"row_count": {"min": fewest, "group_by": key}},
        {"not_null": {"field": "amount", "coverage": "99.95%", "group_by": key}},
        {"aggregate": {"field": "amount", "of": "sum", "max": most, "group_by": key}},
    ]
    too_few = (pl.col("n") < fewest).sum().alias("a")
    others = [
        (pl.col("filled").cast(pl.Int64) * 10_000 < pl.col("n").cast(pl.Int64) * 9995).sum().alias("b"),
        ((pl.col("total").round(2) > most) | (pl.col("filled") == 0)).sum().alias("c"),
    ]
    figures = {"n": pl.len(), "filled": pl.count("amount"), "total": pl.sum("amount")}
    return [
        LedgerCase(
            f"`row_count`, {name}",
            checks[:1],
            f"SELECT count(*) FILTER (n < {fewest}) FROM (SELECT count(*) AS n FROM ledger GROUP BY {key})",
            lambda ledger, _: ledger.group_by(key).agg(n=pl.len()).select(too_few),
            goals=(3, 2),
        ),
        LedgerCase(
            f"Count, coverage and sum, {name}",
            checks,
            f"SELECT count(*) FILTER (n < {fewest}), count(*) FILTER (filled * 10000 < n * 9995), "
            f"count(*) FILTER (round(total, 2) > {most} OR filled = 0) "
            f"FROM (SELECT count(*) AS n, count(amount) AS filled, sum(amount) AS total FROM ledger GROUP BY {key})",
            lambda ledger, _: ledger.group_by(key).agg(**figures).select(too_few, *others),
            goals=(3, 2),
        ),
    ]


def reconciled(ledger: pl.LazyFrame, other: pl.LazyFrame) -> pl.LazyFrame:
    ours, theirs = ledger.group_by("order_id").agg(pl.sum("amount")), other.group_by("order_id").agg(pl.sum("total"))
    gap = (pl.col("amount").fill_null(0) - pl.col("total").fill_null(0)).abs()
    return ours.join(theirs, on="order_id", how="full", nulls_equal=True).select((gap > 0.005).sum())


def overlapping(ledger: pl.LazyFrame, _: pl.LazyFrame) -> pl.LazyFrame:
    # In whole seconds, and lifted by the account, so that one running maximum serves all accounts.
    def lifted(name: str) -> pl.Expr:
        return pl.col("account_id") * 2**32 + pl.col(name).dt.epoch("s")

    ranges = ledger.select(start=lifted("posted_at"), end=lifted("valid_to")).sort("start", "end")
    return ranges.select((pl.col("start") < pl.col("end").cum_max().shift()).sum())


COMPARED = ["order_id", "account_id", "branch", "amount", "posted_at", "valid_to"]
CHANGED = " OR ".join(f"n.{name} IS DISTINCT FROM o.{name}" for name in COMPARED)
DIFF = LedgerCase(
    "`diff`, against a full join",
    [{"matches_table": {"table": "other", "key": "entry_no"}}],
    f"SELECT count(*) FILTER (n.entry_no IS NULL OR o.entry_no IS NULL OR {CHANGED}) "
    "FROM ledger n FULL JOIN other o ON n.entry_no = o.entry_no",
    None,
    goals=(3, 3),
    other="old_ledger",
)
FREE_SQL = "SELECT l.order_id, l.amount FROM ledger l JOIN other t USING (order_id) WHERE l.amount > t.total + 0.005 OR l.amount < 1.05"

CASES = [
    *grouped("100 groups", "branch", 99_500, 50_300_000),
    *grouped("a million groups", "account_id", 2, 13_000),
    LedgerCase(
        "`reconcile` by 2.5 million keys",
        [
            {
                "reconcile": {
                    "of": "sum",
                    "field": "amount",
                    "table": "other",
                    "to": "total",
                    "by": "order_id",
                    "tolerance": 0.005,
                }
            }
        ],
        "SELECT count(*) FILTER (abs(coalesce(a, 0) - coalesce(b, 0)) > 0.005) "
        "FROM (SELECT order_id, sum(amount) AS a FROM ledger GROUP BY 1) "
        "FULL JOIN (SELECT order_id, sum(total) AS b FROM other GROUP BY 1) USING (order_id)",
        reconciled,
        goals=(2, 2),
    ),
    LedgerCase(
        "`p99`",
        [{"aggregate": {"field": "amount", "of": "p99", "max": 980}}],
        "SELECT (quantile_cont(amount, 0.99) > 980)::INT FROM ledger",
        lambda ledger, _: ledger.select(pl.col("amount").quantile(0.99, "linear") > 980),
    ),
    LedgerCase(
        "`median`, 100 groups",
        [{"aggregate": {"field": "amount", "of": "median", "max": 503.001, "group_by": "branch"}}],
        "SELECT count(*) FILTER (m > 503.001) FROM (SELECT median(amount) AS m FROM ledger GROUP BY branch)",
        lambda ledger, _: ledger.group_by("branch").agg(pl.median("amount")).select((pl.col("amount") > 503.001).sum()),
    ),
    LedgerCase(
        "`no_gaps`",
        [{"no_gaps": "entry_no"}],
        "SELECT count(*) FILTER (step > 1) FROM (SELECT entry_no - lag(entry_no) OVER (ORDER BY entry_no) AS step FROM ledger)",
        lambda ledger, _: ledger.select((pl.col("entry_no").sort().diff() > 1).sum()),
    ),
    LedgerCase(
        "`sorted`, a million groups",
        [{"sorted": {"field": "posted_at", "group_by": "account_id"}}],
        "SELECT count(*) FILTER (posted_at < before) FROM (SELECT posted_at, lag(posted_at) OVER (PARTITION BY account_id "
        "ORDER BY n) AS before FROM (SELECT *, row_number() OVER () AS n FROM ledger))",
        lambda ledger, _: ledger.select((pl.col("posted_at") < pl.col("posted_at").shift().over("account_id")).sum()),
    ),
    LedgerCase(
        "`no_overlap`, a million groups",
        [{"no_overlap": {"from": "posted_at", "to": "valid_to", "group_by": "account_id"}}],
        "SELECT count(*) FILTER (posted_at < reach) FROM (SELECT posted_at, max(valid_to) OVER (PARTITION BY account_id "
        "ORDER BY posted_at, valid_to ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach FROM ledger)",
        overlapping,
    ),
    DIFF,
    LedgerCase("`sql`, a join", [{"sql": {"query": FREE_SQL}}], f"SELECT count(*) FROM ({FREE_SQL})", None, (1, 0)),
]
