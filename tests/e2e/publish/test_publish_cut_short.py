"""A publish that is killed, or runs out of room, leaves the old or the new."""

import os
import resource
import signal
import subprocess
import time

import pytest

from support.command import SLUICE, sluice, write
from support.outputs import files_in, limited
from support.publishing import GOOD, SUITE


def big_input():
    for part in range(3):
        write(f"in/{part}.csv", "id,total\n0,\n" + "".join(f"{part}-{n},1234567\n" for n in range(60_000)))
    return [SLUICE, "check", "-s", write("suite.yaml", SUITE), "--no-history"]


@pytest.mark.parametrize("data, paths", [("in", ["out", "held"]), ("in/0.csv", ["out/t.csv", "held/t.csv"])])
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_at_any_moment_leaves_the_old_or_the_new(data, paths, blow):
    command = [*big_input(), data, "--publish", paths[0], "--quarantine", paths[1]]
    inputs = files_in("in")

    def state():
        return [
            {name: content for name, content in files_in(folder).items() if not name.startswith((".", "_earlier"))}
            for folder in ("out", "held")
        ]

    def publish_old():
        write("small/0.csv", f"id,total\n1,\n{GOOD}")
        assert (
            subprocess.run(
                [each.replace("in", "small", 1) if each == data else each for each in command],
                stdout=subprocess.DEVNULL,
            ).returncode
            == 0
        )
        return state()

    start = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    seconds, new = time.monotonic() - start, state()
    for step in range(16):
        old = publish_old()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(seconds * step / 14)
            process.send_signal(blow)
        assert state() in (old, [old[0], new[1]], new)
    publish_old()
    assert files_in("in") == inputs
    assert not [name for name in os.listdir() if ".sluice-" in name]


@pytest.mark.parametrize("data", ["in", "in/0.csv"])
def test_running_out_of_room_changes_nothing(data):
    command = [*big_input()[1:], data, "--publish", "out", "--quarantine", "held"]
    before = files_in(".")
    run = sluice(*command, preexec_fn=limited(resource.RLIMIT_FSIZE, 500_000))
    assert (run.status, files_in(".")) == (2, before)
    assert "File too large" in run.err
