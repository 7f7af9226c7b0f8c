"""`aggregate` with a median or a percentile. The cases that hold on every source are in tests/cases/rules."""

import json

import duckdb
import jsonschema
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, sluice, write


def quantile(of, field="x", **keys):
    return {"aggregate": {"field": field, "of": of, "min": -(10**30), **keys}}


@pytest.mark.parametrize("name", ["data.csv", "data.parquet"])
@pytest.mark.parametrize("limits", [[], ["--memory-limit", "2MB", "--threads", "3"]])
def test_quantiles_agree_with_duckdb(name, limits):
    draw = np.random.default_rng(0)
    rows = 60_000
    columns = {
        "few": draw.integers(0, 5, rows),
        "rising": np.arange(rows),
        "price": pa.array(draw.lognormal(3, 1, rows).round(2), mask=draw.random(rows) < 0.1),
        "real": draw.normal(0, 100, rows),
    }
    pq.write_table(pa.table(columns), "data.parquet", row_group_size=7000)
    duckdb.sql("FROM 'data.parquet'").write_csv("data.csv")
    asked = [(field, percent) for field in columns for percent in (1, 40, 50, 99.9)]

    run = check(name, [quantile(f"p{percent}", field) for field, percent in asked], *limits)

    figures = ", ".join(f"quantile_cont({field}, {percent / 100}::DOUBLE)" for field, percent in asked)
    expected = duckdb.sql(f"SELECT {figures} FROM 'data.parquet'").fetchone()
    assert [each["observed"] for each in run.checks] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("of", ["p0", "p100", "p99.99", "p", "p05", "p5.", "99", "medain"])
def test_the_loader_and_the_schema_refuse_what_is_no_percentile(of):
    suite = {"checks": [quantile(of)]}
    run = sluice("check", write("data.csv", "x\n1\n"), "--suite", write("suite.yaml", json.dumps(suite)))
    assert run.status == 2
    assert f'median, missing_share or a percentile from p1 to p99.9, not "{of}"' in run.err
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(suite, json.loads(sluice("rules", "--schema").out))


def test_the_schema_and_the_help_offer_percentiles():
    suite = {"checks": [quantile(of) for of in ("median", "p1", "p50", "p99.9", "mean")]}
    jsonschema.validate(suite, json.loads(sluice("rules", "--schema").out))
    assert "p99.9" in sluice("rules", "aggregate").out


def test_a_masked_quantile_is_not_shown():
    data = write("data.csv", "x\n1\n4711\n9999\n")
    suite = write("suite.yaml", json.dumps({"masked": ["x"], "checks": [quantile("median", max=5)]}))
    for form in ("text", "json"):
        run = sluice("check", data, "--suite", suite, "--format", form, "--no-history")
        assert run.status == 1
        assert "4711" not in run.out.replace(",", "")
