"""Reads tests/cases/quarantine. Each row has its number in `n`, and `held` says which are set aside, and by what."""


def suites_of(case):
    """The case's checks, in their order and reversed."""
    checks = [
        {rule: {**arguments, "on_fail": "quarantine"}} for each in case["checks"] for rule, arguments in each.items()
    ]
    return [{"max_quarantined": "100%", "checks": order} for order in (checks, checks[::-1])]


def assert_split(case, good, bad):
    """Both are lists of dicts."""
    assert {int(row["n"]): row[case.get("reason", "_failed_checks")] for row in bad} == case["held"]
    assert sorted(int(row["n"]) for row in good) == [row[0] for row in case["rows"] if row[0] not in case["held"]]
