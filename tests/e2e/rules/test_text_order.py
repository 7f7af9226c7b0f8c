"""Numbers and times in a form that is not read are never ordered as text. Ordinary text is."""

import pytest

from support.case_files import write_table
from support.command import check, failed_rows

NUMBERS = [
    *("1200,50", "1,200.50", "1.200,50", "1 200", "1\u00a0200,5", "1'200.50", "12,34,567", "1.234.567", "1,5E3"),
    *("$1200.00", "-$5", "$-5", "US$ 5", "5,00 €", "£1,200", "EUR 12", "12 CHF", "12%", "12,5 %", "(3.00)", "($3.00)"),
    *("12.50-", "12.50 CR", "\u22125", "12 kg", "1" * 45),
    *(
        "1200円",
        "1200 руб.",
        "3万円",
        "$1.2M",
        "$900K",
        "1.2M",
        "900K",
        "5M €",
        "10 days",
        "1 Day",
        "10ms",
        "9s",
        "1h30m",
    ),
]
TIMES = [
    *("9/1/2025", "31/1/25", "31-01-2026", "1.5.2026", "01.12.26", "2026/9/1", "2026-9-1", "2026.12.01", "2026-02-30"),
    *("1 Dec 2026", "01-DEC-26", "Dec 1, 2026", "December 1st, 2026", "Jan 2026", "Jan-26", "9/2025", "March"),
    *("Tue, 01 Dec 2026 09:30:00 GMT", "Tue Dec  1 09:30:00 2026", "9/1/2025 9:30 PM", "2026-12-01 9:30"),
    *("2026-12-01 09:30:00 PST", "01/Dec/2026:09:30:00 +0100", "9:30", "9:30 AM", "09:30pm", "9 p.m.", "2026年9月1日"),
    *(
        "01-Okt-2026",
        "09-Mai-2025",
        "1. März 2026",
        "3 févr. 2026",
        "1 de enero de 2026",
        "5 января 2026",
        "2026년 9월 1일",
    ),
]
IN_ORDER = [
    *(("Ada", "Bob"), ("April", "Zoe"), ("A10", "A9"), ("ORD-10", "ORD-9"), ("1.10.0", "1.9.0"), ("v1.10", "v1.9")),
    *(("10.0.0.1", "9.0.0.1"), ("192.168.100.200", "192.168.200.100"), ("12A", "2B"), ("12 Main St", "9 High St")),
    *(("555-123-4567", "555-999-0000"), ("2026-01", "2026-12"), ("2026-Q1", "2026-Q2"), ("09:30", "17:00")),
    *(
        ("SW1A 1AA", "W1 2BB"),
        ("1,2,3", "1,2,4"),
        ("40-47-84", "60-16-13"),
        ("12C", "9A"),
        ("01-ABC-2026", "09-XYZ-2025"),
    ),
]
FORMS = ["csv", "jsonl", "sqlite"]


def satisfying(*expressions):
    return {each: {"satisfies": each} for each in expressions}


def failed(form, pairs, named_checks):
    table = {"columns": {"a": "text", "b": "text"}, "rows": [list(pair) for pair in pairs]}
    checks = [{**each, "name": name} for name, each in named_checks.items()]
    run = check(write_table("t", table, form), checks, "--table", "t", "--no-history", "--max-record-anomalies", 0)
    return failed_rows(run)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_that_is_not_read_fails_its_row(form):
    # Each is equal to itself as text, so only being unreadable can fail it.
    pairs = [(text, text) for text in NUMBERS + TIMES]
    ordering = {
        **satisfying("a <= b", "a BETWEEN b AND b"),
        "filter": {"not_null": {"field": "a", "filter": "a < b"}},
        "order_by": {"unique": {"field": "a", "order_by": "b"}},
    }
    assert failed(form, pairs, ordering | satisfying("a = b")) == dict.fromkeys(ordering, len(pairs)) | {"a = b": 0}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_text_is_ordered_as_text(form):
    checks = {**satisfying("a < b", "b <= a"), "order_by": {"unique": {"field": "a", "order_by": "b"}}}
    assert failed(form, IN_ORDER, checks) == {"a < b": 0, "b <= a": len(IN_ORDER), "order_by": 0}


@pytest.mark.parametrize("form", FORMS)
def test_a_function_does_not_declare_text(form):
    by_value = [
        "substring(a, 5) <= substring(b, 5)",
        "lower(substring(a, 5)) <= trim(substring(b, 5))",
        "substring(a, 5) <= '900'",
        "coalesce(substring(a, 5), '0') BETWEEN '1' AND substring(b, 5)",
    ]
    by_code_point = ["CAST(substring(a, 5) AS text) <= substring(b, 5)", "substring(a::text, 5) <= '900'", "a <= b"]
    expected = dict.fromkeys(by_value, 1) | dict.fromkeys(by_code_point, 0)
    assert failed(form, [("INV-1200", "INV-900")], satisfying(*expected)) == expected


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("pair", "predicate"),
    [(("1200", "900"), "lower(a) <= b"), (("2026-01-01", "2026-01-01T10:00:00"), "a || ' ' || '11:00:00' <= b")],
)
def test_a_function_against_a_column(form, pair, predicate):
    expected = {predicate: 1, f"NOT ({predicate})": 0}
    assert failed(form, [pair], satisfying(*expected)) == expected


def test_a_function_of_declared_text_is_text():
    assert failed("parquet", [("1200", "900")], satisfying("lower(a) <= lower(b)")) == {"lower(a) <= lower(b)": 0}
