"""Fuzzes each parser from seeds made of the tests' own inputs. `run.py PROGRAM SECONDS [TARGET]...`"""

import ast
import json
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from io import BytesIO
from itertools import product
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from support.case_files import cases, suite_of, write_table
from support.command import ROOT
from support.dbt_cases import CASES as DBT_CASES
from support.dbt_cases import model
from support.importing import contract

FOLDER = ROOT / "build-asan" / "fuzz"
TABLE = {
    "columns": {"a": "integer", "b": "float", "c": "text", "d": "timestamp", "price": "decimal", "ok": "boolean"},
    "rows": [
        [1, 2.5, "Ann", "2024-02-29T10:00:00Z", "0.10", True],
        [1, 0.0, "", None, "-7.25", False],
        [None, float("nan"), " é%_ ", "1969-12-31T23:59:59Z", None, None],
        [-(2**63), 1e300, "12", "2262-04-12T00:00:00Z", "99999999999999999999.99", True],
    ],
}


def texts_in(*patterns):
    """The string constants of some test modules."""
    nodes = (node for each in patterns for path in ROOT.glob(each) for node in ast.walk(ast.parse(path.read_text())))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def csv_seeds():
    texts = [case.values[0]["csv"] for case in cases("files") if "csv" in case.values[0]]
    return [text.replace("id", "a").replace("total", "b").replace("name", "c") for text in texts] + [
        Path("table.csv").read_text()
    ]


def json_seeds():
    lines = Path("table.jsonl").read_text().splitlines() + [
        '{"a": {"b": [1, "\\u00e9\\n"]}, "b": 1e3, "b": null}',
        '{"A": [{"b": 1}]}',
    ]
    return ["\n".join(lines), "[" + ",\n".join(lines) + "]"]


def xlsx_seeds():
    book = openpyxl.Workbook()
    for row in [["Title"], list("abcd"), [1, 1.1, "x_x000D_", datetime(2024, 3, 1, 9)], [True, "#N/A", None, 3]]:
        book.active.append(row)
    book.save(saved := BytesIO())
    archive = zipfile.ZipFile(saved)
    names = [name for name in archive.namelist() if not re.search("theme|docProps|Content_Types", name)]
    return [saved.getvalue(), b"".join(name.encode() + b"\0" + archive.read(name) + b"\0" for name in names)]


def parquet_seeds():
    table = pa.table(
        {
            "a": [1, 1, None, 4] * 5,
            "b": [1.5, None, 3.0, 11.0] * 5,
            "c": ["x", "", None, "Y"] * 5,
            "d": [datetime(2024, 1, 1, tzinfo=UTC), None] * 10,
            "e": [{"f": [Decimal(1)], "g": True}, None] * 10,
        }
    )
    amounts = pa.array([Decimal(-1), None] * 10, pa.decimal128(30, 2))
    flat = table.drop(["e"]).append_column("f", amounts).append_column("g", pa.array([True, None, False, True] * 5))
    for compression, version, old in product(["none", "gzip", "zstd", "lz4"], ["1.0", "2.0"], [False, True]):
        options = {"use_dictionary": old, "use_deprecated_int96_timestamps": old, "store_schema": old}
        pq.write_table(flat, saved := BytesIO(), compression=compression, data_page_version=version, **options)
        yield saved.getvalue()
    delta = {"a": "DELTA_BINARY_PACKED", "b": "BYTE_STREAM_SPLIT", "c": "DELTA_BYTE_ARRAY"}
    encodings = [{}, {"use_dictionary": False}, {"use_dictionary": False, "column_encoding": delta}]
    yield pa.compress(b"abcabcabcabc, and again abcabc" * 9, "snappy", asbytes=True)
    for compression, version, encoding in product(["none", "snappy"], ["1.0", "2.0"], encodings):
        options = {"compression": compression, "data_page_version": version, "write_statistics": False, **encoding}
        pq.write_table(table, saved := BytesIO(), store_schema=False, max_rows_per_page=8, **options)
        yield saved.getvalue()


def query_seeds():
    return [
        "WITH RECURSIVE a(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a), b AS (TABLE c) SELECT * FROM a, b; -- end",
        "SELECT extract(year FROM t.d), $x$ ; $x$, E'\\'' FROM (\"T\" t JOIN `u` USING (k)) /* c */ ORDER BY now()",
        "FROM t, LATERAL unnest([1, 2]) WHERE a IS DISTINCT FROM b AND date('now') > current_date",
    ]


def expression_seeds():
    checks = "".join(case.values[0]["checks"] for case in cases("rules"))
    return re.findall(r"satisfies: (.*)", checks) + [
        "d + INTERVAL '1 month' > now() - INTERVAL '2' DAY OR year(d) = month(current_date) + day(DATE '2024-01-31')",
        "CASE WHEN ok THEN lower(c) || upper(trim(c)) ELSE substring(c, a, 2) END RLIKE '^(a|[^b-d]){2,3}\\d*$'",
        "round(coalesce(nullif(price, 0), b), a) % 3 BETWEEN abs(-a) AND CAST(length(c) AS double) OR c ILIKE '%a_'",
        "EXTRACT(epoch FROM now() - d) > date_part('week', date_trunc('quarter', d)) + dayofweek(d) + second(d)",
        "greatest(a, b, 1) IS DISTINCT FROM least(price, NULL) OR replace(c, 'a', c) IS NOT DISTINCT FROM ''",
    ]


