"""Random suites on random tables give the counts that DuckDB gives."""

import duckdb
import pytest

from support.case_files import postgres_script, to_arrow, write_table
from support.command import check
from support.random_tables import Generator


class WithQueries(Generator):
    def number(self, depth):
        if depth == 0 or self.draw.random() < 0.8:
            return super().number(depth)
        a, b = self.number(depth - 1), self.number(depth - 1)
        return self.one(
            f"{self.one('greatest', 'least')}({a}, {b}{self.one('', ', j')})",
            f"extract({self.one('quarter', 'week', 'dow', 'isodow', 'doy')} FROM d)",
        )

    def text(self, depth):
        inner = super().text(depth)
        return self.one(
            *[inner] * 6,
            f"replace({inner}, '{self.one('a', '', 'é')}', '{self.one('', 'ab')}')",
            f"{self.one('greatest', 'least')}({inner}, 'a b')",
        )

    def test(self, depth):
        if self.draw.random() < 0.85:
            return super().test(depth)
        return self.one(
            f"date_trunc('{self.one('year', 'month', 'week')}', d) {self.one('=', '<', '>')} DATE '2024-01-01'",
            f"{self.number(depth)} IS {self.one('', 'NOT')} DISTINCT FROM {self.number(depth)}",
        )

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


@pytest.mark.parametrize("seed", range(12))
def test_counts_agree(seed, postgres):
    generator = WithQueries(seed)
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


def test_parts_of_intervals_and_times_of_day(postgres):
    postgres.run(
        "DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT interval '1 year 26:03:04.5' AS span, time '09:30:15.25' AS opens"
    )
    tests = [
        "extract(day FROM span) = 361 AND hour(span) = 2 AND minute(span) = 3 AND second(span) = 4.5",
        "epoch(span) = 361 * 86400 + 7384.5",
        "hour(opens) = 9 AND minute(opens) = 30 AND second(opens) = 15.25",
    ]
    # Asking for every failed row makes the table stream through the native executor.
    for more in ([], ["--failed-rows", "rows.csv"]):
        run = check(postgres.url, [{"satisfies": each} for each in tests], "--table", "t", "--no-history", *more)
        assert [each["status"] for each in run.checks] == ["passed"] * 3, run
