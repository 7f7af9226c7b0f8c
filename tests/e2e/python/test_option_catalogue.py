"""Each interface has every option of the catalogue."""

import re

import pyarrow as pa
import pytest
from sluice._keywords import ALIASES, CHECK_ARGUMENTS, FORMS, TABLE_KEYS, Keywords

import sluice
from sluice import _native
from support import command

FLAGS = {"--" + name.replace("_", "-") for name in FORMS}
# Python takes the suite as an argument, and prints nothing.
ONLY_OF_THE_COMMAND = {"--help", "--suite", "--format", "--all"}
# For each way to convert a value, one that no option of that form takes.
BAD_VALUES = {"switch": "perhaps", "count": "many", "path": False, "paths": False, "duration": "soon"}


def flags_in_help(name):
    return set(re.findall(r"^ +(?:-\w, +)?(--[\w-]+)", command.sluice(name, "--help").out, re.MULTILINE))


def test_the_help_of_check_has_each():
    assert flags_in_help("check") == FLAGS | ONLY_OF_THE_COMMAND


@pytest.mark.parametrize("name", ["check", "sql", "init"])
def test_completion_offers_what_the_help_has(name):
    bash = re.search(rf" {name}\) words='(.*)'", command.sluice("completion", "bash").out)[1].split()
    fish = re.findall(rf"subcommand_from {name}' -l (\S+)", command.sluice("completion", "fish").out)
    assert set(bash) == {f"--{word}" for word in fish} == flags_in_help(name)


def test_python_has_a_typed_keyword_for_each():
    assert set(Keywords.__annotations__) == FORMS.keys()
    assert set(ALIASES.values()) <= set(Keywords.__annotations__)


def test_the_binding_has_a_member_for_each_that_needs_one():
    members = {name for name in dir(_native.Options) if not name.startswith("_")}
    assert members == {"settings", *(FORMS.keys() - TABLE_KEYS.keys() - CHECK_ARGUMENTS.keys())}


def test_the_keys_of_a_suite_are_options():
    schema = command.sluice("rules", "--schema").json
    of_a_table = set(schema["definitions"]["table"]["properties"])
    assert of_a_table == {
        "checks",
        "source",
        "table",
        "masked",
        "keep_records",
        "owner",
        "tags",
        "enabled",
        "use",
        "batch",
        "expect_every",
        *TABLE_KEYS.values(),
    }
    assert set(schema["properties"]) - of_a_table - set(FORMS) == {
        "tables",
        "name",
        "notify",
        "gate",
        "include",
        "vars",
        "defaults",
        "check_sets",
    }


@pytest.mark.parametrize(
    "name", [name for name in Keywords.__annotations__ if FORMS[name] in BAD_VALUES and name not in CHECK_ARGUMENTS]
)
def test_python_checks_each_keyword_by_its_type(name):
    with pytest.raises(sluice.Error, match=f"`{name}` (must be|takes)"):
        sluice.check(pa.table({"id": [1]}), not_null="id", **{name: BAD_VALUES[FORMS[name]]})


def test_flags_and_keywords_make_the_same_checks():
    command.write("t.csv", "id,null\n1,\n1,2\n")
    flags = ["--not-null", "id, null", "--unique", "id", "--min-rows", 1, "--max-rows", 1]
    by_command = command.sluice("check", "t.csv", "--format", "json", *flags).checks
    assert sluice.check("t.csv", max_rows=1, min_rows=1, unique="id", not_null="id, null").checks == by_command
    assert {check["name"]: check["status"] for check in by_command} == {
        "not_null(id, null)": "failed",
        "unique(id)": "failed",
        "row_count": "failed",
    }


def test_exact_names_is_a_keyword():
    frame = pa.table({"ID": [1]})
    assert sluice.check(frame, not_null="id").success
    with pytest.raises(sluice.Error, match='"id"'):
        sluice.check(frame, not_null="id", exact_names=True)
