"""Seeded random checks of groups and quantiles, each with SQL of its own that DuckDB and PostgreSQL both run."""

from dataclasses import dataclass

from support.random_tables import POOLS, Generator

NUMBERS = ["i", "j", "x", "m"]
# No figure of the pools' values is so near one of these that a float's rounding could decide.
BOUNDS = [-1.0371, 0.5137, 1.9173, 6.3719]
QUANTILES = {"median": "0.5", "p1": "0.01", "p25": "0.25", "p90": "0.9", "p99.9": "0.999"}


@dataclass
class Trial:
    """`sql` gives a row for each group: its `keys`, then its `figures`, and then `fails`."""

    check: dict
    keys: list
    figures: list
    sql: str


class GroupGenerator(Generator):
    """Its checks are of the table `t`, and may read `u`, which has the same columns."""

    def row_test(self):
        """A rule about rows, and what is true of a row that passes, false of one that fails, and else null."""
        test = self.test(0)
        field = self.one(*POOLS)
        in_group = " AND ".join(f"e.{name} IS NOT DISTINCT FROM t.{name}" for name in self.keys)
        same = f"{in_group} AND e.{field} IS NOT DISTINCT FROM t.{field}"
        is_first = f"NOT EXISTS (SELECT 1 FROM selected AS e WHERE {same} AND e.n < t.n)"
        is_alone = f"NOT EXISTS (SELECT 1 FROM selected AS e WHERE {same} AND e.n <> t.n)"
        is_in_u = f"EXISTS (SELECT 1 FROM u WHERE u.{field} = t.{field})"
        previous = f"lag(i) OVER (PARTITION BY {', '.join(self.keys)}, i IS NULL ORDER BY n)"
        next_lower = f"(SELECT max(e.j) FROM selected AS e WHERE {in_group} AND e.j < t.j)"
        return self.one(
            ("sorted", {"field": "i", "order_by": "n"}, f"i >= coalesce({previous}, i)"),
            ("no_gaps", {"field": "j"}, f"j - 1 = coalesce({next_lower}, j - 1)"),
            ("satisfies", {"expression": test}, test),
            ("not_null", {"field": field}, f"{field} IS NOT NULL"),
            ("between", {"field": "x", "min": 0, "max": 2}, "x BETWEEN 0 AND 2"),
            ("unique", {"field": field, "nulls": "equal"}, is_first),
            (
                "unique",
                {"field": field, "nulls": "skip_any", "keep": "none"},
                f"CASE WHEN {field} IS NOT NULL THEN {is_alone} END",
            ),
            (
                "exists_in",
                {"field": field, "table": "u", "to": field},
                f"CASE WHEN {field} IS NOT NULL THEN {is_in_u} END",
            ),
        )

    def about_rows(self):
        rule, arguments, holds = self.row_test()
        tolerance, fails = self.one(
            ({}, "failed_rows > 0"),
            ({"coverage": "60%"}, "failed_rows * 10 > asserted_rows * 4"),
            ({"max_failed_rows": 2}, "failed_rows > 2"),
        )
        figures = {"asserted_rows": "count(holds)", "failed_rows": "count(*) FILTER (WHERE NOT holds)"}
        return rule, arguments | tolerance, f"(SELECT *, {holds} AS holds FROM selected AS t) AS t", figures, fails

    def statistic(self):
        field = self.one(*NUMBERS)
        value = f"CAST({field} AS float8)"
        name = self.one(*QUANTILES)
        of, sql = self.one(
            *[(name, f"percentile_cont({QUANTILES[name]}) WITHIN GROUP (ORDER BY {value})")] * 3,
            ("min", f"min({value})"),
            ("max", f"max({value})"),
            ("sum", f"sum({value})"),
            ("mean", f"avg({value})"),
            ("stddev", f"stddev_samp({value})"),
        )
        side, symbol = self.one(("min", "<"), ("max", ">"))
        bound = self.one(*BOUNDS)
        return "aggregate", {"field": field, "of": of, side: bound}, sql, f"coalesce(observed {symbol} {bound}, TRUE)"

    def about_a_figure(self):
        field = self.one(*POOLS)
        rule, arguments, figure, fails = self.one(
            *[self.statistic] * 4,
            ("row_count", {"min": 2, "max": 9}, "count(*)", "observed NOT BETWEEN 2 AND 9"),
            (
                "distinct_count",
                {"field": field, "min": 2, "max": 3},
                f"count(DISTINCT {field})",
                "observed NOT BETWEEN 2 AND 3",
            ),
            (
                "required_values",
                {"field": "j", "values": [0, 2]},
                "count(DISTINCT j) FILTER (WHERE j IN (0, 2))",
                "observed < 2",
            ),
            (
                "aggregate",
                {"field": field, "of": "missing_share", "max": "21.37%"},
                f"1 - CAST(count({field}) AS float8) / count(*)",
                "observed > 0.2137",
            ),
        )
        return rule, arguments, "selected", {"observed": figure}, fails

    def grouped(self):
        rule, arguments, rows, figures, fails = self.one(self.about_rows, self.about_a_figure)
        keys = ", ".join(self.keys)
        named = ", ".join(f"{sql} AS {name}" for name, sql in figures.items())
        sql = f"SELECT *, {fails} AS fails FROM (SELECT {keys}, {named} FROM {rows} GROUP BY {keys}) AS g"
        arguments = {**arguments, "group_by": self.keys}
        if len(self.keys) == 1 and self.draw.random() < 0.4:
            arguments["groups_from"] = f"u.{keys}"
            absent = f"SELECT {keys} FROM u WHERE {keys} IS NOT NULL EXCEPT SELECT {keys} FROM selected"
            sql += f" UNION ALL SELECT {keys}, {'NULL, ' * len(figures)}TRUE FROM ({absent}) AS absent"
        return rule, arguments, list(figures), sql

    def quantile_of_all(self):
        self.keys = []
        rule, arguments, figure, fails = self.statistic()
        sql = f"SELECT *, {fails} AS fails FROM (SELECT {figure} AS observed FROM selected) AS g"
        return rule, arguments, ["observed"], sql

    def reconciled(self):
        ours, theirs = self.one(("i", "j"), ("m", "m"), ("x", "x"), ("x", "i"))
        arguments, our_figure, their_figure = self.one(
            ({"of": "count"}, "count(*)", "count(*)"),
            ({"of": "count", "field": ours, "to": theirs}, f"count({ours})", f"count({theirs})"),
            *[({"of": "sum", "field": ours, "to": theirs}, f"sum({ours})", f"sum({theirs})")] * 2,
        )
        tolerance = self.one(0, 0, 2.01)
        keys = ", ".join(self.keys)
        same = " AND ".join(f"side.{key} IS NOT DISTINCT FROM k.{key}" for key in self.keys)
        sql = f"""
            SELECT *, abs(observed - expected) > {tolerance} AS fails FROM (
                SELECT {keys},
                    coalesce((SELECT {our_figure} FROM selected AS side WHERE {same}), 0) AS observed,
                    coalesce((SELECT {their_figure} FROM u AS side WHERE {same}), 0) AS expected
                FROM (SELECT {keys} FROM selected UNION SELECT {keys} FROM u) AS k) AS g"""
        arguments = {**arguments, "table": "u", "by": self.keys, "tolerance": tolerance}
        return "reconcile", arguments, ["observed", "expected"], sql

    def filter(self):
        """It has no arithmetic, which might overflow, and which an engine therefore refuses in a filter."""
        return self.one("j > 0", "x <= 2", "s LIKE 'a%' OR i IS NULL", "d <> DATE '2024-01-01'", "m = 2 AND j = 3")

    def trial(self, name):
        self.keys = self.draw.sample(list(POOLS), self.one(1, 1, 2))
        rule, arguments, figures, sql = self.one(*[self.grouped] * 4, self.reconciled, self.quantile_of_all)
        where = self.one(None, self.filter)
        arguments = {**arguments, "name": name, **({"filter": where} if where else {})}
        selected = f"WITH selected AS (SELECT * FROM t WHERE {where or 'TRUE'})"
        return Trial({rule: arguments}, self.keys, figures, f"{selected} {sql}")

    def tables(self):
        """`n` numbers the rows of `t`. `u` is short, so that each has keys that the other lacks."""
        t, u = self.table(), self.table()
        numbered = [[n, *row] for n, row in enumerate(t["rows"])]
        return {
            "t": {"columns": {"n": "integer", **t["columns"]}, "rows": numbered},
            "u": {**u, "rows": u["rows"][: self.one(3, 8, 40)]},
        }
