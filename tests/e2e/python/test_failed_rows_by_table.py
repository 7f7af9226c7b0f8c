"""`failed_rows()` where a run has several tables, of frames, of files or in a database."""

import sqlite3
from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from support.command import write

CHECKS = {"checks": [sluice.not_null("id")]}
FRAME = pa.table({"id": [1, None], "of_frame": ["a", "b"]})


@pytest.fixture(autouse=True)
def files():
    write("broken.csv", "id,of_broken\n1,a\n2,b\n,c\n")
    write("sound.csv", "id,of_sound\n1,a\n")


def check(**data):
    return sluice.check(data, {"tables": dict.fromkeys(data, CHECKS)})


@pytest.mark.parametrize("beside", [{}, {"frame": FRAME}], ids=["files", "with a frame"])
def test_a_name_gives_only_that_files_rows_and_columns(beside):
    result = check(broken="broken.csv", sound="sound.csv", **beside)
    assert result.failed_rows("broken").to_pylist() == [
        {"id": None, "of_broken": "c", "_file": "broken.csv", "_row": 3, "_failed_checks": "not_null(id)"}
    ]
    assert result.failed_rows("sound").num_rows == 0
    with pytest.raises(sluice.Error, match="no table named"):
        result.failed_rows("brokn")


def test_files_alone_give_one_table():
    rows = check(broken="broken.csv", again="broken.csv").failed_rows()
    assert rows["_table"].to_pylist() == ["broken", "again"]


def test_a_dict_has_the_rows_of_files_beside_those_of_frames():
    tables = {"frame": CHECKS, "given": CHECKS, "sound": CHECKS, "by_source": {**CHECKS, "source": "broken.csv"}}
    rows = sluice.check({"frame": FRAME, "given": "broken.csv", "sound": "sound.csv"}, {"tables": tables}).failed_rows()
    assert {name: each["_row"].to_pylist() for name, each in rows.items()} == {
        "frame": [2],
        "given": [3],
        "by_source": [3],
    }


def test_a_name_is_heeded_beside_a_frame_that_came_by_itself():
    write("torn.csv", "id,why\n1,a\n2,b\n3,c,d\n")
    looks_in = [sluice.not_null("id"), sluice.exists_in("id", table="torn")]
    result = sluice.check(FRAME, {"tables": {"frame": {"checks": looks_in}, "torn": {"source": "torn.csv"}}})
    assert {name: result.failed_rows(name)["_row"].to_pylist() for name in ("frame", "torn")} == {
        "frame": [2],
        "torn": [3],
    }
    with pytest.raises(sluice.Error, match="no table named"):
        result.failed_rows("other")


def test_a_frame_that_was_not_checked_gives_nothing_not_even_its_categories():
    people = pa.table({"id": [None], "email": pa.array(["hush"]).dictionary_encode()})
    suite = {"tables": {"frame": CHECKS, "people": {**CHECKS, "masked": ["email"]}}}
    result = sluice.check({"frame": FRAME, "people": people}, suite, table="frame")
    assert list(result.failed_rows()) == ["frame"]
    with pytest.raises(sluice.Error, match='did not check "people"'):
        result.failed_rows("people")


def test_beside_a_database_the_advice_can_be_followed():
    with closing(sqlite3.connect("w.db")) as database:
        database.executescript("CREATE TABLE stored (id INTEGER); INSERT INTO stored VALUES (NULL);")
    data = {"frame": FRAME, "stored": "sqlite:///w.db"}
    with pytest.raises(sluice.Error, match="reads a database keeps no failing rows; name a file"):
        check(**data).failed_rows("frame")
    sluice.check(data, {"tables": dict.fromkeys(data, CHECKS)}, failed_rows="rows.parquet")
    assert pq.read_table("rows.parquet")["_table"].to_pylist() == ["frame", "stored"]
