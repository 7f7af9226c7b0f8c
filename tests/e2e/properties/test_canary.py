"""A marked value in a masked field, and a marked password, appear in no output of any command."""

import gzip
import json
import random
import shutil
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from support.case_files import postgres_script, write_table
from support.command import NOW, sluice, write
from support.servers import free_port, start_minio

TEXT, NUMBER, DAY = "Canary@zq.example", 918273645, "1931-05-27"
MARKS = ["canary", "zq.example", str(NUMBER), f"{NUMBER:,}", "1931-05", "may 1931"]
MASKED = ["secret", "pin", "born"]
CHECKS = [
    *({"not_null": {"field": "id", "anomaly_message_field": field}} for field in [*MASKED, "secrte"]),
    *({rule: field} for rule in ("unique", "not_empty", "not_future", "not_null") for field in MASKED),
    *({"type": {"field": field, "is": kind}} for field in MASKED for kind in ("integer", "date", "boolean")),
    *({"aggregate": {"field": field, "of": of, "max": 0}} for field in MASKED for of in ("max", "sum")),
    {"aggregate": {"field": "pin", "of": "max", "max": NUMBER}},
    {"aggregate": {"field": "born", "of": "max", "max": DAY}},
    {"aggregate": {"field": "born", "of": "min", "min": "2000-01-01"}},
    {"accepted_values": {"field": "secret", "values": [TEXT.lower()]}},
    {"rejected_values": {"field": "secret", "values": [TEXT]}},
    {"rejected_values": {"field": "pin", "values": [NUMBER, TEXT]}},
    {"required_values": {"field": "secret", "values": [TEXT, TEXT.upper()]}},
    {"between": {"field": "pin", "exclusive_max": NUMBER}},
    {"between": {"field": "born", "exclusive_min": DAY}},
    {"between": {"field": "secret", "min": 0}},
    {"matches": {"field": "secret", "pattern": "canary"}},
    {"format": {"field": "secret", "is": "uuid"}},
    {"length": {"field": "secret", "max": 2}},
    {"freshness": {"field": "born", "max_age": "1d"}},
    {"distinct_count": {"field": "secret", "max": 0}},
    {"schema": {"fields": {"id": "integer", "secret": "integer"}}},
    {"exists_in": {"field": "pin", "table": "t", "to": "id"}},
    {"not_exists_in": {"field": "secret", "table": "t"}},
    {"reconcile": {"of": "sum", "field": "id", "table": "t", "to": "pin"}},
    {"satisfies": f"secret <> '{TEXT}'"},
    {"satisfies": f"pin * pin * pin * pin * pin < {NUMBER}"},
    {"satisfies": "CAST(secret AS INTEGER) > 0"},
    {"satisfies": f"born > DATE '{DAY}' OR pin / (id - id) > 1"},
    {"not_null": {"field": "id", "filter": f"secret = '{TEXT.upper()}'"}},
    {"not_null": {"field": "id", "filter": f"secret LIKE '{TEXT}%' AND born = '{DAY}'"}},
    {"unique": ["id", "secret"]},
    {"not_null": "no_such_column"},
    {"not_null": "secret.inside"},
    "well_formed",
]
# Those that compare rows with each other.
ACROSS_ROWS = [
    *({"row_count": {"min": 9, "group_by": field}} for field in MASKED),
    *({"not_null": {"field": "id", "coverage": "90%", "group_by": field}} for field in MASKED),
    *({"row_count": {"min": 1, "group_by": "id", "groups_from": f"t.{field}"}} for field in MASKED),
    *({"aggregate": {"field": field, "of": "median", "max": 0}} for field in MASKED),
    *({"aggregate": {"field": "pin", "of": of, "max": 0, "group_by": "id"}} for of in ("max", "p99")),
    {"freshness": {"field": "born", "max_age": "1d", "group_by": "id"}},
    {"required_values": {"field": "secret", "values": [TEXT.upper()], "group_by": "id"}},
    {"reconcile": {"of": "sum", "field": "id", "table": "t", "to": "pin", "by": "id"}},
    {"reconcile": {"of": "count", "table": "t", "by": "id", "to_by": "pin"}},
    {"exists_in": {"field": "id", "table": "t", "to": "id", "to_filter": f"secret = '{TEXT}'"}},
    {"rejected_values": {"field": "secret[]", "values": [TEXT]}},
    *({"no_gaps": {"field": field, "step": 7}} for field in MASKED),
    *({"sorted": {"field": field, "strict": True, "order_by": "pin"}} for field in MASKED),
    {"sorted": {"field": "pin", "strict": True, "order_by": "pin", "group_by": "secret"}},
    {"no_overlap": {"from": "pin", "to": "id"}},
    {"no_overlap": {"from": "born", "to": "secret", "group_by": "pin"}},
    {"sql": {"query": "SELECT lower(secret) AS a, pin + 0 AS b FROM t"}},
    {"sql": {"query": "SELECT CAST(secret AS INTEGER) FROM t"}},
    {"sql": {"query": f"SELECT id FROM t WHERE secret = '{TEXT}'"}},
]
QUERIES = [
    "SELECT *, secret::integer AS n FROM t",
    "SELECT *, pin::smallint AS n FROM t",
    "SELECT *, secret::text[] AS n FROM t",
    "SELECT *, secret::jsonb AS n FROM t",
    "SELECT *, pin::text::smallint AS n FROM t",
]
# Each spoils a file's bytes at the place of a marked value.
DAMAGE = [
    lambda data, at: data[: at + 9],
    lambda data, at: data[: at + 6] + b"\xff" + data[at + 6 :],
    lambda data, at: data[:at] + b'"' + data[at:],
    lambda data, at: data[:at] + b",\t{" + data[at:],
    lambda data, at: data[data.find(b"\n") + 1 :],
    lambda data, at: data[at:],
]


