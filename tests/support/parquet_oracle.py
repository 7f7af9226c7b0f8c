"""Compares what Sluice reads from a Parquet file with what Arrow does."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from support.command import check, failed_rows


def everything_in(path, names, **more):
    """The counts that need no values, every row, and the rows fetched as examples."""
    missing = check(path, [{"not_null": name} for name in names], "--no-history", **more)
    examples = [
        (record["row"], record["values"]) for each in missing.table["anomalies"] for record in each["source_records"]
    ]
    whole = check(path, "checks: [satisfies: 'false']", "--failed-rows", "rows.jsonl", "--no-history", **more)
    assert whole.status == 1, whole
    return failed_rows(missing), examples, Path("rows.jsonl").read_text().replace(str(path), "").splitlines()


def assert_read_as_arrow_does(path, **more):
    table = pq.ParquetFile(path).read()
    with pa.ipc.new_stream("t.arrows", table.schema) as writer:
        writer.write_table(table)
    assert everything_in(path, table.column_names, **more) == everything_in("t.arrows", table.column_names)
