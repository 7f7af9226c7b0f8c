"""Each check three times: for Sluice, as DuckDB's SQL and as a Polars expression. All three give one count."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from workloads import STATUSES


@dataclass
class Check:
    sluice: dict[str, object]
    sql: str
    polars: pl.Expr
    # For `unique`, which an expert would rewrite.
    key: list[str] | None = None
    # For a check of each row, those that fail it.
    condition: str = ""
    mask: pl.Expr | bool = False


def failing(sluice: dict[str, object], sql: str, polars: pl.Expr) -> Check:
    return Check(sluice, f"count(*) FILTER ({sql})", polars.sum(), condition=sql, mask=polars)


def not_null(field: str) -> Check:
    return Check({"not_null": field}, f"count(*) - count({field})", pl.col(field).null_count())


def unique(*fields: str) -> Check:
    key = pl.col(fields[0]) if len(fields) == 1 else pl.struct(fields)
    return Check(
        {"unique": list(fields)},
        f"count(*) - count(DISTINCT ({', '.join(fields)}))",
        pl.len() - key.n_unique(),
        list(fields),
    )


def between(field: str, low: int, high: int) -> Check:
    return failing(
        {"between": {"field": field, "min": low, "max": high}},
        f"{field} NOT BETWEEN {low} AND {high}",
        ~pl.col(field).is_between(low, high),
    )


def matches(field: str, pattern: str) -> Check:
    return failing(
        {"matches": {"field": field, "pattern": pattern}},
        f"NOT regexp_full_match({field}, '{pattern}')",
        ~pl.col(field).str.contains(f"^(?:{pattern})$"),
    )


def table_rule(sluice: dict[str, object], sql: str, polars: pl.Expr) -> Check:
    """The count is 1 if the rule fails."""
    return Check(sluice, f"({sql})::INTEGER", polars.cast(pl.Int64))


EMAIL = r"[a-z0-9._%+-]+@[a-z0-9.-]+\.[a-z]{2,}"
ACCEPTED = failing(
    {"accepted_values": {"field": "status", "values": STATUSES}},
    f"status NOT IN {tuple(STATUSES)}",
    ~pl.col("status").is_in(STATUSES),
)
LENGTH = failing(
    {"length": {"field": "country", "min": 2, "max": 2}}, "length(country) <> 2", pl.col("country").str.len_chars() != 2
)
FRESH = table_rule(
    {"freshness": {"field": "created_at", "max_age": "1d"}},
    "max(created_at) < TIMESTAMP '2026-12-31'",
    pl.col("created_at").max() < datetime(2026, 12, 31),
)
FILTERED = failing(
    {"not_null": {"field": "user_id", "filter": "status = 'paid'"}},
    "status = 'paid' AND user_id IS NULL",
    (pl.col("status") == "paid") & pl.col("user_id").is_null(),
)

NULLS = [not_null("order_id"), not_null("order_total")]
KEYS = [*NULLS, unique("order_id")]
FULL = [
    *KEYS,
    ACCEPTED,
    between("order_total", 0, 1000),
    between("quantity", 1, 99),
    matches("email", EMAIL),
    LENGTH,
    FRESH,
    FILTERED,
]

# Those rules that no other case times alone.
RULES = {
    "accepted_values": ACCEPTED,
    "between": between("order_total", 0, 990),
    "length": LENGTH,
    "matches": matches("order_id", "ORD-[0-9]{9}"),
    "freshness": FRESH,
    "row_count": table_rule({"row_count": {"min": 10}}, "count(*) < 10", pl.len() < 10),
    "any_not_null": failing(
        {"any_not_null": ["note", "order_total"]},
        "note IS NULL AND order_total IS NULL",
        pl.col("note").is_null() & pl.col("order_total").is_null(),
    ),
    "not_empty": failing(
        {"not_empty": "email"},
        "email IS NULL OR trim(email) = ''",
        pl.col("email").str.strip_chars().eq("").fill_null(True),
    ),
    "rejected_values": failing(
        {"rejected_values": {"field": "country", "values": ["XX", "BR"]}},
        "country IN ('XX', 'BR')",
        pl.col("country").is_in(["XX", "BR"]),
    ),
    "format": failing(
        {"format": {"field": "email", "is": "email"}},
        f"NOT regexp_full_match(email, '{EMAIL}')",
        ~pl.col("email").str.contains(f"^{EMAIL}$"),
    ),
    "type": failing(
        {"type": {"field": "order_total", "is": "integer"}},
        "order_total <> floor(order_total)",
        pl.col("order_total") != pl.col("order_total").floor(),
    ),
    "not_future": failing(
        {"not_future": "created_at"}, "created_at > TIMESTAMP '2027-01-01'", pl.col("created_at") > datetime(2027, 1, 1)
    ),
    "satisfies": failing(
        {"satisfies": "order_total / quantity > 0.5 OR lower(status) LIKE 'ret%'"},
        "NOT (order_total / quantity > 0.5 OR lower(status) LIKE 'ret%')",
        ~(
            (pl.col("order_total") / pl.col("quantity") > 0.5)
            | pl.col("status").str.to_lowercase().str.starts_with("ret")
        ),
    ),
    "distinct_count": table_rule(
        {"distinct_count": {"field": "user_id", "min": 10}},
        "count(DISTINCT user_id) < 10",
        pl.col("user_id").n_unique() < 10,
    ),
    "required_values": table_rule(
        {"required_values": {"field": "country", "values": ["DE", "US"]}},
        "NOT (bool_or(country = 'DE') AND bool_or(country = 'US'))",
        ~((pl.col("country") == "DE").any() & (pl.col("country") == "US").any()),
    ),
    "aggregate": table_rule(
        {"aggregate": {"field": "order_total", "of": "stddev", "min": 1}},
        "stddev(order_total) < 1",
        pl.col("order_total").std() < 1,
    ),
}
