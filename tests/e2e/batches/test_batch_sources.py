"""Batches in a database and in a bucket."""

import pyarrow.fs

from support.batching import day, ids_in, run_batches, scanned, verdicts, write_suite
from support.servers import start_minio

UNIQUE = "unique: {field: id, across: batches}"


def fill(postgres):
    postgres.run(f"""
        DROP TABLE IF EXISTS orders;
        CREATE TABLE orders (id int, at timestamptz);
        INSERT INTO orders VALUES (1, '{day(1)} 09:00Z'), (2, '{day(2)} 09:00Z'), (1, '{day(3)} 09:00Z')""")


def test_a_database_table_is_split_by_a_column(postgres):
    fill(postgres)
    write_suite(UNIQUE, source=postgres.url, batch="{column: at, every: day}")
    assert verdicts(run_batches()) == [(day(1), True), (day(2), True), (day(3), False)]
    postgres.run(f"UPDATE orders SET id = 3 WHERE at > '{day(3)}Z'; INSERT INTO orders VALUES (2, '{day(1)} 10:00Z')")
    assert verdicts(run_batches()) == [(day(1), False), (day(3), True)]


def test_a_query_is_run_for_each_batch_that_is_named(postgres):
    fill(postgres)
    query = "query: SELECT id FROM orders WHERE (at AT TIME ZONE 'UTC')::date = '${DAY}'"
    write_suite(UNIQUE, source=postgres.url, keys=query)
    assert run_batches().status == 2
    assert verdicts(run_batches("--batch", f"{day(1)}..{day(3)}")) == [(day(1), True), (day(2), True), (day(3), False)]


def test_batches_are_found_in_a_bucket(tmp_path_factory, monkeypatch):
    with start_minio(tmp_path_factory.mktemp("minio")) as env:
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        store = pyarrow.fs.S3FileSystem(
            access_key=env["AWS_ACCESS_KEY_ID"],
            secret_key=env["AWS_SECRET_ACCESS_KEY"],
            region=env["AWS_REGION"],
            endpoint_override=env["AWS_ENDPOINT_URL"],
            allow_bucket_creation=True,
        )
        store.create_dir("landing")

        def put(number, name, key):
            with store.open_output_stream(f"landing/dt={day(number)}/{name}") as file:
                file.write(f"id\n{key}\n".encode())

        write_suite(UNIQUE, source="s3://landing/dt=${DAY}/*.csv", keys="publish: lake/dt=${DAY}")
        put(1, "a.csv", 1)
        put(2, "a.csv", 1)
        assert verdicts(run_batches()) == [(day(1), True), (day(2), False)]
        put(2, "a.csv", 2)
        put(1, "late.csv", 3)
        assert (run_batches().status, ids_in("lake"), scanned(run_batches())) == (0, [1, 2, 3], [])
