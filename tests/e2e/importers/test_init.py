import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from support.command import sluice, write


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


def test_words_that_may_be_text_are_declared_wherever_they_first_occur():
    rows = [f"{n},{['paid', 'lost'][n % 2]},{n},x\n" for n in range(3000)]
    data = write(
        "t.csv", "id,status,total,other\n" + "".join(rows) + "3000,None,NA,NULL\n3001,N/A,1,x\n3002,NULL,1,x\n"
    )
    table = init(data)[0]["t"]
    declared = {field: {"NA", "N/A", "n/a", "None"} & set(words) for field, words in table["null_values"].items()}
    assert declared == {"status": {"None", "N/A"}, "total": {"NA"}}
    assert rules(table, "accepted_values")[0] == {"field": "status", "values": ["lost", "paid"]}


def test_null_values_that_were_given_are_kept():
    table = init(write("t.csv", "a,${b}\n-,None\nNA,1\n"), "--null-values", "{a: ['-']}")[0]["t"]
    assert (table["null_values"]["a"], table["null_values"]["${b}"][0]) == (["-"], "None")


def test_the_schema_holds_what_every_file_has():
    write("t/day=1/p1.csv", "id,amount\n1,5\n")
    write("t/day=2/p2.csv", "ID,note\n2,x\n")
    assert rules(init("t")[0]["t"], "schema") == [{"fields": ["id", "day"], "allow_extra": True}]


def test_a_column_of_texts_and_lists_gets_no_rule_on_single_values():
    rows = [json.dumps({"id": n, "kind": ["a", "b", ["a"]][n % 3]}) + "\n" for n in range(60)]
    assert rules(init(write("t.jsonl", "".join(rows)))[0]["t"], "accepted_values") == []


def everything_shown(*arguments):
    """The tables of a suite that passes, and all that was written on the way."""
    tables, profile = init(*arguments)
    return tables, profile + Path("sluice.yaml").read_text()


@pytest.mark.parametrize(
    ("field", "key", "mask"),
    [
        ("scores", "canary.{}@example.com", []),
        ("scores", "canary.{}@example.com", ["--mask", "scores"]),
        ("scores", "canary{}", ["--mask", "scores"]),
        ("address", "canary{}", []),
        ("scores", "+44 7777 00000{}", []),
    ],
)
def test_the_keys_of_a_masked_object_never_show(field, key, mask):
    rows = [json.dumps({"id": n, "u": {"age": n, field: {key.format(n): {"count": n}}}}) + "\n" for n in range(9)]
    mask = [word.replace("scores", "u.scores") for word in mask]
    tables, shown = everything_shown(write("t.jsonl", "".join(rows)), *mask)
    assert tables["t"]["masked"] == [f"u.{field}"]
    assert "u.age" in shown
    assert "canary" not in shown and "7777" not in shown


def test_an_email_that_comes_after_very_many_keys_hides_them_all():
    rows = [{"id": 1, "scores": {f"canary{n}": n for n in range(1500)}}, {"id": 2, "scores": {"a@example.com": 1}}]
    tables, shown = everything_shown(write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows)))
    assert tables["t"]["masked"] == ["scores"]
    assert "canary" not in shown


def test_a_masked_struct_is_masked_whole():
    pq.write_table(pa.Table.from_pylist([{"id": 1, "who": {"a": 1, "b": 2}}]), "t.parquet")
    assert init("t.parquet", "--mask", "who")[0]["t"]["masked"] == ["who"]


@pytest.mark.parametrize("value", ["a7777@example.com", "555-77-7777", "10.0.77.77"])
def test_a_first_line_with_personal_values_is_a_record(value):
    tables, shown = everything_shown(write("t.csv", f"1,{value}\n2,{value}\n3,{value}\n"))
    assert (tables["t"]["header"], tables["t"]["masked"]) == (False, ["column2"])
    assert value not in shown


