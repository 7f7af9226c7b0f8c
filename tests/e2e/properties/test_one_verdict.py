"""On random tables and suites, no flag, source, tuning or order of checks changes a count or what is published."""

import csv
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from support.case_files import postgres_script, to_arrow, write_table
from support.command import NOW, TUNINGS, check
from support.random_tables import Generator

SEEDS = range(6)
PUBLISHABLE = ["csv", "jsonl", "parquet", "arrow"]


def suite_of(checks):
    return {"tables": {"t": {"checks": checks, "max_quarantined": "100%"}}}


def verdict_of(result):
    table = result["tables"][0]
    verdict = {}
    for each in table["checks"]:
        assert each["status"] != "error", each["error"]
        asserted, failed = each.get("asserted_rows"), each.get("failed_rows")
        assert asserted is None or failed <= asserted <= table["rows"], each
        verdict[each["name"]] = (asserted, failed, each["success"])
    return verdict


def verdict_from(location, checks, *flags, tuning="default"):
    return verdict_of(check(f"t={location}", suite_of(checks), "--no-history", *flags, tuning=tuning).json)


def destinations(form):
    return ["--publish", f"good.{form}", "--quarantine", f"held.{form}"]


def row_numbers(name):
    path = Path(name)
    if path.suffix == ".parquet":
        return pq.read_table(path)["n"].to_pylist()
    if path.suffix == ".arrow":
        return pa.ipc.open_file(pa.BufferReader(path.read_bytes())).read_all()["n"].to_pylist()
    lines = path.read_text().splitlines()
    return [int(row["n"]) for row in (csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))]


class Trial:
    """A table, a suite, and their verdict from Parquet, which every other way of checking them must give."""

    def __init__(self, seed, *, quarantines=False):
        self.generator = Generator(seed)
        self.table = self.generator.numbered_table()
        self.checks = self.generator.checks(60)
        if quarantines:
            # A table that quarantine would leave empty is otherwise not published.
            self.checks = [*self.generator.quarantining_checks(), {"row_count": {"min": 0, "name": "any rows"}}]
        self.parquet = write_table("t", self.table, "parquet")
        self.expected = verdict_from(self.parquet, self.checks)

    def shuffled(self):
        return self.generator.draw.sample(self.checks, len(self.checks))

    def assert_same(self, verdict, way):
        assert verdict.keys() == self.expected.keys(), way
        by_name = {arguments["name"]: each for each in self.checks for arguments in each.values()}
        differences = [
            (by_name[name], found, self.expected[name])
            for name, found in verdict.items()
            if found != self.expected[name]
        ]
        assert differences == [], way

    def split(self, form, checks, tuning="default"):
        """The rows that are published, and those that are quarantined."""
        location = write_table("t", self.table, form)
        self.assert_same(verdict_from(location, checks, *destinations(form), tuning=tuning), form)
        return row_numbers(f"good.{form}"), row_numbers(f"held.{form}")


@pytest.mark.parametrize("seed", SEEDS)
def test_files_tunings_and_orders(seed):
    trial = Trial(seed)
    for form in [*PUBLISHABLE, "sqlite"]:
        location = write_table("t", trial.table, form)
        for tuning in ("default", trial.generator.one(*list(TUNINGS)[1:])):
            trial.assert_same(verdict_from(location, trial.shuffled(), tuning=tuning), (form, tuning))


@pytest.mark.parametrize("seed", SEEDS)
def test_output_flags(seed):
    trial = Trial(seed)
    form = PUBLISHABLE[seed % len(PUBLISHABLE)]
    location = write_table("t", trial.table, form)
    for flags in (["--failed-rows", "rows.csv"], ["--report", "report.html"], destinations(form)):
        trial.assert_same(verdict_from(location, trial.checks, *flags), (form, flags))


@pytest.mark.parametrize("quarantines", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_dry_run(seed, quarantines):
    trial = Trial(seed, quarantines=quarantines)
    trial.assert_same(verdict_from(trial.parquet, trial.checks, "--dry-run", *destinations("parquet")), "dry run")


@pytest.mark.parametrize("seed", SEEDS)
def test_frames(seed):
    trial = Trial(seed)
    table = to_arrow(trial.table)
    for frame in (table, table.to_pandas(integer_object_nulls=True)):
        result = sluice.check({"t": frame}, suite_of(trial.checks), now=NOW)
        trial.assert_same(verdict_of(result.to_dict()), type(frame))


@pytest.mark.parametrize("flags", [[], ["--failed-rows", "rows.csv"]], ids=["in SQL", "streamed"])
@pytest.mark.parametrize("seed", SEEDS)
def test_postgres(seed, flags, postgres):
    trial = Trial(seed)
    postgres.run(postgres_script("t", trial.table))
    trial.assert_same(verdict_from(postgres.url, trial.checks, *flags), "PostgreSQL")


@pytest.mark.parametrize("seed", SEEDS)
def test_explanations(seed, postgres):
    trial = Trial(seed)

    def explanations(location, tuning="default"):
        checks = check(f"t={location}", suite_of(trial.checks), "--no-history", tuning=tuning).checks
        return {each["name"]: each["explanation"]["values"] for each in checks if "explanation" in each}

    def counts(found):
        """A database may put equally common values in another order."""
        return {name: [value["rows"] for value in values] for name, values in found.items()}

    expected = explanations(trial.parquet)
    assert expected
    assert explanations(trial.parquet, "tiny") == explanations(write_table("t", trial.table, "arrow")) == expected
    postgres.run(postgres_script("t", trial.table))
    assert counts(explanations(postgres.url)) == counts(expected)


@pytest.mark.parametrize("seed", range(12))
def test_every_source_sets_the_same_rows_aside(seed):
    trial = Trial(seed, quarantines=True)
    good, held = trial.split("parquet", trial.checks)
    assert sorted(good + held) == list(range(len(trial.table["rows"])))
    for form in PUBLISHABLE:
        assert trial.split(form, trial.checks, trial.generator.one(*TUNINGS)) == (good, held), form
    parts = sluice.split({"t": to_arrow(trial.table)}, suite_of(trial.checks), now=NOW)
    assert [part["t"]["n"].to_pylist() for part in parts] == [good, held]


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_checks_does_not_change_the_rows_set_aside(seed):
    trial = Trial(seed, quarantines=True)
    expected = trial.split("csv", trial.checks)
    assert [trial.split("csv", checks) for checks in (trial.checks[::-1], trial.shuffled())] == [expected] * 2