def random_table(chance):
    rows = [
        [
            chance.choice([None, 1, 2, 3]),
            chance.choice([TEXT, TEXT, f" {TEXT}", f"{NUMBER},5", "27/05/1931 canary", None]),
            chance.choice([NUMBER, NUMBER, None]),
            chance.choice([DAY, None]),
        ]
        for _ in range(chance.randint(1, 5))
    ]
    columns = {"id": "integer", "secret": "text", "pin": "integer", "born": "date"}
    # Repeated, so that these would be the commonest values of an explanation.
    return {"columns": columns, "rows": [*[[None, TEXT, NUMBER, DAY]] * 3, *rows]}


def write_workbook(name, table):
    book = openpyxl.Workbook()
    for row in [list(table["columns"]), *table["rows"]]:
        book.active.append(row)
    book.save(name)
    return name


def write_files(chance, table, form):
    """A folder whose name is a masked value, of one file or two, the last of which may be spoiled."""
    folder = Path(f"data/team={TEXT}")
    folder.mkdir(parents=True)
    for part in range(chance.randint(1, 2)):
        stem = folder / f"p{part}"
        path = Path(write_workbook(f"{stem}.xlsx", table) if form == "xlsx" else write_table(stem, table, form))
    data = path.read_bytes()
    if chance.random() < 0.5:
        data = chance.choice(DAMAGE)(data, max(data.find(TEXT.encode()), 1))
    if form == "jsonl" and chance.random() < 0.5:
        data = json.dumps({"secret": {TEXT: {"canary": 1}}}).encode() + b"\n" + data
    path.write_bytes(gzip.compress(data) if form in ("csv", "jsonl") and chance.random() < 0.2 else data)
    return chance.choice(["data", str(folder), "data/*/*"])


