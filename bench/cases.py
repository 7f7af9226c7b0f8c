"""What is timed, and the goals: how many times faster than the fastest plain peer."""

from dataclasses import dataclass, field, replace

from checks import FULL, KEYS, NULLS, RULES, Check, between, matches, not_null, unique
from workloads import NOW, OUTPUT, data


@dataclass
class Case:
    name: str
    file: str
    checks: list[Check] = field(default_factory=list)
    goal: float = 1
    # `check`, or one of the other jobs in peers.py.
    job: str = "check"
    tuned: bool = False

    def sizes(self) -> list["Case"]:
        """This case, and if its file can be made smaller, the same at a million and at a thousand rows."""
        size, kind = self.file.split("-")
        smaller = ["1m", "1k"] if size in ("2m", "10m") and self.job != "spill" else []
        return [self, *(replace(self, file=f"{each}-{kind}") for each in smaller)]

    def suite(self) -> dict[str, object]:
        checks = [check.sluice for check in self.checks]
        reading = {"latin1.csv": {"encoding": "latin1"}, "comma.csv": {"decimal": ","}}.get(self.file.split("-")[1], {})
        tables: dict[str, object] = {"orders": {"source": data(self.file), **reading, "checks": checks}}
        if self.job in ("lookup", "reconcile"):
            tables["users"] = {"source": data(self.users())}
            other = {"field": "user_id", "table": "users", "to": "id"}
            checks.append({"exists_in": other} if self.job == "lookup" else {"reconcile": {"of": "sum", **other}})
        if self.job == "split":
            checks.append({"not_null": {"field": "order_total", "on_fail": "quarantine"}})
            checks.append({"unique": {"field": "order_id", "on_fail": "quarantine"}})
        return {"tables": tables}

    def users(self) -> str:
        return "1k-users.parquet" if self.file.startswith("1k") else "1m-users.parquet"

    def options(self) -> dict[str, str]:
        ending = self.file.rsplit(".")[-1]
        return {"table": "orders", "now": NOW} | {
            "spill": {"memory_limit": "512MB"},
            "split": {"publish": f"{OUTPUT}/good.{ending}", "quarantine": f"{OUTPUT}/bad.{ending}"},
            "failed": {"failed_rows": f"{OUTPUT}/bad.{ending}"},
            "report": {"report": f"{OUTPUT}/report.html", "history": f"{OUTPUT}/history.db"},
        }.get(self.job, {})


FORMATS = {"CSV": "10m-orders.csv", "Parquet": "10m-orders.parquet"}
GROUPS = {
    "headline": [
        Case("CSV, two null checks", "10m-orders.csv", NULLS, 4),
        Case("CSV, keys suite", "10m-orders.csv", KEYS, 4, tuned=True),
        Case("CSV, full suite", "10m-orders.csv", FULL, 3, tuned=True),
        Case("Parquet, keys suite", "10m-orders.parquet", KEYS, 2.5, tuned=True),
        Case("Parquet, full suite", "10m-orders.parquet", FULL, 2, tuned=True),
    ],
    "keys": [
        Case("UUID keys", "10m-keys.parquet", [unique("uuid")], 2),
        Case("Composite keys", "10m-keys.parquet", [unique("few", "line")], 2),
        Case("`exists_in`, a million parents", "10m-orders.parquet", goal=2, job="lookup"),
        Case("Sequential integer keys", "10m-keys.parquet", [unique("sequential")]),
        Case("Shuffled integer keys", "10m-keys.parquet", [unique("shuffled")]),
        Case("1,000 distinct keys", "10m-keys.parquet", [unique("few")]),
        Case("Every key the same", "10m-keys.parquet", [unique("same")]),
    ],
    "sources": [
        Case("JSON Lines, keys suite", "2m-orders.jsonl", KEYS, 2),
        Case("JSON array, keys suite", "2m-orders.json", KEYS),
        Case("gzip CSV, keys suite", "2m-orders.csv.gz", KEYS),
        Case("zstd CSV, keys suite", "2m-orders.csv.zst", KEYS),
        Case("Arrow IPC, full suite", "10m-orders.arrow", FULL),
        Case("zstd Parquet, full suite", "10m-zstd.parquet", FULL),
        Case("One row group, full suite", "10m-one_group.parquet", FULL),
        Case("5,000 CSV files, keys suite", "1m-parts", KEYS),
    ],
    "shapes": [
        Case("Every field quoted, full suite", "2m-quoted.csv", FULL),
        Case("CRLF, full suite", "2m-crlf.csv", FULL),
        Case("Long multi-line text, keys suite", "2m-multiline.csv", KEYS),
        Case("Non-Latin text, a pattern", "2m-non_latin.csv", [*KEYS, matches("note", "[^<>]+")]),
        Case("Latin-1, keys suite", "2m-latin1.csv", KEYS),
        Case("Decimal commas, full suite", "2m-comma.csv", FULL),
        Case("500 CSV columns, all checked", "200k-wide.csv", [not_null(f"c{i}") for i in range(500)]),
        Case("300 checks on Parquet", "200k-wide.parquet", [between(f"c{i}", 0, 999) for i in range(300)]),
        Case("Half of the rows failing", "10m-keys.parquet", [not_null("half")]),
        Case("A column that is all null", "10m-keys.parquet", [not_null("empty")]),
    ],
    "rules": [
        *(Case(f"`{rule}`, {kind}", file, [check]) for kind, file in FORMATS.items() for rule, check in RULES.items()),
        *(Case(f"`reconcile`, {kind}", file, job="reconcile") for kind, file in FORMATS.items()),
    ],
    "outputs": [
        Case("Publish with quarantine, CSV", "10m-orders.csv", goal=2, job="split"),
        Case("Publish with quarantine, Parquet", "10m-orders.parquet", job="split"),
        *(
            Case(f"`--failed-rows`, {share}, {kind}", file, [between("order_total", 0, most)], job="failed")
            for share, most in (("0.1%", 999), ("half", 500))
            for kind, file in FORMATS.items()
        ),
        Case("HTML report and history, keys suite", "10m-orders.csv", KEYS, job="report"),
        Case("`init`, against `SUMMARIZE`", "10m-orders.csv", goal=2, job="profile"),
    ],
    "scale": [
        Case("Text keys in 512 MB, 10 million", "10m-text_keys.parquet", [unique("order_id")], job="spill"),
        Case("Text keys in 512 MB, 100 million", "100m-text_keys.parquet", [unique("order_id")], job="spill"),
    ],
}
