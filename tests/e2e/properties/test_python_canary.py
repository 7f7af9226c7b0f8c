"""A marked value in a masked field shows in nothing that Python gives back."""

import json
import pickle
import random
import traceback
import warnings
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sluice
from support.command import write
from support.frame_kinds import ALL_KINDS, as_rows, as_table, connect

CANARY = "73577357"
FORMATS = ["text", "json", "junit", "markdown", "html"]
SECRETS = {
    "text": lambda row: f"x{CANARY}{row % 3}@example.org",
    "integer": lambda row: int(f"{CANARY}{row % 3}"),
    "list": lambda row: [f"x{CANARY}{row % 3}"],
    "struct": lambda row: {"inner": f"x{CANARY}{row % 3}"},
}


def categories_of(array):
    if pa.types.is_dictionary(array.type):
        return array.dictionary.to_pylist()
    return [categories_of(child) for child in array.flatten()] if pa.types.is_struct(array.type) else []


def everything_in(frame):
    """Its values, index, categories, types and metadata, and the bytes that it would be stored as."""
    if isinstance(frame, pd.DataFrame):
        return repr([frame.to_csv(), frame.index, frame.dtypes.tolist(), frame.attrs, pickle.dumps(frame)])
    table = as_table(frame)
    types = frame.collect_schema() if isinstance(frame, pl.DataFrame | pl.LazyFrame) else getattr(frame, "types", "")
    categories = [categories_of(chunk) for column in table.columns for chunk in column.chunks]
    return repr([table.to_pylist(), types, categories, table.schema.serialize().to_pybytes(), pickle.dumps(table)])


def everything_of(error):
    chain = []
    while error is not None:
        chain += [repr(error), *traceback.format_exception(error), repr(pickle.dumps(error))]
        error = error.__cause__ or error.__context__
    return chain


def outputs_of(frame, suite, **options):
    """Every text that a run gives, and whether it reached a result."""
    texts = []
    result = None
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            result = sluice.check(frame, suite, report="report.json", no_history=True, **options)
            texts += [*map(result.render, FORMATS), repr(result), result._repr_html_(), repr(pickle.dumps(result))]
            texts.append(everything_in(result.failed_rows()))
            result.raise_for_failure()
        except (sluice.Error, sluice.GateFailed) as error:
            texts += everything_of(error)
    texts += [str(each.message) for each in warned]
    texts += [path.read_text() for path in Path().glob("report.json")]
    return "\n".join(texts), result is not None


def masked_in_some_way(chance, checks, masks):
    """A suite and keywords."""
    ways = [
        (checks, {"mask": masks}),
        ({"masked": masks, "checks": checks}, {}),
        (write("suite.yaml", json.dumps({"tables": {"t": {"masked": masks, "checks": checks}}})), {}),
    ]
    return chance.choice(ways)


def random_table(chance):
    secret = SECRETS[chance.choice(list(SECRETS))]
    count = chance.randint(4, 9)
    secrets = pa.array([None if row == 1 else secret(row) for row in range(count)])
    columns = {
        "id": [None if chance.random() < 0.3 else row % 4 for row in range(count)],
        "secret": secrets,
        "user": pa.StructArray.from_arrays([secrets, pa.array(range(count))], ["email", "age"]),
    }
    if secrets.type == pa.string() and chance.random() < 0.5:
        # Two columns share one dictionary, though only one of them uses its marked entries.
        entries = pa.array([*map(secret, range(3)), "public"])
        columns["secret"] = pa.DictionaryArray.from_arrays([row % 3 for row in range(count)], entries)
        columns["label"] = pa.DictionaryArray.from_arrays([3] * count, entries)
    return pa.table(columns, metadata={"greatest": str(secret(2))})


def with_random_index(chance, frame):
    if not pd.api.types.is_scalar(frame.secret[0]):
        return frame
    indexed = [
        frame,
        frame.set_index("secret", drop=False),
        frame.set_index("secret", drop=False).rename_axis("SECRET"),
        frame.set_index("secret", drop=False).rename_axis(None),
        frame.set_index(["id", "secret"], drop=False).rename_axis(["a", "b"]),
        frame.set_index("secret"),
    ]
    return chance.choice(indexed)


def random_checks(chance):
    field = chance.choice(["secret", "user.email"])
    checks = [
        sluice.not_null(field),
        sluice.unique(field),
        sluice.unique("user"),
        sluice.between(field, max=10),
        sluice.accepted_values(field, ["a"]),
        sluice.matches(field, "^a"),
        sluice.type(field, is_="date"),
        sluice.distinct_count(field, max=1),
        sluice.freshness(field, "1d"),
        sluice.satisfies(f"{field} = id"),
        sluice.not_null("id", anomaly_message_field=field),
        sluice.not_null("user.emial"),
        {"schema": {"fields": ["id"]}},
    ]
    return [
        sluice.not_null("id", name="ids"),
        sluice.between("user.age", max=2),
        *chance.sample(checks, chance.randint(0, 2)),
    ]


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_a_canary_never_shows(kind):
    results = 0
    for seed in range(40):
        chance = random.Random(f"{kind} {seed}")
        frame = ALL_KINDS[kind](random_table(chance))
        if isinstance(frame, pd.DataFrame):
            frame = with_random_index(chance, frame)
        suite, options = masked_in_some_way(
            chance, random_checks(chance), ["secret", chance.choice(["user", "user.email"])]
        )
        outputs, has_result = outputs_of(frame, suite, **options)
        assert CANARY not in outputs, seed
        results += has_result
    assert results > 10


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_a_canary_shows_without_its_mask(kind):
    frame = ALL_KINDS[kind](pa.table({"id": [None, 1], "secret": [CANARY] * 2}))
    assert CANARY in everything_in(sluice.check(frame, not_null="id").failed_rows())


