"""Sluice checks a table before it is published, shows the rows at fault, and opens or closes the gate.

result = sluice.check(df, [sluice.not_null("order_id"), sluice.unique("order_id")])
result.raise_for_failure()
"""

from ._diff import Diff as Diff
from ._diff import diff as diff
from ._expect import expect_column_not_null as expect_column_not_null
from ._expect import expect_column_unique as expect_column_unique
from ._gate import check as check
from ._gate import readmit as readmit
from ._gate import split as split
from ._history import AnomalyPage as AnomalyPage
from ._history import accept as accept
from ._history import anomalies as anomalies
from ._history import anomaly as anomaly
from ._history import batches as batches
from ._history import history as history
from ._history import revoke as revoke
from ._history import show as show
from ._history import skip as skip
from ._history import triage as triage
from ._history import waive as waive
from ._history import waivers as waivers
from ._lint import LintError as LintError
from ._lint import lint as lint
from ._native import Error as Error
from ._native import version as _version
from ._result import Entry as Entry
from ._result import GateFailed as GateFailed
from ._result import Result as Result
from .rules import *  # noqa: F403

__version__ = _version
