"""`sluice.diff`, and the rows of a frame that `matches_table` fails."""

import pickle

import pyarrow as pa
import pytest

import sluice
from support.command import write
from support.frame_kinds import KINDS, as_rows

OLD = pa.table({"id": [1, 2, 3, None], "total": [1.0, 2.0, 3.0, None], "note": ["a", "b", "c", "d"]})
NEW = pa.table({"id": [None, 4, 2, 1], "total": [None, 4.0, 2.5, 1.004], "note": ["d", "e", "b", "a"]})


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_against_a_frame_or_a_file(kind):
    for old in (KINDS[kind](OLD), write("old.csv", "id,total,note\n1,1,a\n2,2.00,b\n3,3,c\n,,d\n")):
        found = sluice.diff(old, KINDS[kind](NEW), key="id", tolerance=0.01)
        assert (found.added, found.removed, found.changed, found.unchanged) == (1, 1, 1, 2)
        assert not found and found.changed_columns == {"total": 1}
        assert found.source_records[0].beside[0].values["note"] == "b"


def test_options_and_errors():
    assert sluice.diff(OLD[:2], NEW[2:], ["id"], ignore="total", threads=1)
    masked = pickle.loads(pickle.dumps(sluice.diff(OLD, NEW, "id", mask="total")))
    assert masked.to_dict()["changed"] == 2 and "2.5" not in repr(masked) and "<masked>" in repr(masked)
    with pytest.raises(sluice.Error, match="neither table"):
        sluice.diff(OLD, NEW, "id", ignore=["totals"])
    with pytest.raises(sluice.Error, match="unknown option 'publish'"):
        sluice.diff(OLD, NEW, "id", publish="out.csv")


def test_a_named_index_is_a_column():
    old, new = (table.to_pandas().set_index("note") for table in (OLD[:2], OLD[:2]))
    assert sluice.diff(old, new, key="note")
    assert sluice.diff(old, new.rename(index={"a": "z"}), key="id").changed_columns == {"note": 1}


def test_failed_rows():
    suite = {"tables": {"old": {}, "new": {"checks": [sluice.matches_table(table="old", key="id", tolerance=0.01)]}}}
    rows = sluice.check({"old": OLD, "new": NEW}, suite).failed_rows("new")
    assert [row["id"] for row in as_rows(rows)] == [4, 2]
