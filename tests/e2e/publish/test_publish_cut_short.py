"""A publish that runs out of room changes nothing."""

import resource

import pytest

from support.command import sluice, write
from support.outputs import files_in, limited
from support.publishing import SUITE


def big_input():
    for part in range(3):
        write(f"in/{part}.csv", "id,total\n0,\n" + "".join(f"{part}-{n},1234567\n" for n in range(60_000)))
    return ["check", "-s", write("suite.yaml", SUITE), "--no-history"]


@pytest.mark.parametrize("data", ["in", "in/0.csv"])
def test_running_out_of_room_changes_nothing(data):
    command = [*big_input(), data, "--publish", "out", "--quarantine", "held"]
    before = files_in(".")
    run = sluice(*command, preexec_fn=limited(resource.RLIMIT_FSIZE, 500_000))
    assert (run.status, files_in(".")) == (2, before)
    assert "File too large" in run.err
