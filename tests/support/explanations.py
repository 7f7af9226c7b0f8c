"""A table, a suite, and the explanations that every source must give."""

TABLE = {
    "columns": {"id": "integer", "status": "text", "day": "date", "price": "float", "parent": "integer"},
    "rows": [
        *[[n, "paid", "2026-01-01", 1.5, n] for n in range(1, 5)],
        *[[7, "lost", "2026-01-02", -0.25, 99]] * 14,
        *[[None, "held, twice", "2026-01-03", -2.5, 98]] * 3,
        [8, "odd", None, -9.5, 97],
        [9, "paid", None, 1.5, None],
    ],
}
# Each check, with the fields and the values of its explanation.
EXPECTED = [
    ({"accepted_values": {"field": "status", "values": ["paid"]}}, ["status"], [(["lost"], 14), (["held, twice"], 3)]),
    ({"between": {"field": "price", "min": 0}}, ["price"], [([-0.25], 14), ([-2.5], 3)]),
    ({"between": {"field": "price", "min": 0, "filter": "id IS NULL"}}, ["price"], [([-2.5], 3)]),
    ({"satisfies": "price > id"}, ["price", "id"], [([-0.25, 7], 14)]),
    ({"unique": "id"}, ["id"], [([7], 13), ([None], 2)]),
    ({"unique": {"fields": "id", "keep": "last", "order_by": "price"}}, ["id"], [([7], 13), ([None], 2)]),
    (
        {"unique": {"fields": "day", "keep": "none"}},
        ["day"],
        [(["2026-01-02"], 14), (["2026-01-01"], 4), (["2026-01-03"], 3)],
    ),
    ({"unique": {"fields": ["id", "status"], "nulls": "skip_any"}}, ["id", "status"], [([7, "lost"], 13)]),
    ({"exists_in": {"field": "parent", "table": "t", "to": "id"}}, ["parent"], [([99], 14), ([98], 3)]),
    ({"not_null": "id"}, [], []),
    ({"between": {"field": "id", "max": 7}}, [], []),
    ({"row_count": {"max": 1}}, [], []),
]
SUITE = {"tables": {"t": {"checks": [each for each, _, _ in EXPECTED]}}}


def values_of(result):
    return [(each["value"], each["rows"]) for each in result.get("explanation", {}).get("values", [])]


def assert_explained(checks, spelled=lambda values: values):
    for result, (_, fields, values) in zip(checks, EXPECTED, strict=True):
        assert result["status"] == "failed", result
        assert (result.get("explanation", {}).get("fields", []), values_of(result)) == (fields, spelled(values))
        assert ("explanation" in result) == bool(values)
