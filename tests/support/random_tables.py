"""Seeded random tables and checks. A table has the form that case_files.py writes in each format."""

import random

POOLS = {
    "i": ("integer", [-3, 0, 1, 2, 7, 100]),
    "j": ("integer", [0, 1, 2, 3]),
    "x": ("float", [-1.5, 0.25, 2.0, 7.0]),
    "m": ("decimal", ["0.10", "2.00", "-7.25"]),
    "s": ("text", ["", "a", "ab", "Ab", "é", "a b", "a%"]),
    "d": ("date", ["2023-12-31", "2024-01-01", "2024-02-29"]),
}
# Values at the edges of their types. Every source can hold them, but arithmetic on them may overflow in one.
EXTREMES = {
    "big": ("integer", [-(2**63), -(2**53) - 1, 0, 2**53, 2**53 + 1, 2**63 - 1]),
    "far": ("float", [-1.5e300, -0.0, 5e-324, 0.1, 2.0**53, 1.5e300]),
    "end": ("date", ["0001-01-01", "1582-10-10", "1969-12-31", "2024-01-01", "9999-12-31"]),
}


class Generator:
    """`number`, `text` and `test` give SQL over the columns of POOLS."""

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

    def table(self, pools=POOLS):
        rows = [[self.one(None, *values) for _, values in pools.values()] for _ in range(self.draw.randint(1, 150))]
        return {"columns": {name: kind for name, (kind, _) in pools.items()}, "rows": rows}

    def numbered_table(self):
        """With the extreme values too, and with `n`, which tells its rows apart."""
        table = self.table(POOLS | EXTREMES)
        return {
            "columns": {"n": "integer", **table["columns"]},
            "rows": [[n, *row] for n, row in enumerate(table["rows"])],
        }

    def test_with_constants(self):
        """A part of it is the same in every row, so it may be decided where a column is missing."""
        constant = self.one("1 = 1", "1 = 2", "NULL = 1", "TRUE", "FALSE")
        return self.one(
            lambda: f"({self.test(1)}) {self.one('AND', 'OR')} {constant}",
            lambda: f"NOT ({constant} {self.one('AND', 'OR')} ({self.test(0)}))",
            f"DATE '2024-01-01' {self.one('', 'NOT')} BETWEEN DATE '{self.one(2023, 2029)}-01-01' AND d",
            f"2 BETWEEN i AND {self.one(1, 3, 'NULL')}",
            f"{self.one(1, 2)} IN (i, j, 2)",
        )

    def test_of_extremes(self):
        comparison = self.one("=", "<>", "<", "<=", ">", ">=")
        return self.one(
            f"big {comparison} {self.one(*EXTREMES['big'][1])}",
            f"big {comparison} far",
            f"abs(big) {comparison} 9223372036854775807",
            f"-big {comparison} 0",
            f"big + i {comparison} big",
            f"far {comparison} {self.one('0', '0.1', '1e300')}",
            f'"end" {comparison} d',
            f'year("end") {comparison} 1582',
        )

    def predicate(self):
        return self.one(lambda: self.test(1), self.test_with_constants, self.test_of_extremes)

    def row_rule(self):
        """The name and arguments of a rule about rows, over a numbered table named `t`."""
        fields = self.draw.sample([*POOLS, *EXTREMES], self.one(1, 2))
        return self.one(
            *[lambda: ("satisfies", {"expression": self.predicate()})] * 6,
            ("not_null", {"fields": fields}),
            ("any_not_null", {"fields": fields}),
            ("not_empty", {"field": "s"}),
            ("between", {"field": self.one("i", "x", "m", "big", "far"), "min": 0, "max": self.one(2, 2**53)}),
            ("accepted_values", {"field": "j", "values": [0, 1, 2]}),
            ("rejected_values", {"field": "s", "values": ["a", "é"]}),
            ("matches", {"field": "s", "pattern": "a.*"}),
            ("length", {"field": "s", "max": 2}),
            ("type", {"field": self.one("x", "m"), "is": "integer"}),
            ("not_future", {"field": "end"}),
        )

    def unique_rule(self):
        """`n` decides each clash, so that the same row loses in a source that has no order."""
        return "unique", {
            "fields": self.draw.sample([*POOLS, *EXTREMES], self.one(1, 2, 3)),
            "order_by": "n",
            "keep": self.one("first", "last", "none"),
            "nulls": self.one("equal", "skip_any", "skip_all"),
        }

    def rule_across_rows(self):
        return self.one(
            self.unique_rule,
            (self.one("exists_in", "not_exists_in"), {"field": self.one("i", "big"), "table": "t", "to": "j"}),
            ("distinct_count", {"field": self.one(*POOLS, *EXTREMES), "min": 3, "max": 5}),
            ("aggregate", {"field": self.one("i", "m", "big"), "of": self.one("min", "max", "sum"), "min": 0}),
            ("row_count", {"min": 20}),
        )

    def checks(self, count):
        """Of every kind, some with a filter or a tolerance. Each has a name of its own."""
        checks = []
        for number in range(count):
            rule, arguments = self.one(self.row_rule, self.row_rule, self.rule_across_rows)
            options = self.one({}, {}, lambda: {"filter": self.predicate()})
            if rule not in ("distinct_count", "aggregate", "row_count"):
                options |= self.one({}, {"coverage": self.one("50%", "99%")}, {"max_failed_rows": 10})
            checks.append({rule: {**arguments, **options, "name": f"check {number}"}})
        return checks

    def quarantining_checks(self):
        rules = [self.row_rule() for _ in range(self.one(0, 1, 2))] + [
            self.unique_rule() for _ in range(self.one(1, 2, 3))
        ]
        return [
            {rule: {**arguments, "on_fail": "quarantine", "name": f"check {number}"}}
            for number, (rule, arguments) in enumerate(rules)
        ]
