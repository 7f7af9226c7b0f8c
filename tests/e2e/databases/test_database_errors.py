"""What a database's error may say."""

import sqlite3
from contextlib import closing

import pytest

from support.command import check
from support.servers import free_port

CANARY = "77777777777"


@pytest.mark.parametrize("more", [[], ["--failed-rows", "rows.csv"]], ids=["in the database", "streamed"])
@pytest.mark.parametrize(
    ("value", "code"), [("card::int", "22003"), ("card::int[]", "22P02"), ("current_setting(card)", "42704")]
)
def test_postgres_quotes_no_masked_value(postgres, value, code, more):
    postgres.run(f"CREATE TABLE IF NOT EXISTS cards AS SELECT '{CANARY}'::text AS card")
    arguments = [postgres.url, [{"unique": "n"}], "--query", f"SELECT card, {value} AS n FROM cards", *more]
    assert CANARY in check(*arguments).err
    run = check(*arguments, "--mask", "card")
    assert run.status == 2 and f"SQLSTATE {code}" in run.err and CANARY not in repr(run)


@pytest.mark.parametrize("source", [["sqlite:///shop.db"], ["file:shop.db", "--driver", "sqlite"]], ids=["own", "adbc"])
def test_sqlite_quotes_no_masked_value(source):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript(f"CREATE TABLE cards AS SELECT '{CANARY}' AS card")
    query = "SELECT card, json_extract('{}', card) AS n FROM cards"
    arguments = [source[0], [{"unique": "n"}], *source[1:], "--query", query]
    assert CANARY in check(*arguments).err
    run = check(*arguments, "--mask", "card")
    assert run.status == 2 and "is not shown" in run.err and CANARY not in repr(run)


@pytest.mark.parametrize(
    "location",
    [
        "host=127.0.0.1 port={port} password=hush1",
        "host=127.0.0.1 port={port} password = 'hush1 \\' x=hush2' user=u",
        "host=127.0.0.1 port={port} password=hush1 hush2",
        "host=127.0.0.1 port={port} sslpassword='hush1",
        "Server=127.0.0.1;PWD={{hush1;x=hush2}};UID=u",
        "u:hush1@tcp(127.0.0.1:{port})/db",
        "postgresql://u@127.0.0.1:hush1@127.0.0.1:{port}/db",
        "postgresql://u:hush1%zzhush2@127.0.0.1:{port}/db",
        "postgresql://127.0.0.1:{port}/db?password=hush1&hush2",
        "postgresql://127.0.0.1:{port}/db?password=hush1&%68ush2",
    ],
)
def test_a_password_in_any_form_is_in_no_error(location):
    run = check(
        None,
        {
            "tables": {
                "t": {"source": location.format(port=free_port()), "driver": "postgresql", "checks": [{"unique": "n"}]}
            }
        },
    )
    assert run.status == 2 and "***" in run.err and "ush" not in run.err, run


@pytest.mark.parametrize(
    ("location", "says"),
    [
        ("postgresql:/u:hush@127.0.0.1:{port}/d", "starts with postgresql://"),
        ("postgresql:/u:hush@127.0.0.1:{port}", "starts with postgresql://"),
        ("postgresql:u:hush@127.0.0.1:{port}/d", "starts with postgresql://"),
        ("postgres//u:hush@127.0.0.1:{port}/d", "starts with postgresql://"),
        ("PostgreSQL://u:hush@127.0.0.1:{port}/d", "starts with postgresql://"),
        ("postgresql:/127.0.0.1:{port}/d?password=hush", "starts with postgresql://"),
        ("postgresql:///u:hush@127.0.0.1:{port}/d", "***"),
        ("t=host=127.0.0.1 port={port} password=hush", "***"),
        ("mysql:/u:hush@127.0.0.1:{port}/d", "***"),
        ("postgresql://127.0.0.1:{port}/d?password=Zx9&hush=hush", "percent-encoded"),
        ("postgresql://127.0.0.1:{port}/d?password=hush@hush&sslmode=disable", "/d?password=***&sslmode=disable"),
        ("postgresql://u:hush/xy?Ж@127.0.0.1:{port}/d", "percent-encoded"),
        ("postgresql://u:hush/xy?z@127.0.0.1:{port}/d", "percent-encoded"),
        ("postgresql://u:hush%2F@127.0.0.1:{port}/d", "Connection refused"),
    ],
)
def test_a_mangled_url_shows_no_password(location, says):
    port = free_port()
    # Whatever libpq takes for the host, it connects only here.
    env = {"PGHOSTADDR": "127.0.0.1", "PGPORT": str(port)}
    run = check(location.format(port=port), None, "--table", "t", "--not-null", "a", env=env)
    assert run.status == 2 and says in run.err, run
    assert [piece for piece in ("hush", "Ж", '"z"') if piece in run.out + run.err] == []
