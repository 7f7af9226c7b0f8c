"""Takes the masked values out of rows of a pandas frame: out of its columns, its index and its categories."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from . import _native
from ._arrow_masks import masked_array
from ._arrow_types import without_dictionaries
from ._frames import MASKED
from ._pandas_columns import dicts_of, objects_of


def masked_frame(rows: pd.DataFrame, whole: pd.DataFrame, masks: _native.Masks) -> pd.DataFrame:
    """`rows` are of the frame `whole`. Its `attrs` go too, since they may hold anything."""
    masking = _Masking(whole, masks)
    columns = [masking.column(column, str(label)) for label, column in rows.reset_index(drop=True).items()]
    masked = pd.DataFrame(dict(enumerate(columns)))
    masked.columns = rows.columns
    masked.index = masking.index(rows.index)
    return masked


def _masked_object(value: object, path: str, masks: _native.Masks) -> object:
    if not masks.touches(path):
        return value
    if masks.covers(path):
        return MASKED
    if isinstance(value, dict):
        return {key: _masked_object(child, f"{path}.{key}", masks) for key, child in value.items()}
    is_missing = pd.isna(value) is True
    return value if is_missing else MASKED


def _masked_fields(column: pd.Series, path: str, masks: _native.Masks) -> Iterator[pd.Series]:
    """The column, or else each masked field of its dicts."""
    if masks.covers(path):
        yield column
        return
    dicts = dicts_of(column)
    for key in {key for each in dicts for key in each}:
        if masks.touches(f"{path}.{key}"):
            yield from _masked_fields(objects_of([each.get(key) for each in dicts]), f"{path}.{key}", masks)


def _are_the_same_numbers(labels: pd.Index, field: pd.Series) -> bool:
    """Whether most of the first rows agree. Any two columns of small numbers have some in common."""
    rows = np.flatnonzero(field.notna())[:1000]
    numbers = pd.to_numeric(field.iloc[rows].astype(str), errors="coerce").astype(float).to_numpy()
    return bool(2 * np.sum(numbers == labels[rows].astype(float).to_numpy()) > len(rows))


class _Masking:
    def __init__(self, whole: pd.DataFrame, masks: _native.Masks) -> None:
        self._whole = whole
        self._masks = masks

    @cached_property
    def _fields(self) -> list[pd.Series]:
        """The real values of each masked field, in the order of the frame's rows."""
        index = self._whole.index
        levels = [(name, index.get_level_values(i).to_series()) for i, name in enumerate(index.names) if name]
        return [
            field
            for label, column in [*self._whole.items(), *levels]
            if self._masks.touches(str(label))
            for field in _masked_fields(column, str(label), self._masks)
        ]

    @cached_property
    def _values(self) -> list[pd.Series]:
        """The same in any order, and with categories that no row uses."""
        return [
            field.cat.categories.to_series() if isinstance(field.dtype, pd.CategoricalDtype) else field.dropna()
            for field in self._fields
        ]

    def _holds_masked_value(self, labels: pd.Index) -> bool:
        parts = [part for label in labels.dropna() for part in (label if isinstance(label, tuple) else [label])]
        # pandas spells a time in a column more briefly than one that stands alone.
        texts = {*map(str, parts), *pd.Series(parts).astype(str)}
        return any(values.astype(str).isin(texts).any() for values in self._values)

    def _lists_masked_value(self, values: pd.Series | pd.Index) -> bool:
        return isinstance(values.dtype, pd.CategoricalDtype) and self._holds_masked_value(values.dtype.categories)

    def column(self, column: pd.Series, name: str) -> pd.Series:
        if self._masks.covers(name):
            return pd.Series([MASKED] * len(column), dtype=str)
        if isinstance(column.dtype, pd.ArrowDtype):
            array = column.array.__arrow_array__().combine_chunks()
            is_coded = without_dictionaries(array.type) != array.type
            masked_values = [pa.array(values.astype(str)) for values in self._values] if is_coded else []
            return pd.Series(pd.arrays.ArrowExtensionArray(masked_array(array, name, self._masks, masked_values)))
        if self._masks.touches(name):
            return objects_of([_masked_object(value, name, self._masks) for value in column])
        return column.cat.remove_unused_categories() if self._lists_masked_value(column) else column

    def _is_masked_level(self, level: int, shown: pd.Index) -> bool:
        if shown.name is not None and self._masks.touches(str(shown.name)):
            return True
        labels = self._whole.index.get_level_values(level)
        if labels.dtype.kind not in "iuf":
            return self._holds_masked_value(shown)
        # Positions tell no more than `_row` does.
        are_positions = labels.equals(pd.RangeIndex(len(labels)))
        return not are_positions and any(_are_the_same_numbers(labels, field) for field in self._fields)

    def index(self, index: pd.Index) -> pd.Index:
        levels = []
        for level in range(index.nlevels):
            shown = index.get_level_values(level)
            if self._is_masked_level(level, shown):
                shown = pd.Index([MASKED] * len(shown), dtype=str, name=shown.name)
            elif self._lists_masked_value(shown):
                shown = shown.remove_unused_categories()
            levels.append(shown)
        return pd.MultiIndex.from_arrays(levels) if isinstance(index, pd.MultiIndex) else levels[0]
