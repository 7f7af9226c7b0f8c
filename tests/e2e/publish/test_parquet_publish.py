"""What quarantine and --failed-rows keep of a columnar file."""

import csv
import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, write

HOLD_NULLS = [{"not_null": "a", "on_fail": "quarantine"}]


def split(name):
    ending = Path(name).suffix
    return check(
        name,
        {"publish": f"good{ending}", "quarantine": f"bad{ending}", "checks": HOLD_NULLS},
        "--max-quarantined",
        "50%",
    )


def save(frame, name):
    table = pa.Table.from_pandas(frame)
    if name.endswith(".parquet"):
        pq.write_table(table, name, row_group_size=4)
        return
    with (pa.ipc.new_stream if name.endswith("s") else pa.ipc.new_file)(name, table.schema) as writer:
        writer.write_table(table, 4)


def load(name):
    if name.endswith(".parquet"):
        return pd.read_parquet(name)
    return (pa.ipc.open_stream if name.endswith("s") else pa.ipc.open_file)(name).read_pandas()


@pytest.mark.parametrize("ending", [".parquet", ".arrow", ".arrows"])
@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(6, name="id"), pd.RangeIndex(50, 20, -5, name="a"), pd.Index(list("uvwxyz"), name="id")],
    ids=["range", "range named as a column", "stored"],
)
def test_pandas_reads_the_same_values_order_and_labels(ending, index):
    sizes = ["large", "small", "large", None, "medium", "small"]
    frame = pd.DataFrame(
        {
            "a": [1, None, 3, 4, 5, None],
            "size": pd.Categorical(sizes, ["tiny", "small", "medium", "large"], ordered=True),
            "kind": pd.Categorical(sizes, ["medium", "small", "large"]),
        },
        index,
    )
    save(frame, f"t{ending}")
    assert split(f"t{ending}").status == 0
    held = frame["a"].isna().to_numpy()
    pd.testing.assert_frame_equal(load(f"good{ending}"), frame[~held])
    pd.testing.assert_frame_equal(load(f"bad{ending}")[frame.columns], frame[held])
    assert list(load(f"bad{ending}")["_row"]) == [2, 6]


def test_an_index_with_no_name_adds_no_column():
    save(pd.DataFrame({"a": [1, None, 3]}), "t.parquet")
    assert split("t.parquet").status == 0
    assert pq.read_schema("good.parquet").names == ["a"]


def with_checksums(first):
    table = pa.table({"a": [first, 2, 3], "unchecked": ["one", "two", "canary"]})
    options = {"compression": "none", "write_statistics": False, "use_dictionary": False, "max_rows_per_page": 1}
    pq.write_table(table, "t.parquet", write_page_checksum=True, **options)
    return "t.parquet"


def damage(name):
    return write(name, Path(name).read_bytes().replace(b"canary", b"canard").replace(b"one", b"own"))


def test_both_halves_have_checksums():
    assert split(with_checksums(None)).status == 0
    for half in ("good.parquet", "bad.parquet"):
        pq.read_table(half, page_checksum_verification=True)
        with pytest.raises(OSError, match="CRC"):
            pq.read_table(damage(half), page_checksum_verification=True)


@pytest.mark.parametrize("first", [None, 1], ids=["split", "whole"])
def test_a_damaged_page_is_never_published(first):
    assert split(with_checksums(first)).status == 0
    os.remove("good.parquet")
    write("t.parquet", Path("t.parquet").read_bytes().replace(b"canary", b"canard"))
    run = split("t.parquet")
    assert run.status == 2 and "checksum" in run.err
    assert not os.path.exists("good.parquet")


def test_failed_rows_leave_the_inputs_columns_their_names():
    own = ["a", "_row", "_FILE", "_table", "_failed_checks"]
    data = write("t.csv", ",".join(own) + "\n,r,f,t,c\n")
    tables = {name: {"source": data, "checks": [{"not_null": "a", "name": "filled"}]} for name in ("x", "y")}
    assert check(None, {"tables": tables}, "--failed-rows", "rows.csv").status == 1
    assert list(csv.reader(Path("rows.csv").read_text().splitlines()))[:2] == [
        [*own, "_file (2)", "_row (2)", "_failed_checks (2)", "_table (2)"],
        ["", "r", "f", "t", "c", "t.csv", "1", "filled", "x"],
    ]


def test_failed_rows_number_a_repeated_name_without_taking_another():
    pq.write_table(pa.table([[None], [1], [2], [3]], ["a", "b", "b", "b (2)"]), "t.parquet")
    check("t.parquet", [{"not_null": "a"}], "--failed-rows", "rows.csv")
    assert Path("rows.csv").read_text().startswith("a,b,b (3),b (2),_file")


@pytest.mark.parametrize("path, delimiter", [("a.tsv.d/r.csv", ","), ("a.tsv.csv", ","), ("r.TSV", "\t")])
def test_only_the_extension_chooses_tabs(path, delimiter):
    os.mkdir("a.tsv.d")
    check(write("t.csv", "a,b\n,1\n"), [{"not_null": "a"}], "--failed-rows", path)
    assert Path(path).read_text().startswith(f"a{delimiter}b{delimiter}")
