"""A Spark frame is checked by Spark SQL on its cluster. Only counts and a few example rows reach the driver."""

import uuid
import weakref
from contextlib import suppress
from typing import Any

import pyarrow as pa
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import functions

from . import _native
from ._frames import Input
from ._spark_types import arrow_field, masked, quoted_name


def _explain(error: Exception) -> str:
    """Spark's own words may quote a value, which may be masked, so this gives only its name for the error."""
    condition = error.getCondition() if isinstance(error, PySparkException) else None
    cause = condition or type(error).__name__
    if isinstance(error, AnalysisException):
        return f"Spark refused a query with {cause}"
    return f"a Spark job failed with {cause}; the cluster's log has the details"


def _engine(session: Any) -> _native.Engine:
    if session.conf.get("spark.sql.parser.escapedStringLiterals") == "true":
        raise _native.Error("Sluice cannot quote text for Spark while spark.sql.parser.escapedStringLiterals is true")

    def execute(sql: str) -> object:
        try:
            return session.sql(sql).toArrow().__arrow_c_stream__()
        except Exception as error:
            explanation = _explain(error)
        # Out here, Spark's exception does not become its context.
        raise _native.Error(explanation)

    return _native.Engine(execute)


def _column(name: str) -> Any:
    return functions.col(quoted_name(name))


def _drop_view(session: Any, view: str) -> None:
    with suppress(Exception):  # The session may have been stopped.
        session.catalog.dropTempView(view)


class SparkFrame(Input):
    def __init__(self, name: str, frame: Any, engines: dict[int, _native.Engine]) -> None:
        session = frame.sparkSession
        self._session = session
        self._schema = frame.schema
        view = f"sluice_{uuid.uuid4().hex}"
        # Dropping a view of the very frame would also drop that frame from the cache.
        frame.where("1 = 1").createTempView(view)
        # With Spark Connect a frame is resolved only when it is used, so the view must stay.
        uses_connect = "connect" in type(frame).__module__
        if not uses_connect:
            weakref.finalize(self, _drop_view, session, view)
        if id(session) not in engines:
            engines[id(session)] = _engine(session)
        schema = pa.schema([arrow_field(field) for field in self._schema])
        self.data = engines[id(session)].table(name, "spark", view, schema.__arrow_c_schema__())

    def _flagged(self, run: _native.Run, set_aside: bool) -> tuple[Any, Any]:
        """Every row, and the added column that names the checks that each fails."""
        rows = self._session.sql(run.rows_sql(self.data, set_aside))
        return rows, _column(rows.columns[-1])

    def failed_rows(self, run: _native.Run) -> Any:
        rows, reasons = self._flagged(run, set_aside=False)
        masks = run.masks(self.data)
        shown = [
            masked(_column(field.name), field.dataType, field.name, masks).alias(field.name, metadata=field.metadata)
            for field in self._schema
        ]
        return rows.where(reasons != "").select(*shown, reasons)

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        rows, reasons = self._flagged(run, set_aside=True)
        return rows.where(reasons == "").drop(reasons), rows.where(reasons != "")
