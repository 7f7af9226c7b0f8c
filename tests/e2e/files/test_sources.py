"""What case files cannot hold: binary formats, large files, streams and buckets."""

import gzip
import json
import os
import resource
import uuid
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq
import pytest

from support.command import check, failed_rows, messages, write
from support.servers import start_minio
from support.workbooks import workbook

KEYS = "checks: [not_null: total, unique: id]"
ONE_OF_EACH = {"not_null(total)": 1, "unique(id)": 1}
CSV = b"id,total\n" + b"".join(b"%d,%s\n" % (n % 40_000, b"" if n == 39_000 else b"1") for n in range(40_002))


def first_record(run):
    return run.table["anomalies"][0]["source_records"][0]


@pytest.mark.parametrize(
    "name, content",
    [
        ("t.csv.gz", gzip.compress(CSV)),
        ("members.csv.gz", gzip.compress(CSV[:1001]) + gzip.compress(CSV[1001:])),
        ("t.csv.zst", pa.compress(CSV, "zstd", asbytes=True)),
        ("no_ending", gzip.compress(CSV)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_compressed(name, content):
    for tuning in ("default", "avx2"):
        run = check(write(name, content), KEYS, tuning=tuning)
        assert (failed_rows(run), first_record(run)["line"]) == ({"not_null(total)": 1, "unique(id)": 2}, 39_002)
    assert "cut off" in check(write(name, content[:-5]), KEYS).err


def zstd_frame(window_bits):
    text = b"id,total\n1,2\n"
    return b"\x28\xb5\x2f\xfd\0" + bytes([(window_bits - 10) << 3]) + (len(text) << 3 | 1).to_bytes(3, "little") + text


@pytest.mark.skipif("SLUICE" in os.environ, reason="a sanitizer needs more memory")
def test_a_lack_of_memory_is_not_damage():
    data = write("t.csv.zst", zstd_frame(27))
    assert check(data, KEYS).status == 0
    run = check(data, KEYS, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (100 << 20, 100 << 20)))
    assert run.status == 2 and "memory" in run.err and "damaged" not in run.err
    assert "`--long`" in check(write("t.csv.zst", zstd_frame(31)), KEYS).err


def test_standard_input_of_any_format():
    pq.write_table(pa.table({"id": [1, 1], "total": [None, 2.0]}), "t.parquet")
    for content in (
        b"id,total\n1,\n1,2\n",
        gzip.compress(b'{"id":1}\n{"id":1,"total":2}\n'),
        Path("t.parquet").read_bytes(),
    ):
        run = check("-", KEYS, stdin=content)
        assert (failed_rows(run), run.table["name"]) == (ONE_OF_EACH, "stdin")


def test_quoted_line_breaks_at_any_block_size():
    data = write("t.csv", "n,text\n" + "".join(f'{n},"up\ndown"\n' for n in range(100_000)))
    for tuning in ("default", "avx2"):
        run = check(data, "checks: [unique: n]", tuning=tuning)
        assert (run.status, run.table["rows"]) == (0, 100_000)


def test_a_late_byte_of_another_encoding():
    data = write("t.csv", b"id,name\n" + b"1,abcdefg\n" * 2000 + b"2,caf\xe9\n")
    assert "t.csv, line 2002: the text is not UTF-8; name its encoding" in check(data, "checks: [not_null: id]").err
    run = check(data, "checks: [rejected_values: {field: name, values: [café]}]", "--encoding", "windows-1252")
    assert failed_rows(run) == {"rejected_values(name)": 1}


@pytest.mark.parametrize("before", [150, 50_000])
def test_a_json_key_that_comes_late(before):
    run = check(write("t.jsonl", '{"k":1}\n' * before + '{"k":2,"err":"x"}\n'), "checks: [not_null: err]")
    assert failed_rows(run) == {"not_null(err)": before}


@pytest.mark.parametrize("tuning", ["default", "avx2"])
def test_hundreds_of_sparse_json_columns(tuning):
    lines = [json.dumps({"in": {"a": n}, f"k{n % 300}": n}) for n in range(450)]
    lines.insert(400, '{"k0": 1, "k299": 1, broken')
    checks = [{"not_null": f"k{n}"} for n in range(300)] + [{"unique": "in.a"}]
    run = check(write("t.jsonl", "\n".join(lines)), checks, "--max-record-anomalies", 0, tuning=tuning)
    missing = {f"not_null(k{n})": 448 if n < 150 else 449 for n in range(300)}
    assert failed_rows(run) == {**missing, "unique(in.a)": 0, "well_formed": 1}


def test_a_malformed_record_is_given_its_cause():
    run = check(write("t.tsv", 'id\ttotal\n1\t"a\n2\tb"\n3\nid\ttotal\nid\ttotal\tx\n4\t4\n'), KEYS)
    assert [message.split(": ")[1] for message in messages(run.table)] == [
        "a quote joins lines that could be separate records; set `quote` to say which is meant",
        "it has the wrong number of fields",
        "it repeats the header",
        "it has the wrong number of fields",
    ]


@pytest.mark.parametrize("quote, held", [("none", '1\\t"\\tx'), ("~", '~1\t"\tx~')])
def test_quarantine_follows_the_quoting(quote, held):
    data = write("t.tsv", 'id\ttotal\n1\t"\tx\n2\t"5\n')
    suite = f"quote: '{quote}'\npublish: good.tsv\nquarantine: bad.tsv\nmax_quarantined: 1\nchecks: [well_formed: {{on_fail: quarantine}}]"
    assert check(data, suite).status == 0
    assert Path("good.tsv").read_text() == 'id\ttotal\n2\t"5\n'
    assert Path("bad.tsv").read_text().splitlines()[1] == f"{held}\t\tt.tsv\t1\twell_formed"


def test_a_late_json_key_is_not_written_twice():
    data = write("t.jsonl", '{"id":1}\n' * 5000 + '{"id":null,"_row":"own"}\n')
    check(data, "publish: good.jsonl\nquarantine: bad.jsonl\nchecks: [not_null: {field: id, on_fail: quarantine}]")
    held = json.loads(Path("bad.jsonl").read_text())
    assert (held["_row"], held["_row (2)"]) == ("own", 5001)


def test_the_keys_of_a_masked_object_are_not_columns():
    data = write("t.jsonl", '{"u":{"by":{"ann@x.org":{"n":1},"total":null}}}\n')
    run = check(data, "checks: [not_null: u.by.ann]", "--mask", "U")
    assert run.status == 2 and "x.org" not in run.out + run.err
    assert failed_rows(check(data, "checks: [not_null: u.by.total]", "--mask", "u.by")) == {"not_null(u.by.total)": 1}


def test_keys_across_formats():
    pq.write_table(
        pa.table({"id": [3], "code": ["3"], "key": pa.array([uuid.UUID(int=5).bytes], pa.uuid())}), "parent.parquet"
    )
    write("parent.jsonl", '{"id": 3}\n')
    child = write("child.csv", f"id,key\n3.0,{uuid.UUID(int=5)}\n3.5,\nthree,\n")
    suite = "checks: [exists_in: {field: %s, table: parent, to: %s}]"
    assert failed_rows(check([child, "parent=parent.parquet"], suite % ("id", "id"))) == {"exists_in(id)": 2}
    assert failed_rows(check([child, "parent=parent.jsonl"], suite % ("id", "id"))) == {"exists_in(id)": 2}
    assert failed_rows(check([child, "parent=parent.parquet"], suite % ("id", "code"))) == {"exists_in(id)": 3}
    assert failed_rows(check([child, "parent=parent.parquet"], suite % ("key", "key"))) == {"exists_in(key)": 0}
    assert "`types` can read one" in check(["parent.parquet", "parent=parent.parquet"], suite % ("id", "code")).err


EVERY_TYPE = [
    (pa.int8(), -5, -5),
    (pa.uint32(), 2**32 - 1, 2**32 - 1),
    (pa.uint64(), 2**64 - 1, 2**64 - 1),
    (pa.bool_(), True, True),
    (pa.float16(), 1.5, 1.5),
    (pa.float32(), 0.1, 0.1),
    (pa.decimal128(5, 2), Decimal("-1.25"), -1.25),
    (pa.decimal256(76, 38), Decimal(50), 50),
    (pa.large_string(), "é", "é"),
    (pa.string_view(), "longer than twelve bytes", "longer than twelve bytes"),
    (pa.binary(), b"\xff", "0xff"),
    (pa.binary(2), b"ab", "0x6162"),
    (pa.date64(), date(1969, 12, 31), "1969-12-31"),
    (pa.time32("s"), time(9, 30), "09:30:00"),
    (pa.duration("s"), timedelta(hours=2), "2h"),
    (pa.timestamp("s"), datetime(9999, 12, 31), "9999-12-31T00:00:00Z"),
    (pa.timestamp("ns", "Asia/Tokyo"), 1, "1970-01-01T00:00:00.000000001Z"),
    (pa.dictionary(pa.int8(), pa.string()), "a", "a"),
    (pa.list_(pa.int64()), [1, None], [1, None]),
    (pa.struct([("a", pa.list_(pa.string()))]), {"a": ["x"]}, {"a": ["x"]}),
    (pa.map_(pa.string(), pa.int8()), [("k", 1)], {"k": 1}),
]


@pytest.mark.parametrize("name", ["t.parquet", "t.arrow", "t.arrows"])
def test_every_type(name):
    table = pa.table(
        {f"c{i}": pa.array([value, None, value], kind) for i, (kind, value, _) in enumerate(EVERY_TYPE)}
        | {"none": pa.nulls(3)}
    )
    if name == "t.parquet":
        pq.write_table(table, name, write_statistics=False)
    else:
        with (pa.ipc.new_file if name == "t.arrow" else pa.ipc.new_stream)(name, table.schema) as writer:
            writer.write_table(table)
    run = check(
        name,
        [{rule: column} for rule in ("unique", "not_null") for column in table.column_names],
        "--max-record-anomalies",
        0,
    )
    typed = {f"{rule}(c{i})": 1 for rule in ("unique", "not_null") for i in range(len(EVERY_TYPE))}
    assert failed_rows(run) == {**typed, "unique(none)": 2, "not_null(none)": 3}
    assert list(first_record(run)["values"].values()) == [shown for *_, shown in EVERY_TYPE] + [None]


def test_a_sheet_reads_like_csv():
    rows = [
        ["Sales"],
        [],
        ["id", "total", "day", "note"],
        [1, 1.1, date(2024, 3, 1), 'a,"b"\nc'],
        [2, "#N/A", datetime(2024, 3, 1, 9, 30), True],
        [1, "#DIV/0!"],
    ]
    run = check(
        workbook(rows, [["other"], [1]]),
        "checks: [not_null: total, unique: id, between: {field: total, min: 1.1, max: 1.1}, between: {field: day, max: 2024-03-01}]",
    )
    assert failed_rows(run) == {"not_null(total)": 2, "unique(id)": 1, "between(total)": 1, "between(day)": 1}
    assert (first_record(run)["line"], first_record(run)["values"]) == (
        5,
        {"id": "2", "total": None, "day": "2024-03-01T09:30:00", "note": "true"},
    )
    assert "`sheet` picks another" in run.table["notes"][0] and "titles" in run.table["notes"][1]
    assert failed_rows(check("t.xlsx", "checks: [not_null: other]", "--sheet", "Sheet2")) == {"not_null(other)": 0}
    assert 'did you mean "Sheet2"' in check("t.xlsx", "checks: [not_null: other]", "--sheet", "Sheet 2").err
    assert "no stored result" in check(workbook([["a"], ["=1+1"]]), "checks: [not_null: a]").err


def with_sheet_xml(xml, book=lambda text: text):
    with zipfile.ZipFile(workbook([["a"]])) as source, zipfile.ZipFile("u.xlsx", "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            if name.endswith("sheet1.xml"):
                target.writestr(name, xml)
            elif name.endswith("workbook.xml"):
                target.writestr(name, book(source.read(name).decode()))
            else:
                target.writestr(name, source.read(name))
    return "u.xlsx"


def column_xml(*cells):
    rows = "".join(f"<row>{cell}</row>" for cell in ['<c t="str"><v>a</v></c>', *cells])
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>"


def test_a_stand_in_for_a_result_is_an_error():
    sheet = column_xml("<c><f>1-1</f><v>0</v></c>")
    assert "row 2, column 1: the workbook is flagged" in check(with_sheet_xml(sheet), "checks: [not_null: a]").err
    calculated = with_sheet_xml(sheet, lambda book: book.replace('fullCalcOnLoad="1"', ""))
    assert check(calculated, "checks: [not_null: a]").status == 0
    supplied = with_sheet_xml(column_xml("<c><f>1+1</f><v>2</v></c>", "<c><v>0</v></c>"))
    assert check(supplied, "checks: [not_null: a]").status == 0


def test_booleans_in_a_sheet():
    sheet = column_xml(*(f'<c t="b"><v>{word}</v></c>' for word in ("0", "false", "1", "true", "maybe")))
    suite = "checks: [accepted_values: {field: a, values: ['false']}, accepted_values: {field: a, values: ['true']}]"
    assert failed_rows(check(with_sheet_xml(sheet), suite)) == {"accepted_values(a)": 3, "accepted_values(a) #2": 3}


def test_an_extension_does_not_undo_the_1904_calendar():
    book = openpyxl.Workbook()
    book.epoch = datetime(1904, 1, 1)
    book.active.append(["day"])
    book.active.append([date(2024, 3, 1)])
    book.save("t.xlsx")
    extension = b'<extLst><ext><x15:workbookPr xmlns:x15="x" chartTrackingRefBase="1"/></ext></extLst></workbook>'
    with zipfile.ZipFile("t.xlsx") as source, zipfile.ZipFile("u.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</workbook>", extension))
    run = check("u.xlsx", "checks: [between: {field: day, min: 2024-03-01, max: 2024-03-01}]")
    assert failed_rows(run) == {"between(day)": 0}


def test_two_exports_in_one_sheet():
    run = check(workbook([["id", "total"], [1, 2], ["id", "total"], [2, 3]]), KEYS)
    assert messages(run.table) == ["line 3 is not well formed: it repeats the header"]
    run = check(workbook([[], ["id", "sum"], [1], ["id", "total"], [2, 3]]), "checks: [not_null: total]")
    assert run.status == 2 and "`skip_rows: 3`" in run.err


def test_a_sheet_is_read_past_its_declared_range():
    rows = "".join(
        f'<row r="{n}"><c r="A{n}" t="inlineStr"><is><t>k{n}</t></is></c><c r="B{n}"><v>{n}</v></c></row>'
        for n in range(1, 5)
    )
    run = check(
        with_sheet_xml(f'<worksheet><dimension ref="A1"/><sheetData>{rows}</sheetData></worksheet>'),
        "checks: [schema: [k1, 1], not_null: k1]",
    )
    assert (run.status, run.table["rows"]) == (0, 3)


def test_a_workbook_that_is_a_compression_bomb():
    assert (
        "expands to more than" in check(with_sheet_xml("<worksheet>" + " " * 70_000_000), "checks: [not_null: a]").err
    )


def test_s3(tmp_path):
    with start_minio(tmp_path) as env:
        bucket = pyarrow.fs.S3FileSystem(
            access_key=env["AWS_ACCESS_KEY_ID"],
            secret_key=env["AWS_SECRET_ACCESS_KEY"],
            region=env["AWS_REGION"],
            endpoint_override=env["AWS_ENDPOINT_URL"],
            allow_bucket_creation=True,
        )
        bucket.create_dir("lake")
        for day in (1, 2):
            pq.write_table(
                pa.table({"id": [1], "total": [None if day == 2 else 1.0]}),
                f"lake/orders/day={day}/p.parquet",
                filesystem=bucket,
            )
        with bucket.open_output_stream("lake/big.csv") as out:
            out.write(CSV + CSV[9:] * 20)
        for location in ("s3://lake/orders", "s3://lake/orders/*/*.parquet"):
            run = check(location, KEYS, env=env)
            assert (failed_rows(run), first_record(run)["values"]["day"], run.table["name"]) == (
                ONE_OF_EACH,
                "2",
                "orders",
            )
            assert run.err == ""
        assert failed_rows(check("s3://lake/big.csv", KEYS, env=env)) == {
            "not_null(total)": 21,
            "unique(id)": 21 * 40_002 - 40_000,
        }
        assert "no data file is at or in s3://lake/absent.csv" in check("s3://lake/absent.csv", KEYS, env=env).err
        in_url = check("s3://dummy-key:dummy%2Dsecret@lake/orders", KEYS, env={**env, "AWS_ACCESS_KEY_ID": "other"})
        assert failed_rows(in_url) == ONE_OF_EACH
        refused = check("s3://lake/big.csv", KEYS, env={**env, "AWS_SECRET_ACCESS_KEY": "wrong-secret"})
        assert refused.status == 2 and "wrong-secret" not in refused.err and "ACCESS_DENIED" in refused.err
