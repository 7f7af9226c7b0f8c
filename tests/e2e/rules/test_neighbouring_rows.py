"""A row's verdict does not depend on the decimal places of the rows beside it."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write


@pytest.mark.parametrize(
    ("expression", "row", "neighbour", "failed"),
    [
        ("a <= b / 1", "9007199254740993,9007199254740992", "0.5,1", 1),
        ("b / 1 >= a", "9007199254740993,9007199254740992", "0.5,1", 1),
        ("a <= 9007199254740992 / 1", "9007199254740993,0", "0.5,1", 1),
        ("a <= 9007199254740992 / 1", "9007199254740992,0", "0.5,1", 0),
        ("a in (b / 1, 0.5)", "9007199254740993,9007199254740992", "0.5,1", 1),
        ("nullif(a + 0, b / 1) is null", "9007199254740993,9007199254740992", "0.5,0.5", 1),
        ("cast(coalesce(a / 2, b) as text) <> '5'", ",5", ",0.5", 1),
        ("a * b * b > 0", "123456789012,1000000000000", "0.001,0.001", 0),
        ("a * 1e36 > 0", "5,0", "0.001,0", 0),
        ("a + 1e37 > 0", "5,0", "0.5,0", 0),
        ("1e37 % a = 0", "5,0", "0.5,0", 0),
    ],
)
def test_a_neighbour_changes_nothing(expression, row, neighbour, failed):
    for rows in ([row], [row, neighbour], [neighbour, row]):
        run = check(write("t.csv", "\n".join(["a,b", *rows, ""])), [{"satisfies": expression}])
        assert run.checks[0]["failed_rows"] == failed, rows


def test_nor_beside_a_narrow_float():
    floats = pa.array([16777216, 0.5], pa.float32())
    pq.write_table(pa.table({"id": ["16777217", "0.5"], "f": floats}), "t.parquet")
    assert check("t.parquet", [{"satisfies": "cast(id as number) = f"}]).checks[0]["failed_rows"] == 1
