"""`sluice init` on files whose paths have dates."""

from pathlib import Path

import pytest
import yaml

from support.command import sluice, write

DAYS = ["2026-11-01", "2026-11-02", "2026-11-03"]


def orders(start, count=40):
    rows = (f"{n},{['paid', 'lost'][n % 2]},{n % 9}.5,{'x' * (n % 3)}\n" for n in range(start, start + count))
    return "order_id,status,total,note\n" + "".join(rows)


def write_orders(*paths):
    return [write(path, orders(number * 100)) for number, path in enumerate(paths)]


def init(*arguments):
    """The suite's tables, and the batches that it has been shown to pass on."""
    made = sluice("init", *arguments, "-o", "sluice.yaml")
    assert made.status == 0, made
    run = sluice("check", "--format", "json")
    assert run.status == 0, run
    assert "canary" not in made.err + Path("sluice.yaml").read_text() + run.out
    batches = [scan["scan"].get("batch") for scan in run.json.get("scans", [])]
    return yaml.safe_load(Path("sluice.yaml").read_text())["tables"], batches


def rules(table, name):
    return [check[name] for check in table["checks"] if name in check]


def test_a_suite_for_a_daily_pipeline():
    for number, (day, count) in enumerate(zip(DAYS, [400, 20, 400], strict=True)):
        write(f"orders/dt={day}/part-0.csv", orders(number * 1000, count))
    tables, batches = init("orders")
    table = tables["orders"]
    assert (table["source"], table["batch"], batches) == ("orders/dt=${DAY}/*.csv", "DAY", DAYS)
    assert rules(table, "row_count") == [{"min": 10}]
    assert rules(table, "unique") == [{"fields": "order_id", "across": "batches"}]
    assert rules(table, "monitor") == [
        "row_count",
        {"of": "median", "field": "total"},
        {"of": "distribution", "field": "status"},
        {"of": "missing_share", "field": "note"},
    ]
    write("orders/dt=2026-11-04/late.csv", orders(5000))
    assert sluice("check").status == 0
    write("orders/dt=2026-11-05/part-0.csv", orders(5039))
    assert sluice("check").status == 1


@pytest.mark.parametrize(
    ("paths", "source", "batches"),
    [
        (["2026-11-01/a.csv", "2026-11-02/b.csv"], "${DAY}/*.csv", DAYS[:2]),
        (["orders_2026-11-01.csv", "orders_2026-11-02.csv"], "orders_${DAY}.csv", DAYS[:2]),
        (["orders_20261101.csv", "orders_20261102.csv"], "orders_${DAY}.csv", ["20261101", "20261102"]),
        (["o_20261101_0930.csv", "o_20261102_0931.csv"], "o_${DAY}*.csv", ["20261101", "20261102"]),
        (["eu_2026-11-01.csv", "us_2026-11-01.csv", "eu_2026-11-02.csv"], "*${DAY}.csv", DAYS[:2]),
        (["month=2026-10/a.csv", "month=2026-11/a.csv"], "month=${MONTH}/*.csv", ["2026-10", "2026-11"]),
        (["2026-11-01T09.csv", "2026-11-01T10.csv"], "${HOUR}.csv", ["2026-11-01T09", "2026-11-01T10"]),
        (["2026-11/2026-11-01.csv", "2026-11/2026-11-02.csv"], "*/${DAY}.csv", DAYS[:2]),
        (["dt=2026-11-01/shop=a/p.csv", "dt=2026-11-02/shop=a/p.csv"], "dt=${DAY}/shop=*/*.csv", DAYS[:2]),
        (["dt=2026-11-01/p.csv"], "dt=${DAY}/*.csv", DAYS[:1]),
    ],
)
def test_layouts(paths, source, batches):
    write_orders(*(f"orders/{path}" for path in paths))
    tables, checked = init("orders")
    assert (tables["orders"]["source"], checked) == (f"orders/{source}", batches)


@pytest.mark.parametrize("path", ["orders_{}.csv", "{}_orders.csv", "orders/{}.csv"])
def test_a_table_is_not_named_after_its_first_batch(path):
    assert list(init(*write_orders(*map(path.format, DAYS)))[0]) == ["orders"]


@pytest.mark.parametrize(
    ("names", "given"),
    [
        (["2026-11-01.csv"], ["t/2026-11-01.csv"]),
        (["2026-11-01.csv", "2026-11-02.csv", "2026-11-03.csv"], ["t/2026-11-01.csv", "t/2026-11-02.csv"]),
        (["2026-11-01.csv", "2026-11-02.csv", "rest.csv"], ["t"]),
        (["2026-13-01.csv", "2026-14-01.csv"], ["t"]),
    ],
)
def test_other_files_are_one_table_with_a_monitor(names, given):
    write_orders(*(f"t/{name}" for name in names))
    (table,) = init(*given)[0].values()
    assert ("batch" in table, rules(table, "monitor")) == (False, ["row_count"])


@pytest.mark.parametrize("path", ["orders/dt={}/p.csv", "orders/{}.csv"])
@pytest.mark.parametrize("starts", [(0, 0, 0), (0, 39, 100)])
def test_a_key_that_comes_again_is_unique_only_in_its_batch(path, starts):
    for day, start in zip(DAYS, starts, strict=True):
        write(path.format(day), orders(start))
    assert rules(init("orders")[0]["orders"], "unique") == ["order_id"]


def test_a_batch_may_be_empty_or_lack_a_column():
    write("orders/2026-11-01.csv", orders(0))
    write("orders/2026-11-02.csv", orders(0, 0))
    write("orders/2026-11-03.csv", "order_id,total,price\n100,1,5\n101,2,3\n")
    tables, batches = init("orders")
    assert (rules(tables["orders"], "not_null"), batches) == (["order_id", "total"], DAYS)


@pytest.mark.parametrize("cell", ["canary@example.com", "NA"])
def test_there_are_no_batches_if_one_lacks_a_column_that_a_setting_names(cell):
    write("t/2026-11-01.csv", "id\n1\n")
    write("t/2026-11-02.csv", f"id,extra\n2,{cell}\n")
    assert "batch" not in init("t")[0]["t"]


def test_tables_that_share_their_folders():
    write("in/shops.csv", "id,size\n" + "".join(f"{n},{n}\n" for n in range(5)))
    for number, day in enumerate(DAYS):
        write(f"in/{day}/users.csv", f"id,age\n{number},30\n")
        write(f"in/{day}/orders.csv", f"id,user_id,shop_id\n{number},0,{number}\n")
    tables, batches = init("in")
    assert (tables["orders"]["source"], batches) == ("in/${DAY}/orders.csv", [None, *DAYS])
    assert rules(tables["orders"], "exists_in") == [{"field": "shop_id", "table": "shops", "to": "id"}]


@pytest.mark.parametrize(("key", "mask"), [("dob", []), ("dt", ["--mask", "dt"])])
def test_masked_dates_name_no_batch(key, mask):
    write_orders(*(f"t/{key}={day}/{day}.csv" for day in DAYS))
    table = init("t", *mask)[0]["t"]
    assert (table["source"], "batch" in table) == ("t", False)


def test_nothing_personal_is_in_the_source_or_is_monitored():
    for number, day in enumerate(DAYS):
        rows = "".join(f"{number * 100 + n},canary{n % 2},{n}\n" for n in range(40))
        write(f"t/email=canary/dt={day}/p.csv", "id,plan,amount\n" + rows)
    table = init("t", "--mask", "plan", "--mask", "amount")[0]["t"]
    assert (table["source"], rules(table, "monitor")) == ("t/email=*/dt=${DAY}/*.csv", ["row_count"])
