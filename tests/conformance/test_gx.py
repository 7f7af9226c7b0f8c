"""Great Expectations' own test definitions for its pandas backend, each imported and run."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.importing import Imported, corpus, gx_suite

DEFINITIONS = corpus("gx-test-definitions")
PANDAS = {"pandas", "pandas_v3_api"}

NOT_ISO = "A time that is not ISO 8601 is not guessed at, so the expectation is an omission."
NOT_NUMBERS = "Booleans are not numbers, so their mean is an error."
FAILING_ROW = "A value that is not a number is one failing row, which `mostly` allows. GX raises."
READ_AS_NUMBER = "Text that spells a number is read as one. GX raises."
MIXED_FILTER = "A row whose filter compares a number with text fails the check. pandas leaves it out."
# For each case where Sluice differs on purpose: what it does, and why.
DIFFERENCES = {
    "values_to_be_between/basic_positive_test_with_timestamps": ("omitted", NOT_ISO),
    "values_to_be_between/basic_negative_test_with_timestamps": ("omitted", NOT_ISO),
    "mean_to_be_between/coerced_types_true_false_values": ("error", NOT_NUMBERS),
    "mean_to_be_between/coerced_types_true_false_and_null": ("error", NOT_NUMBERS),
    "values_to_be_between/error:_improperly_mixed_types_again": ("passed", FAILING_ROW),
    "values_to_be_between/error:_improperly_mixed_types_once_more": ("passed", FAILING_ROW),
    "values_to_be_between/error_on_string-to-int_comparisons": ("passed", READ_AS_NUMBER),
    "values_to_be_between/test_conditional_expectation_fails": ("failed", MIXED_FILTER),
}


def applies(item):
    only_for = item.get("only_for")
    return (only_for is None or PANDAS & set(only_for)) and not PANDAS & set(item.get("suppress_test_for") or [])


def cases():
    for path in sorted(DEFINITIONS.rglob("expect_*.json")):
        definition = json.loads(path.read_text())
        name = definition["expectation_type"]
        for dataset in filter(applies, definition["datasets"]):
            for test in filter(applies, dataset["tests"]):
                label = f"{name.removeprefix('expect_').removeprefix('column_')}/{test['title']}"
                yield pytest.param(label, name, dataset, test, id=label)


def write_data(folder, dataset):
    """As Parquet, with the types that pandas is given. A column that mixes types needs JSON."""
    columns = dict(dataset["data"])
    try:
        for name, kind in dataset.get("schemas", {}).get("pandas", {}).items():
            if kind.startswith("datetime"):
                columns[name] = [value and pd.Timestamp(value).isoformat() for value in columns[name]]
        table = pa.table(columns)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        (folder / "data.json").write_text(json.dumps(rows))
        return "data.json"
    pq.write_table(table, folder / "data.parquet")
    return "data.parquet"


def run(folder, name, dataset, test):
    """One of omitted, error, failed and passed, with the check's result."""
    imported = Imported(folder, gx_suite(name, **test["in"]))
    if imported.omissions:
        return "omitted", None
    check = imported.run(write_data(folder, dataset))["tables"][0]["checks"][0]
    return "error" if check["status"] == "error" else "passed" if check["success"] else "failed", check


def disagreement(test, verdict, check):
    """How the result differs from GX's, or None."""
    out = test["out"]
    if "success" not in out:  # GX raises, so the gate must not open.
        return "GX raises" if verdict == "passed" else None
    if verdict != ("passed" if out["success"] else "failed"):
        return f"GX's success is {out['success']}"
    counts = [len(out[key]) for key in ("unexpected_list", "unexpected_index_list") if key in out]
    counts += [out["result"]["unexpected_count"]] if "result" in out else []
    if any(count != check["failed_rows"] for count in counts):
        return f"GX counts {counts}"
    if "observed_value" in out and check.get("observed") != pytest.approx(out["observed_value"]):
        return f"GX observes {out['observed_value']}"
    return None


@pytest.mark.parametrize(("label", "name", "dataset", "test"), list(cases()))
def test_definition(tmp_path, label, name, dataset, test):
    verdict, check = run(tmp_path, name, dataset, test)
    if label in DIFFERENCES:
        assert verdict == DIFFERENCES[label][0]
        assert disagreement(test, verdict, check), "it is no longer a difference"
    else:
        assert disagreement(test, verdict, check) is None, (verdict, check)


def test_each_difference_names_a_case():
    assert set(DIFFERENCES) <= {case.id for case in cases()}
