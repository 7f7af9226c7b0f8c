"""Random suites on random tables give the counts that DuckDB gives."""

import duckdb
import pytest

from support.case_files import postgres_script, to_arrow, write_table
from support.command import check
from support.random_tables import Generator


class WithQueries(Generator):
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
