"""A Spark frame is checked by Spark SQL on its cluster. Only counts and a few example rows reach the driver."""

import uuid
import weakref
from contextlib import suppress
from typing import Any

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import functions
from pyspark.sql.pandas.types import to_arrow_schema

from . import _native
from ._frames import MASKED, Input


def _engine(session: Any) -> _native.Engine:
    if session.conf.get("spark.sql.parser.escapedStringLiterals") == "true":
        raise _native.Error("Sluice cannot quote text for Spark while spark.sql.parser.escapedStringLiterals is true")

    def execute(sql: str) -> object:
        try:
            return session.sql(sql).toArrow().__arrow_c_stream__()
        except AnalysisException as error:
            raise _native.Error(f"Spark refused a query: {str(error).splitlines()[0]}") from None
        except Exception as error:
            # Spark's own words for a failed task may quote a value, which may be masked.
            cause = error.getCondition() if isinstance(error, PySparkException) else None
            raise _native.Error(
                f"a Spark job failed with {cause or type(error).__name__}; the cluster's log has the details"
            ) from None

    return _native.Engine(execute)


def _column(name: str) -> Any:
    return functions.col("`" + name.replace("`", "``") + "`")


def _drop_view(session: Any, view: str) -> None:
    with suppress(Exception):  # The session may have been stopped.
        session.catalog.dropTempView(view)


class SparkFrame(Input):
    def __init__(self, name: str, frame: Any, engines: dict[int, _native.Engine]) -> None:
        self._session = session = frame.sparkSession
        self._names = frame.columns
        # Text compares as written, whatever its collation.
        collated = [
            field.name for field in frame.schema if getattr(field.dataType, "collation", "UTF8_BINARY") != "UTF8_BINARY"
        ]
        # Dropping a view of the very frame would also drop that frame from the cache.
        exact = frame.withColumns(
            {column: functions.collate(_column(column), "UTF8_BINARY") for column in collated}
        ).where("1 = 1")
        view = f"sluice_{uuid.uuid4().hex}"
        exact.createTempView(view)
        # With Spark Connect a frame is resolved only when it is used, so the view must stay.
        if "connect" not in type(frame).__module__:
            weakref.finalize(self, _drop_view, session, view)
        if id(session) not in engines:
            engines[id(session)] = _engine(session)
        self.data = engines[id(session)].table(name, "spark", view, to_arrow_schema(exact.schema).__arrow_c_schema__())

    def failed_rows(self, run: _native.Run) -> Any:
        masked = [name for name, hidden in zip(self._names, run.masked(self.data, self._names), strict=True) if hidden]
        rows = self._session.sql(run.rows_sql(self.data, False)).where("_failed_checks <> ''")
        return rows.withColumns({name: functions.lit(MASKED) for name in masked})

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        rows = self._session.sql(run.rows_sql(self.data, True))
        return rows.where("_failed_checks = ''").drop("_failed_checks"), rows.where("_failed_checks <> ''")
