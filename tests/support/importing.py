"""Imports a file and runs the resulting suite, through the command line."""

import json
import os
from pathlib import Path

import pytest
import yaml

from support.command import sluice


def corpus(name):
    """A folder of public test data. Skips the calling module if SLUICE_CORPORA does not say where they are."""
    if not os.environ.get("SLUICE_CORPORA"):
        pytest.skip("SLUICE_CORPORA is not set", allow_module_level=True)
    return Path(os.environ["SLUICE_CORPORA"]).resolve() / name


class Imported:
    """The suite made from a path, from text, or from data to be written as JSON."""

    def __init__(self, folder, original):
        if not isinstance(original, Path):
            (folder / "original.yml").write_text(original if isinstance(original, str) else json.dumps(original))
            original = "original.yml"
        done = sluice("import", original, cwd=folder)
        self.folder = folder
        self.text = done.out
        self.omissions = done.err.splitlines()
        assert done.status == (1 if self.omissions else 0), done.err
        assert sum(line.lstrip().startswith("# Not carried over") for line in self.text.splitlines()) == len(
            self.omissions
        )
        self.suite = yaml.safe_load(self.text)
        (folder / "suite.yaml").write_text(self.text)

    def run(self, *arguments):
        done = sluice("check", *arguments, "-s", "suite.yaml", "--no-history", "--format", "json", cwd=self.folder)
        return done.json

    def outcomes(self, csv, *arguments, **others):
        """The status and failing rows of each check, on one table's CSV and on other tables' by name."""
        (self.folder / "data.csv").write_text(csv)
        for name, text in others.items():
            (self.folder / f"{name}.csv").write_text(text)
        result = self.run("data.csv", *(f"{name}={name}.csv" for name in others), *arguments)
        return [(check["status"], check.get("failed_rows")) for table in result["tables"] for check in table["checks"]]


def gx_suite(name, **kwargs):
    return {"expectations": [{"expectation_type": name, "kwargs": kwargs}]}


def contract(table, version="v3.1.0"):
    return f"kind: DataContract\napiVersion: {version}\nschema:\n  - {{name: t, {table}}}\n"
