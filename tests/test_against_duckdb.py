"""Random suites on random tables give the counts that DuckDB gives."""

import random

import duckdb
import pytest

from case_files import postgres_script, to_arrow, write_table
from support import check

POOLS = {
    "i": ("integer", [-3, 0, 1, 2, 7, 100]),
    "j": ("integer", [0, 1, 2, 3]),
    "x": ("float", [-1.5, 0.25, 2.0, 7.0]),
    "m": ("decimal", ["0.10", "2.00", "-7.25"]),
    "s": ("text", ["", "a", "ab", "Ab", "é", "a b", "a%"]),
    "d": ("date", ["2023-12-31", "2024-01-01", "2024-02-29"]),
}


class Generator:
    def __init__(self, seed):
        self.draw = random.Random(seed)

    def one(self, *choices):
        chosen = self.draw.choice(choices)
        return chosen() if callable(chosen) else chosen

    def number(self, depth):
        if depth == 0:
            return self.one("i", "j", "x", "m", "1", "2", "0.25")
        a, b = self.number(depth - 1), self.number(depth - 1)
        return self.one(
            f"({a} + {b})",
            f"({a} - {b})",
            f"({a} * {b})",
            f"abs({a})",
            f"(-{a})",
            f"coalesce({a}, {b})",
            f"nullif({a}, 2)",
            "year(d)",
            lambda: f"length({self.text(depth - 1)})",
            lambda: f"CASE WHEN {self.test(depth - 1)} THEN {a} ELSE {b} END",
        )

    def text(self, depth):
        inner = "s" if depth == 0 else self.text(depth - 1)
        return self.one(
            inner,
            f"lower({inner})",
            f"upper({inner})",
            f"({inner} || 'b')",
            f"substring({inner}, 2, 1)",
            f"coalesce({inner}, 'a')",
        )

    def test(self, depth):
        comparison = self.one("=", "<>", "<", "<=", ">", ">=")
        simple = [
            lambda: f"{self.number(depth)} * 1 {comparison} {self.number(depth)}",
            lambda: f"{self.text(depth)} {comparison} 'ab'",
            lambda: f"{self.number(depth)} {self.one('', 'NOT')} IN (0, 2, 7{self.one('', ', NULL')})",
            lambda: f"{self.number(depth)} BETWEEN 0 AND 2",
            lambda: f"{self.text(depth)} {self.one('LIKE', 'ILIKE', 'NOT LIKE')} '{self.one('a%', '_', '%b')}'",
            lambda: f"{self.one(*POOLS)} IS {self.one('', 'NOT')} NULL",
            f"d {comparison} DATE '2024-01-01'",
        ]
        joined = [
            lambda: f"({self.test(depth - 1)}) {self.one('AND', 'OR')} ({self.test(depth - 1)})",
            lambda: f"NOT ({self.test(depth - 1)})",
        ] * (3 if depth else 0)
        return self.one(*simple, *joined)

    def check(self):
        """A check, and SQL for its asserted and failed rows."""
        where = self.test(1)
        if self.draw.random() < 0.25:
            key = self.draw.sample(["i", "j", "s", "d"], self.one(1, 2, 3))
            return {
                "unique": {"fields": key, "filter": where}
            }, f"SELECT count(*), count(*) - count(DISTINCT row({', '.join(key)})) FROM t WHERE {where}"
        test = self.test(2)
        return {
            "satisfies": {"expression": test, "filter": where}
        }, f"SELECT count({test}), count(*) FILTER (NOT ({test})) FROM t WHERE {where}"

    def table(self):
        rows = [[self.one(None, *values) for _, values in POOLS.values()] for _ in range(self.draw.randint(1, 150))]
        return {"columns": {name: kind for name, (kind, _) in POOLS.items()}, "rows": rows}


@pytest.mark.parametrize("seed", range(12))
def test_counts_agree(seed, postgres):
    generator = Generator(seed)
    table = generator.table()
    checks, queries = zip(*(generator.check() for _ in range(60)), strict=True)
    with duckdb.connect() as database:
        database.from_arrow(to_arrow(table)).create("t")
        expected = [database.sql(query).fetchone() for query in queries]
    postgres.run(postgres_script("t", table))
    for location in [*(write_table("t", table, form) for form in ("csv", "jsonl", "parquet")), postgres.url]:
        for tuning in ("default", "avx2") if location != postgres.url else ("default",):
            run = check(location, list(checks), "--table", "t", "--no-history", tuning=tuning)
            found = [(each.get("asserted_rows"), each.get("failed_rows")) for each in run.checks]
            assert [
                (entry, ours, theirs)
                for entry, ours, theirs in zip(checks, found, expected, strict=True)
                if ours != theirs
            ] == [], (location, run.err)