def text_of(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return f"{table.schema}{table.to_pylist()}"
    return path.read_bytes().decode(errors="replace")


def assert_nothing_shows(runs):
    files = [path for folder in ("out", ".sluice") for path in Path(folder).rglob("*") if path.is_file()]
    for text in [run.out + run.err for run in runs] + [f"{path}: {text_of(path)}" for path in files]:
        assert [mark for mark in MARKS if mark in text.lower()] == [], text


def run_every_command(chance, keys, masked):
    by_flag = chance.random() < 0.5
    checks = chance.sample(CHECKS, 8) + chance.sample(ACROSS_ROWS, 4)
    write("suite.yaml", json.dumps({"tables": {"t": {**keys, "masked": [] if by_flag else masked, "checks": checks}}}))
    mask = ["--mask", ",".join(masked)]
    common = ["-s", "suite.yaml", "--now", NOW, *(mask if by_flag else [])]
    reports = [each for ending in ("html", "json", "xml", "md") for each in ("--report", f"out/r.{ending}")]
    query = ["--query", keys["query"]] if "query" in keys else []
    return [
        sluice("check", *common, "--failed-rows", f"out/rows.{chance.choice(['csv', 'jsonl', 'parquet'])}"),
        # The second scan's reports have trends.
        sluice("check", *common, *reports),
        sluice("sql", *common, "--dialect", chance.choice(["postgres", "duckdb", "spark"])),
        sluice("init", keys["source"], "--table", "t", *query, *mask),
        sluice("history", "--format", chance.choice(["text", "json"])),
        sluice("lint", "suite.yaml"),
        sluice("diff", keys["source"], keys["source"], "--table", "t", "--key", chance.choice(MASKED), *mask),
    ]


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "arrow", "xlsx", "sqlite", "postgres"])
def test_a_masked_value_never_shows(form, postgres):
    outcomes = set()
    for seed in range(12):
        chance = random.Random(f"{form} {seed}")
        for folder in ("data", "out", ".sluice"):
            shutil.rmtree(folder, ignore_errors=True)
        Path("t.sqlite").unlink(missing_ok=True)
        table = random_table(chance)
        masked = MASKED
        if form == "postgres":
            postgres.run(postgres_script("t", table))
            keys = {"source": postgres.url, **({"query": QUERIES[seed]} if seed < len(QUERIES) else {})}
        elif form == "sqlite":
            keys = {"source": write_table("t", table, form)}
            if seed < 2:
                keys["query"] = f"SELECT *, json_extract('{{}}', {MASKED[seed]}) AS n FROM t"
        else:
            keys, masked = {"source": write_files(chance, table, form)}, [*MASKED, "team"]
        runs = run_every_command(chance, keys, masked)
        assert_nothing_shows(runs)
        outcomes |= {"rows" if "<masked>" in runs[0].out else "no rows", f"exit {runs[0].status}"}
    # Rows were shown, and errors were provoked.
    assert {"rows", "exit 2"} <= outcomes


@pytest.fixture(scope="module")
def minio(tmp_path_factory):
    with start_minio(tmp_path_factory.mktemp("minio")) as env:
        yield env


@pytest.mark.parametrize("password", ["canary", "ca/nary==", "c@nary canary", "canary%2Fzq.example?x=1#y", "1:canary"])
def test_a_password_never_shows(password, postgres, minio):
    closed = f"127.0.0.1:{free_port()}"
    # Whatever libpq takes for the host in a mangled URL, it looks up no name and connects only here.
    env = {**minio, "PGHOSTADDR": "127.0.0.1", "PGPORT": str(postgres.port)}
    good = write("t.csv", "id\n1\n")
    runs = []
    for url in (
        f"postgresql://analyst:{password}@127.0.0.1:{postgres.port}/postgres",
        f"postgresql://analyst@{closed}/postgres?password={password}",
        f"s3://key:{password}@bucket/t.csv",
        f"postgresql:/analyst:{password}@{closed}",
        f"mysql://root:{password}@{closed}/shop",
    ):
        write("suite.yaml", json.dumps({"source": url, "table": "t", "checks": [{"not_null": "id"}]}))
        runs += [
            sluice("check", "-s", "suite.yaml", "--report", "out/r.json", "--report", "out/r.html", env=env),
            sluice("check", url, "--not-null", "id", "--format", "junit", env=env),
            sluice("check", url, "--not-null", "id", "--driver", "no_such_driver", env=env),
            sluice("sql", "-s", "suite.yaml", env=env),
            sluice("init", url, env=env),
            sluice("import", url, env=env),
            sluice("history", "--history", url, env=env),
            sluice("check", "-s", url, env=env),
            sluice(url, env=env),
            *(
                sluice("check", good, "--not-null", "id", option, url, env=env)
                for option in ("--history", "--publish", "--report", "--failed-rows")
            ),
        ]
    assert {run.status for run in runs} == {0, 2}
    assert_nothing_shows([*runs, sluice("history")])
    assert not [run for run in runs if "nary" in run.out + run.err]
