"""A mistake in a case file fails, rather than leaving something untested."""

import pytest

from support.case_files import assert_expected, require_sound

CASE = {"name": "n", "csv": "a\n1\n", "checks": "[not_null: a]", "expect": [{"failed_rows": 0}]}
CHECK = {"name": "not_null(a)", "status": "passed", "failed_rows": 0}
RESULT = {"success": True, "tables": [{"checks": [CHECK], "anomalies": []}]}


@pytest.mark.parametrize(
    "mistake, says", [({"row": 1}, "unknown keys"), ({"expect": [{}]}, "nothing is expected")], ids=str
)
def test_a_case_with_a_mistake_is_refused(mistake, says):
    require_sound(CASE, "files")
    with pytest.raises(AssertionError, match=says):
        require_sound(CASE | mistake, "files")


def test_a_misspelt_key_is_not_taken_for_null():
    assert_expected(CASE, RESULT)
    with pytest.raises(AssertionError, match="has no"):
        assert_expected(CASE | {"expect": [{"obsreved": None}]}, RESULT)
