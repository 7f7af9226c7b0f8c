"""A history in either store, and the commands that use it."""

import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support.command import sluice, write
from support.servers import BIN

TOTAL = "not_null(total)"


def in_days(days):
    """For `--now`."""
    return (datetime.now(UTC) + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


def orders(missing=(), rows=20):
    """CSV in which these ids have no total."""
    lines = (f"{n},{'' if n in missing else 10 * n},buyer{n}@example.com,shelf-{n}\n" for n in range(1, rows + 1))
    return "id,total,email,note\n" + "".join(lines)


def write_suite(*checks, top="", table=""):
    """One table, `orders`. `top` and `table` are more lines for those two levels."""
    keys = ["source: orders.csv", *table.splitlines(), f"checks: [{', '.join(checks or ['not_null: total'])}]"]
    write("sluice.yaml", f"{top}\ntables:\n  orders:\n" + "".join(f"    {key}\n" for key in keys))


class History:
    def __init__(self, location):
        self.location = location

    def run(self, *arguments, **more):
        return sluice(*arguments, "--history", self.location, **more)

    def text(self, *arguments, **more):
        run = self.run(*arguments, **more)
        assert run.status == 0, run
        return run.out

    def json(self, *arguments, **more):
        run = self.run(*arguments, "--format", "json", **more)
        assert run.status == 0, run
        return run.json

    def refusal(self, *arguments, **more):
        run = self.run(*arguments, **more)
        assert (run.status, run.out) == (2, ""), run
        return run.err

    def scan(self, data, *arguments, **more):
        """Checks `data` as the `source` of orders."""
        write("orders.csv", data)
        run = self.run("check", "--format", "json", *arguments, **more)
        assert "not recorded" not in run.err, run
        return run

    def anomalies(self, *arguments):
        """In the order in which they were opened."""
        return sorted(self.json("anomalies", *arguments)["items"], key=lambda each: each["id"])

    def statuses(self, *arguments):
        return [each["status"] for each in self.anomalies(*arguments)]

    def waive(self, check=TOTAL, *arguments):
        return self.json("waive", check, "--until", "2d", "--reason", "a known gap", *arguments)["items"][0]


class SqliteHistory(History):
    def __init__(self):
        super().__init__("past.db")

    def contents(self):
        """Every byte that it stores."""
        return b"".join(path.read_bytes() for path in Path().glob(f"{self.location}*"))


class PostgresHistory(History):
    def __init__(self, server, schema):
        super().__init__(f"{server.url}?options=-csearch_path%3D{schema}")
        self.dump = [BIN / "pg_dump", server.url, "--data-only", "--schema", schema]

    def contents(self):
        return subprocess.run(self.dump, capture_output=True, check=True).stdout
