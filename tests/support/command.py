"""Runs the program as a user does."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SLUICE = os.environ.get("SLUICE", str(ROOT / "build" / "bin" / "sluice"))
NOW = "2027-01-01T00:00:00Z"

# The verdict must not depend on any of these.
TUNINGS = {
    "default": ([], {}),
    "tiny": (["--threads", "3", "--memory-limit", "1KB"], {"SLUICE_BLOCK_BYTES": "7"}),
    "avx2": (["--threads", "2"], {"SLUICE_BLOCK_BYTES": "130", "SLUICE_SIMD": "AVX2"}),
    "sse4": (["--threads", "1"], {"SLUICE_BLOCK_BYTES": "64", "SLUICE_SIMD": "SSE4"}),
    "sse2": (["--threads", "4"], {"SLUICE_BLOCK_BYTES": "33", "SLUICE_SIMD": "SSE2", "TZ": "Asia/Tokyo"}),
}


class Run:
    def __init__(self, done):
        self.status = done.returncode
        self.out = done.stdout.decode()
        self.err = done.stderr.decode()

    def __repr__(self):
        return f"exit {self.status}\n{self.out}\n{self.err}"

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def table(self):
        return self.json["tables"][0]

    @property
    def checks(self):
        return self.table["checks"]


def sluice(*arguments, env=None, stdin=b"", **more):
    command = [SLUICE, *map(str, arguments)]
    run = Run(
        subprocess.run(
            command, input=stdin, capture_output=True, env={**os.environ, **(env or {})}, timeout=120, **more
        )
    )
    assert run.status in (0, 1, 2) and "Sanitizer" not in run.err and "runtime error" not in run.err, run
    return run


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def check(data, suite=None, *arguments, tuning="default", env=None, **more):
    """`suite` is YAML text, or a list of checks or a dict to write as YAML."""
    if suite is not None:
        text = suite if isinstance(suite, str) else json.dumps({"checks": suite} if isinstance(suite, list) else suite)
        arguments = ("--suite", write("suite.yaml", text), *arguments)
    options, variables = TUNINGS[tuning]
    locations = [] if data is None else data if isinstance(data, list) else [data]
    return sluice(
        "check",
        *locations,
        "--format",
        "json",
        "--now",
        NOW,
        *options,
        *arguments,
        env={**variables, **(env or {})},
        **more,
    )


def messages(table):
    return [failed["message"] for anomaly in table["anomalies"] for failed in anomaly["failed_checks"]]


def by_name(checks, key):
    """One key of each check's result, by the check's name, so that a difference says which check it is in."""
    found = {each["name"]: each[key] for each in checks}
    assert len(found) == len(checks), "two checks have one name"
    return found


def failed_rows(run):
    assert all("failed_rows" in each for each in run.checks), run
    return by_name(run.checks, "failed_rows")
