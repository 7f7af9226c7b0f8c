"""`split` on a frame, in a suite that also publishes a table of files."""

from pathlib import Path

import pandas as pd
import pytest

import sluice


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_file_with_no_quarantine_path_is_not_published_without_its_bad_rows(ending):
    rows = pd.DataFrame({"id": [1, 2, 3], "total": [5, None, 4]})
    getattr(rows, f"to_{ending}")(f"t.{ending}", index=False)
    Path(f"out.{ending}").write_text("yesterday")
    Path("s.yaml").write_text(f"""
        tables:
          frame: {{checks: [not_null: id]}}
          t:
            source: t.{ending}
            publish: out.{ending}
            max_quarantined: 50%
            checks: [not_null: {{field: total, on_fail: quarantine}}]
    """)
    with pytest.raises((sluice.Error, sluice.GateFailed), match="quarantine"):
        sluice.split({"frame": rows}, "s.yaml")
    assert Path(f"out.{ending}").read_text() == "yesterday"