@pytest.mark.parametrize(
    ("files", "mask"),
    [
        ({"t.csv": "x,canary\ny,canary\n"}, ["--mask", "secret"]),
        ({"p1.csv": "id,secret\nx,a\n", "p2.csv": "y,canary\nz,b\n"}, ["--mask", "secret"]),
        ({"p1.csv": "y,canary\nz,b\n", "p2.csv": "id,secret\nx,a\n"}, ["--mask", "secret"]),
        ({"a.csv": "id,secret\n1,a\n", "b.csv": "2,canary\n3,b\n"}, ["--mask", "secret"]),
        ({"p1.csv": "id,surname\nx,a\n", "p2.csv": "y,canary\nz,b\n"}, []),
        ({"p1.csv": "id,contact\n1,a\n", "p2.csv": "2,canary@example.com\n3,b\n"}, []),
    ],
)
def test_a_missing_header_that_would_defeat_a_mask_is_an_error(files, mask):
    run = sluice("init", *(write(name, text) for name, text in files.items()), *mask)
    assert (run.status, run.out) == (2, "")
    assert "header" in run.err and "canary" not in run.err


def test_a_header_that_is_stated_is_believed():
    assert rules(init(write("t.csv", "id,123456789\n1,2\n"), "--header", "true")[0]["t"], "schema")[0]["fields"] == [
        "id",
        123456789,
    ]


@pytest.mark.parametrize(("key", "mask"), [("owner", ["--mask", "owner"]), ("email", [])])
def test_masked_partition_folders_become_a_wildcard(key, mask):
    files = [write(f"t/{key}=canary{n}/p.csv", f"id\n{n}\n") for n in range(2)]
    tables, shown = everything_shown(*files, *mask)
    assert tables["p"]["source"] == f"t/{key}=*/p.csv"
    assert "canary" not in shown


def test_one_masked_partition_folder_of_several_becomes_a_variable():
    files = [write(f"t/owner=canary{n}/p.csv", f"id\n{n}\n") for n in range(2)]
    run = sluice("init", files[0], "--mask", "owner")
    assert "canary" not in run.out + run.err
    checked = sluice("check", "-s", write("s.yaml", run.out), "--var", "MASKED_1=canary0", "--format", "json")
    assert (checked.status, checked.table["rows"]) == (0, 1)


def test_a_path_is_never_taken_for_a_variable_or_a_password():
    assert list(init(write("${x}/t.csv", "a\n1\n"))[0]) == ["t"]


@pytest.mark.parametrize("mark", ["\x1b[2J", "\x9b", "\x85", "\u202e", "\\\u2066", "\u2028", "\x7f"])
def test_control_and_bidi_characters_are_escaped(mark):
    rows = "".join(f"{n},a{mark}{n % 2},NA\n" for n in range(40))
    tables, shown = everything_shown(write(f"t{mark}.csv", f"x{mark}_id,k{mark}k,n{mark}n\n{rows}"))
    assert shown.replace("\n", "").isprintable()
    assert rules(tables[f"t{mark}"], "accepted_values") == [
        {"field": f"k{mark}k", "values": [f"a{mark}0", f"a{mark}1"]}
    ]


def test_spreadsheet_errors_in_a_key_still_give_a_suite_that_passes():
    data = write("t.csv", "id,total\n" + "".join(f"{n},{n}\n" for n in range(90)) + "#REF!,#DIV/0!\n#REF!,NA\n")
    assert rules(init(data)[0]["t"], "unique") == [{"fields": "id", "on_fail": "warn"}]


def test_no_secret_of_a_url_reaches_the_suite(postgres):
    postgres.run("CREATE TABLE kept (id int); INSERT INTO kept VALUES (1)")
    mark = "&" if "?" in postgres.url else "?"
    run = sluice("init", f"{postgres.url}{mark}sslpassword=canary", "--table", "kept")
    assert "canary" not in run.out + run.err
    assert ":${PASSWORD}@" in run.out and "sslpassword=${PASSWORD_2}" in run.out