class Unprintable:
    def __str__(self):
        raise ValueError(CANARY)


class Unexportable:
    def __arrow_c_stream__(self, requested_schema=None):
        raise RuntimeError(CANARY)


def broken_reader():
    def batches():
        yield pa.record_batch({"secret": ["a"]})
        raise ValueError(CANARY)

    return pa.RecordBatchReader.from_batches(pa.schema({"secret": pa.string()}), batches())


BROKEN = {
    "lazy": lambda: pl.LazyFrame({"secret": [f"x{CANARY}"]}).cast(pl.Int8),
    "polars": lambda: pl.DataFrame([pl.Series("secret", [Unprintable()], pl.Object)]),
    "pandas": lambda: pd.DataFrame({"secret": [Unprintable()]}),
    "unchecked": lambda: pd.DataFrame({"secret": [None], "other": [Unprintable()]}),
    "duckdb": lambda: connect().from_arrow(pa.table({"text": [f"x{CANARY}"]})).project("text::INTEGER AS secret"),
    "reader": broken_reader,
    "stream": Unexportable,
}


@pytest.mark.parametrize("has_pyarrow", [True, False])
@pytest.mark.parametrize("kind", BROKEN)
def test_a_librarys_error_is_quoted_only_without_a_mask(kind, has_pyarrow, monkeypatch):
    if not has_pyarrow:
        monkeypatch.setattr("importlib.util.find_spec", lambda *_: None)
    checks = [sluice.not_null("secret")]
    with pytest.raises(sluice.Error, match=CANARY):
        sluice.check(BROKEN[kind](), checks)
    for seed in range(6):
        suite, options = masked_in_some_way(random.Random(seed), checks, ["secret"])
        outputs, has_result = outputs_of(BROKEN[kind](), suite, **options)
        assert not has_result and "since a field is masked" in outputs and CANARY not in outputs
        with pytest.raises(sluice.Error) as caught:
            sluice.split(BROKEN[kind](), suite, **options)
        assert CANARY not in "".join(everything_of(caught.value))


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_the_siblings_of_a_masked_child_stay_exact(kind):
    user = {"email": CANARY, "id": 2**62 + 1, "home": {"street": CANARY, "share": 0.1 + 0.2}}
    frame = ALL_KINDS[kind](pa.table({"total": pa.nulls(2, pa.int8()), "user": [user, None]}))
    failed = sluice.check(frame, not_null="total", mask=["user.email", "USER.home.street"]).failed_rows()
    shown = {"email": "<masked>", "id": 2**62 + 1, "home": {"street": "<masked>", "share": 0.1 + 0.2}}
    assert [row["user"] for row in as_rows(failed)] == [shown, None]


def test_the_siblings_of_a_masked_child_keep_duckdbs_types():
    query = f"SELECT NULL AS total, {{pin: 1, key: uuid(), hash: '{2**128 - 1}'::UHUGEINT, tier: 'a'::ENUM('a')}} AS u"
    failed = sluice.check(connect().sql(query), not_null="total", mask="u.pin").failed_rows()
    assert [str(kind) for _, kind in failed.types[1].children] == ["VARCHAR", "UUID", "UHUGEINT", "ENUM('a')"]
    assert failed.project("u.pin, u.hash").fetchall() == [("<masked>", 2**128 - 1)]


def test_an_enum_that_lists_a_masked_value_becomes_text():
    kind = f"ENUM('{CANARY}', 'public')"
    relation = connect().sql(f"SELECT NULL AS total, '{CANARY}'::{kind} AS secret, ['public'::{kind}] AS labels")
    for frame in (relation, relation.pl().cast({"labels": pl.List(pl.Enum([CANARY, "public"]))})):
        failed = sluice.check(frame, not_null="total", mask="secret").failed_rows()
        assert as_rows(failed)[0]["labels"] == ["public"] and CANARY not in everything_in(failed)


def test_a_mask_leaves_other_labels_and_categories_alone():
    frame = pd.DataFrame({"total": [1, None, None], "age": [7, 5, 3], "tier": pd.Categorical(list("aab"), list("cba"))})
    for index in (
        pd.Index([3, 7, 9]),
        pd.Index(list("xyz"), name="key"),
        pd.MultiIndex.from_arrays([[1, 1, 2], list("xyz")]),
    ):
        failed = sluice.check(frame.set_axis(index), not_null="total", mask="age").failed_rows()
        pd.testing.assert_frame_equal(failed[["total", "tier"]], frame.set_axis(index).iloc[1:][["total", "tier"]])


def test_a_mask_may_name_a_level_of_the_index():
    frame = pd.DataFrame({"email": [CANARY], "day": [3], "total": [None]}).set_index(["email", "day"])
    result = sluice.check(frame, [{"schema": {"fields": ["total"]}}, sluice.not_null("total")], mask="email")
    assert [each.success for each in result.checks] == [True, False]
    assert list(result.failed_rows().index) == [("<masked>", 3)]


def test_the_keys_of_masked_dicts_are_not_offered_as_names():
    frame = pd.DataFrame({"scores": [{f"x{CANARY}": 1}]})
    for field in ("scores.x7357735", "other"):
        outputs, has_result = outputs_of(frame, [sluice.not_null(field)], mask="scores")
        assert not has_result and CANARY not in outputs
