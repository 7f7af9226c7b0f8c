"""A suite and rows for tests of --publish and --quarantine."""

SUITE = "checks: [not_null: {field: total, on_fail: quarantine}, unique: {field: id, on_fail: quarantine}]"
GOOD = "".join(f"{n},7\n" for n in range(2, 102))
PATHS = ["--publish", "good.csv", "--quarantine", "bad.csv"]
