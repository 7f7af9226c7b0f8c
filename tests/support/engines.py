"""Tables whose rows stay in an engine, as Spark's do."""

import duckdb

from sluice import _native
from sluice._frames import Input


def in_duckdb(tables, database=None, on_query=lambda sql: None):
    """Inputs that DuckDB measures with the SQL of its dialect."""
    database = database or duckdb.connect()
    database.execute("SET TimeZone = 'Asia/Tokyo'")

    def execute(sql):
        on_query(sql)
        return database.sql(sql).to_arrow_table().__arrow_c_stream__()

    engine = _native.Engine(execute)
    inputs = {}
    for name, table in tables.items():
        database.from_arrow(table).create(name)
        inputs[name] = Input()
        inputs[name].data = engine.table(name, "duckdb", name, table.schema.__arrow_c_schema__())
    return inputs
