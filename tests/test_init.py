import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from support import sluice, write


def orders(start, count):
    draw = random.Random(start)
    rows = [
        f"{n},{n * 7 % 90},{draw.choice(['paid', 'placed', 'shipped'])},{draw.random() * 90:.4f},ann{n}@example.com,{draw.choice(['', 'call me'])}\n"
        for n in range(start, start + count)
    ]
    return "order_id,user_id,status,total,contact,note\n" + "".join(rows)


def init(*arguments):
    """The suite's tables, once it has been shown to pass."""
    run = sluice("init", *arguments, "-o", "sluice.yaml")
    assert run.status == 0, run
    assert sluice("check").status == 0
    return yaml.safe_load(Path("sluice.yaml").read_text())["tables"], run.err


def rules(table, name):
    return [check[name] for check in table["checks"] if name in check]


def test_a_suite_worth_keeping():
    tables, profile = init(
        write("orders.csv", orders(0, 80)),
        write("users.csv", "id,age\n" + "".join(f"{n},{n % 50}\n" for n in range(90))),
    )
    table = tables["orders"]
    assert rules(table, "unique") == ["order_id"]
    assert rules(table, "not_null") == ["order_id", "user_id", "status", "total"]
    assert rules(table, "exists_in") == [{"field": "user_id", "table": "users", "to": "id"}]
    assert rules(table, "accepted_values") == [{"field": "status", "values": ["paid", "placed", "shipped"]}]
    assert (rules(table, "between"), rules(table, "row_count"), table["masked"]) == (
        [{"field": "total", "min": 0}],
        [{"min": 40}],
        ["contact"],
    )
    assert "example.com" not in profile and "0 to 79" in profile
    assert sluice("check", "orders=" + write("tomorrow.csv", orders(80, 70))).status == 0


def test_a_composite_grain():
    data = write("lines.csv", "order_id,line_no,price\n" + "".join(f"{n // 3},{n % 3},{n}.5\n" for n in range(60)))
    assert rules(init(data)[0]["lines"], "unique") == [["order_id", "line_no"]]


def test_a_key_that_is_already_broken_warns():
    assert rules(init(write("orders.csv", orders(0, 80) + orders(0, 1).split("\n")[1]))[0]["orders"], "unique") == [
        {"fields": "order_id", "on_fail": "warn"}
    ]


def test_reading_options():
    table = init(
        write("t.csv", "Export of today\n\nid;country;price;day\n1;NA;1.234,5;31.01.2024\n;;;\n2;DE;2,5;01.02.2024\n")
    )[0]["t"]
    del table["checks"]
    assert table == {
        "source": "t.csv",
        "skip_rows": 1,
        "decimal": ",",
        "thousands": ".",
        "date_format": "%d.%m.%Y",
        "null_values": {"country": []},
        "skip_empty_rows": True,
    }


@pytest.mark.parametrize(
    "content", ["a,b\n", 'a,a,"x\ny: ${z}"\n1,2,3\n', "a,b\n1,2\n3\n", "id,k\n" + '1,"${x}"\n2,"a\'b: #"\n' * 20]
)
def test_odd_files_still_give_a_suite_that_passes(content):
    assert list(init(write("t.csv", content))[0]) == ["t"]


def test_typed_and_nested_sources():
    rows = [
        {"id": n, "who": {"email": f"a{n}@example.com", "age": n}, "score": n / 3, "tags": ["x"]} for n in range(30)
    ]
    pq.write_table(pa.Table.from_pylist(rows), "t.parquet")
    tables, profile = init("t.parquet")
    assert (tables["t"]["masked"], rules(tables["t"], "unique")) == (["who.email"], ["id"])
    assert "example.com" not in profile


def test_an_existing_file_is_never_replaced():
    run = sluice("init", write("t.csv", "a\n1\n"), "-o", write("mine.yaml", "mine"))
    assert (run.status, Path("mine.yaml").read_text()) == (2, "mine")


def test_a_postcode_is_not_an_odd_number():
    assert "decimal" not in init(write("t.csv", "id,zip\n1,02134\n2,10001\n"))[0]["t"]


def test_a_foreign_key_that_is_unique_by_luck_is_not_the_grain():
    data = write("payments.csv", "customer_id,txn,amount\n" + "".join(f"{n * 7919},T{n},5\n" for n in range(200)))
    assert rules(init(data)[0]["payments"], "unique") == ["txn"]


def test_a_title_above_semicolons():
    assert init(write("t.csv", "Report 2024\n\nid;price\n1;5\n2;6\n"))[0]["t"]["skip_rows"] == 1
