from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._frames import Frame, Rows
from ._guard import Guard
from ._pandas_columns import pa, to_arrow


def _export(frame: pd.DataFrame, names: list[str], levels: list[int], wanted: list[bool]) -> object:
    """`wanted` has an entry for each column, and then for each of those levels of the index."""
    nulls = pa.nulls(len(frame))
    arrays = [to_arrow(frame.iloc[:, i]) if wanted[i] else nulls for i in range(len(names))]
    exported = list(names)
    for level, is_wanted in zip(levels, wanted[len(names) :], strict=True):
        if is_wanted:
            arrays.append(to_arrow(frame.index.get_level_values(level).to_series()))
            exported.append(str(frame.index.names[level]))
    if not arrays:
        # A table with no columns would lose the number of its rows.
        arrays, exported = [nulls], [""]
    return pa.Table.from_arrays(arrays, names=exported).__arrow_c_stream__()


class PandasFrame(Frame):
    def __init__(self, name: str, given: pd.DataFrame, guard: Guard) -> None:
        frame = given.copy(deep=False)
        names = [str(label) for label in frame.columns.tolist()]
        self._frame = frame
        self.names = names
        labels = {level: str(label) for level, label in enumerate(frame.index.names) if label is not None}

        def load(wanted: list[bool]) -> object:
            return guard.call("convert the pandas frame", lambda: _export(frame, names, list(labels), wanted))

        def take(rows: list[int]) -> object:
            wanted = [True] * len(names)
            return guard.call("convert the pandas frame", lambda: _export(frame.iloc[rows], names, [], wanted))

        self.data = _native.Data.from_frame(name, names, list(labels.values()), load, take)

    def pick(self, rows: Rows, masks: _native.Masks) -> Any:
        from ._pandas_masks import masked_frame

        positions = np.asarray(rows.positions)
        picked = self._frame.take(positions)
        picked = masked_frame(picked, self._frame, masks) if masks else picked.copy()
        row, failed_checks = self.added_names()
        picked[row] = positions + 1
        picked[failed_checks] = pd.array(rows.reason_texts, dtype=str).take(np.asarray(rows.reasons))
        return picked

    def without(self, rows: Rows) -> Any:
        kept = np.ones(len(self._frame), dtype=bool)
        kept[np.asarray(rows.positions)] = False
        return self._frame.iloc[kept]