def list_seeds():
    return [
        '[1, -2.5e3, "a\\u00e9", null, true, [], {}]',
        '[{"b": [1], "B": 2}, {"\\u0062": null}]',
        '[[{"b": {"c": 1}}]]',
    ]


def suite_seeds():
    manual = re.findall(r"```yaml\n(.*?)```", "".join(page.read_text() for page in ROOT.glob("docs/*.md")), re.S)
    return [suite_of(case.values[0]) for case in cases("rules")] + manual


def tsv_seeds():
    return [text.replace(",", "\t") for text in csv_seeds()] + [
        'a\tb\tc\n1\t"x\t9\n2\ty"\t8\na \tb\tc\n',
        'a\t"b\n1\tx"\n',
    ]


def date_format_seeds():
    return [
        "%d/%m/%Y %I:%M:%S.%f %p\n31/01/2026 01:02:03.25 PM",
        "%G-W%V-%u\n2026-W01-1",
        "%c %Z\nSat Jan 31 08:00:00 2026 CET",
        "%s.%f\n-1.5",
        "%Y%j%z\n2026031+02:00",
        "%d %b %y\n$1,200.50",
    ]


def variable_seeds():
    return ["a = '${V}'", "-- it's ${V}\n\"b's\" = 'x${V}' AND `${V}` > 1", "a = 'it''s $${V}' OR b IN (${V})"]


def import_seeds():
    kinds = sorted(set(re.findall(r'\{"(\w+)",', (ROOT / "src/import/expectations.cc").read_text())))
    arguments = {"column": "a", "min_value": 1, "value_set": [1], "regex": "x", "mostly": 0.5, "column_list": ["a"]}
    arguments |= {"row_condition": 'b > 1 and c in ["x"]', "condition_parser": "pandas"}
    suites = [
        json.dumps({"name": "t", "expectations": [{"type": f"expect_{kind}", "kwargs": arguments}]}) for kind in kinds
    ]
    whole_files = [text for text in texts_in("tests/e2e/*/test_import*.py") if text.count("\n") > 3]
    properties = [text for text in texts_in("tests/e2e/importers/test_import_odcs.py") if text.startswith("name: ")]
    suites += [contract(f"properties: [{{{text}}}]") for text in properties]
    return [model(column, test) for column, test, *_ in DBT_CASES] + suites + whole_files


def result_seeds():
    return [path.read_text() for path in sorted(ROOT.glob("tests/data/results/*.json"))]


def request_seeds():
    form = "Host: data.example.com\r\nOrigin: https://data.example.com:443\r\nSec-Fetch-Site: same-origin\r\n"
    return [
        "GET /tables/a%2Fb?token=x&q=a+%C3%A9 HTTP/1.1\r\nHost: [::1]:80\r\nCookie: a=b; sluice_session_80=c\r\n\r\n",
        f"POST /sign-in HTTP/1.1\r\n{form}Content-Length: 16\r\n\r\ntoken=x&next=%2F",
        "PUT /api HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer x\r\nTransfer-Encoding: chunked\r\n\r\n"
        "2;a=b\r\n{}\r\n0\r\nA: b\r\n\r\n",
    ]


def edit_seeds():
    return suite_seeds() + re.findall(r'R"\((.*?)\)"', (ROOT / "tests/unit/suite_text_test.cc").read_text(), re.S)


def check_json_seeds():
    return ['{"rule": "between", "min": 1.10, "max": -1e3, "values": ["007", null, true, {"a": "\\u00e9"}]}']


SEEDS = {
    "batch_name": lambda: ["2026-11-01", "2026110109", "2026-12", "2024-02-29T23:59:59Z", "a9..a10", "..2026-11"],
    "readmission_list": lambda: ["1 a b\n7 2 0 1 2 3 4 5 6\n7 3 1 1 0\n"],
    "edit": edit_seeds,
    "check_json": check_json_seeds,
    "csv": csv_seeds,
    "tsv": tsv_seeds,
    "json": json_seeds,
    "xlsx": xlsx_seeds,
    "parquet": parquet_seeds,
    "expression": expression_seeds,
    "list": list_seeds,
    "query": query_seeds,
    "suite": suite_seeds,
    "date_format": date_format_seeds,
    "variables": variable_seeds,
    "import": import_seeds,
    "request": request_seeds,
    "result": result_seeds,
}


def prepare(target):
    (FOLDER / target / "corpus").mkdir(parents=True, exist_ok=True)
    os.chdir(FOLDER / target)
    for form in ("csv", "jsonl", "parquet"):
        write_table("table", TABLE, form)
    for number, seed in enumerate(SEEDS[target]()):
        Path(f"corpus/seed-{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)


def fuzz(program, seconds, target):
    limit = f"-max_total_time={seconds}" if seconds else "-runs=0"
    env = {"ASAN_OPTIONS": "malloc_context_size=0:allocator_may_return_null=1", **os.environ, "SLUICE_FUZZ": target}
    with open(FOLDER / target / "log", "w") as log:
        command = [program, "corpus", limit, "-timeout=20", "-max_len=8192"]
        done = subprocess.run(command, cwd=FOLDER / target, env=env, stderr=log)
    last = Path(log.name).read_text(errors="replace").splitlines()[-1]
    print(f"{target}: {last if done.returncode == 0 else f'a finding; see {log.name}'}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    fuzz_each = partial(fuzz, Path(sys.argv[1]).absolute(), int(sys.argv[2]))
    targets = sys.argv[3:] or list(SEEDS)
    for each in targets:
        prepare(each)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(fuzz_each, targets))))
