"""`split` on a frame, in a suite that also has a table of files or of a database."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sluice


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_file_with_no_quarantine_path_is_not_published_without_its_bad_rows(ending):
    rows = pd.DataFrame({"id": [1, 2, 3], "total": [5, None, 4]})
    getattr(rows, f"to_{ending}")(f"t.{ending}", index=False)
    Path(f"out.{ending}").write_text("yesterday")
    Path("s.yaml").write_text(f"""
        tables:
          frame: {{checks: [not_null: id]}}
          t:
            source: t.{ending}
            publish: out.{ending}
            max_quarantined: 50%
            checks: [not_null: {{field: total, on_fail: quarantine}}]
    """)
    with pytest.raises((sluice.Error, sluice.GateFailed), match="quarantine"):
        sluice.split({"frame": rows}, "s.yaml")
    assert Path(f"out.{ending}").read_text() == "yesterday"


QUARANTINES = {"max_quarantined": 1, "checks": [sluice.not_null("total", on_fail="quarantine")]}


def split_beside(totals, how):
    """The frame has one bad row, and the table `other` has these totals."""
    other = pd.DataFrame({"id": [1, 2], "total": totals})
    other.to_csv("other.csv", index=False)
    with closing(sqlite3.connect("other.db")) as database:
        other.to_sql("other", database, index=False)
    data = {"frame": pd.DataFrame({"id": [1, 2], "total": [5, None]})}
    if how == "given":
        return sluice.split({**data, "other": "other.csv"}, {"tables": {"frame": QUARANTINES, "other": QUARANTINES}})
    return sluice.split(data, {"tables": {"frame": QUARANTINES, "other": {**QUARANTINES, "source": how}}})


@pytest.mark.parametrize("how", ["given", "other.csv", "sqlite:///other.db"])
def test_bad_rows_that_nobody_would_get_close_the_gate(how):
    with pytest.raises(sluice.GateFailed, match="nothing is set aside without") as raised:
        split_beside([None, 4], how)
    assert {table.name: table.checks[0].status for table in raised.value.result.tables} == {
        "frame": "failed",
        "other": "failed",
    }


@pytest.mark.parametrize("how", ["given", "other.csv", "sqlite:///other.db"])
def test_a_sound_table_beside_the_frame_leaves_it_open(how):
    good, bad = split_beside([3, 4], how)
    assert (good["frame"]["id"].to_list(), bad["frame"]["id"].to_list()) == ([1], [2])


@pytest.mark.parametrize("looks_in", [[], [sluice.exists_in("id", table="other")]], ids=["unused", "looked in"])
def test_a_frame_that_was_not_checked_is_in_neither_half(looks_in):
    rows = pd.DataFrame({"id": [1, 2], "total": [5, None]})
    suite = {"tables": {"frame": {"checks": [sluice.not_null("id"), *looks_in]}, "other": QUARANTINES}}
    good, bad = sluice.split({"frame": rows, "other": rows.copy()}, suite, table="frame")
    assert (list(good), list(bad)) == (["frame"], ["frame"])
