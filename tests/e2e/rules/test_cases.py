"""Every case file, from every source, under every tuning: one suite, one verdict."""

import pytest

from support.case_files import assert_expected, cases, postgres_script, suite_of, tables_of, write_table
from support.command import TUNINGS, check, write

FORMS = (
    [("csv", tuning) for tuning in TUNINGS]
    + [(form, tuning) for form in ("jsonl", "parquet", "arrow") for tuning in ("default", "tiny")]
    + [("sqlite", "tiny")]
)


@pytest.mark.parametrize("case", cases("rules"))
def test_rule_on_files(case):
    locations = {}
    for form, tuning in FORMS:
        if form in case.get("except", []):
            continue
        print(form, tuning)
        if form not in locations:
            locations[form] = [f"{name}={write_table(name, table, form)}" for name, table in tables_of(case).items()]
        run = check(locations[form], suite_of(case), "--max-record-anomalies", 0, "--no-history", tuning=tuning)
        assert_expected(case, run.json, ordered=form != "sqlite")
        assert run.status == (0 if run.json["success"] else 1)


@pytest.mark.parametrize("case", cases("rules", on="postgres"))
def test_rule_on_postgres(case, postgres):
    postgres.run("".join(postgres_script(name, table) for name, table in tables_of(case).items()))
    locations = [f"{name}={postgres.url}" for name in tables_of(case)]
    # Asking for every failed row makes the same table stream through the native executor.
    for more in ([], ["--failed-rows", "rows.csv"]):
        assert_expected(
            case,
            check(locations, suite_of(case), "--max-record-anomalies", 0, "--no-history", *more).json,
            ordered=False,
        )


@pytest.mark.parametrize("case", cases("files"))
def test_file(case):
    files = case.get("files") or {"data.csv": case["csv"]}
    for name, content in files.items():
        write(name, content.encode(case.get("saved_as", "utf-8")))
    suite = f"{case.get('options', '')}\nchecks: {case['checks']}"
    for tuning in TUNINGS:
        print(tuning)
        run = check(case.get("data", list(files)), suite, "--max-record-anomalies", 0, "--no-history", tuning=tuning)
        for text in case.get("says", []):
            assert text in (run.err if "expect" not in case else run.out.replace('\\"', '"')), run
        if "expect" not in case:
            assert run.status == 2, run
            continue
        assert_expected(case, run.json)
        if "rows" in case:
            assert run.table["rows"] == case["rows"]
