"""Each way to install, tried outside the checkout. The pip test installs the last commit."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from support.command import ROOT, by_name, write
from support.service import Service

CONDA = os.environ.get("CONDA", "micromamba")


def run(*command, env=None, status=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def assert_clients_load(prefix, env):
    """Those for PostgreSQL and for alerts are libraries of their own. Nothing listens on this socket."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        write(
            "s.yaml",
            f"history: postgresql://{address}/x\nnotify: [webhook: 'http://{address}/']\nchecks: [unique: order_id]",
        )
        said = run(prefix / "bin/sluice", "check", "orders.csv", "-s", "s.yaml", "--format", "json", env=env, status=1)
    history, alert = json.loads(said)["warnings"]
    assert "Connection refused" in history and "tried 3 times" in alert


def assert_service_scans(prefix, monkeypatch):
    """It is a library of its own too, and starts the program again for each scan."""
    write("served.yaml", "{source: orders.csv, checks: [unique: order_id]}")
    monkeypatch.setattr("support.service.SLUICE", str(prefix / "bin/sluice"))
    with Service("--suite", "served.yaml") as service:
        assert service.scan()["result"]["tables"][0]["checks"][0]["failed_rows"] == 1
        assert "Gate closed" in service.request("GET", "/").text


def assert_main_job_runs(prefix):
    """With nothing activated, on CSV and on Parquet, which is a library of its own."""
    write("orders.csv", "order_id,order_total\n1,\n1,5\n")
    bare = {"PATH": "/usr/bin:/bin"}
    checks = ["--not-null", "order_total", "--unique", "order_id", "--format", "json"]
    for data, more in (("orders.csv", ["--failed-rows", "rows.parquet"]), ("rows.parquet", [])):
        result = json.loads(run(prefix / "bin/sluice", "check", data, *checks, *more, env=bare, status=1))
        assert by_name(result["tables"][0]["checks"], "failed_rows") == {
            "not_null(order_total)": 1,
            "unique(order_id)": 1,
        }
    code = "import sluice; print(sluice.__file__, sluice.check('rows.parquet', [sluice.unique('order_id')]).checks[0].failed_rows)"
    path, failed = run(prefix / "bin/python", "-c", code, env=bare).split()
    assert (Path(path).is_relative_to(prefix), failed) == (True, "1")
    assert_clients_load(prefix, bare)


def test_the_conda_package(tmp_path, monkeypatch):
    run(
        Path(sys.executable).with_name("rattler-build"),
        "build",
        "--recipe",
        ROOT / "recipe",
        "--channel",
        "conda-forge",
        "--output-dir",
        tmp_path / "channel",
    )
    run(
        CONDA,
        "create",
        "-q",
        "-y",
        "-p",
        tmp_path / "env",
        "-c",
        (tmp_path / "channel").as_uri(),
        "-c",
        "conda-forge",
        "sluice",
    )
    assert_main_job_runs(tmp_path / "env")
    assert_service_scans(tmp_path / "env", monkeypatch)


def test_pip(tmp_path, monkeypatch):
    prefix = tmp_path / "env"
    run(CONDA, "env", "create", "-q", "-y", "-p", prefix, "-f", ROOT / "environment.yml")
    run(CONDA, "run", "-p", prefix, "pip", "install", "--no-build-isolation", "--no-index", f"git+{ROOT.as_uri()}")
    assert_main_job_runs(prefix)
    assert_service_scans(prefix, monkeypatch)
