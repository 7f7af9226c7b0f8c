"""Public dbt, Great Expectations and ODCS files, imported and run."""

import json

import pytest
import yaml

from support.command import sluice
from support.importing import Imported, corpus

TITANIC, JAFFLE, ODCS = corpus("gx-titanic"), corpus("jaffle-shop"), corpus("odcs")


def test_titanic_gives_the_results_of_gx(tmp_path):
    imported = Imported(tmp_path, TITANIC / "titanic_expectations.json")
    assert imported.omissions == []
    expectations = json.loads((TITANIC / "titanic_expectations.json").read_text())["expectations"]
    theirs = json.loads((TITANIC / "titanic_expected_data_asset_validate_results.json").read_text())
    ours = imported.run(TITANIC / "Titanic.csv")
    assert ours["success"] == theirs["success"]
    for expectation, check in zip(expectations, ours["tables"][0]["checks"], strict=True):
        (their,) = [one for one in theirs["results"] if expectation.items() <= one["expectation_config"].items()]
        figures = their["result"]
        assert check["success"] == their["success"]
        if "unexpected_count" in figures:
            assert check["failed_rows"] == figures["unexpected_count"]
            assert check["missing_rows"] == figures["missing_count"]
            assert check["asserted_rows"] == figures["element_count"] - figures["missing_count"]
        if "observed_value" in figures:
            assert check["observed"] == pytest.approx(figures["observed_value"], rel=1e-12)


@pytest.mark.parametrize("path", ["models/schema.yml", "models/staging/schema.yml"])
def test_each_jaffle_shop_test_becomes_a_check(tmp_path, path):
    imported = Imported(tmp_path, JAFFLE / path)
    assert imported.omissions == []
    for model in yaml.safe_load((JAFFLE / path).read_text())["models"]:
        tests = sum(len(column.get("tests", [])) for column in model["columns"])
        assert len(imported.suite["tables"][model["name"]]["checks"]) == tests
    assert_loads(imported)


def test_jaffle_shop_staging_passes_on_its_seeds(tmp_path):
    imported = Imported(tmp_path, JAFFLE / "models/staging/schema.yml")
    for name in ("customer", "order", "payment"):
        seed = (JAFFLE / f"seeds/raw_{name}s.csv").read_text()
        (tmp_path / f"{name}.csv").write_text(f"{name}_{seed}")  # Staging renames `id`, the first column.
    result = imported.run(*(f"stg_{name}s={name}.csv" for name in ("customer", "order", "payment")))
    assert [check["status"] for table in result["tables"] for check in table["checks"]] == ["passed"] * 8


@pytest.mark.parametrize("path", sorted(ODCS.rglob("*.odcs.yaml")), ids=lambda path: path.name)
def test_an_odcs_example_becomes_a_valid_suite(tmp_path, path):
    imported = Imported(tmp_path, path)
    tables = {table.get("physicalName", table["name"]) for table in yaml.safe_load(path.read_text())["schema"]}
    if tables:
        assert tables <= set(imported.suite["tables"])
        assert_loads(imported)
    else:
        assert imported.suite == {"checks": []}


def assert_loads(imported):
    """Printing a suite's SQL loads all of it, and needs no data."""
    done = sluice("sql", "-s", "suite.yaml", "--dialect", "postgres", cwd=imported.folder)
    assert done.status == 0, done.err
