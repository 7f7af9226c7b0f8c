"""For tests of what a run leaves on the disk."""

import contextlib
import fcntl
import os
import resource
import subprocess
from pathlib import Path

from support.command import SLUICE
from support.waiting import wait_until

SUITE = "max_quarantined: 50%\nchecks: [not_null: {field: total, on_fail: quarantine}]\n"


def read(name):
    return Path(name).read_bytes().decode()


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def limited(kind, most):
    """A `preexec_fn`."""
    return lambda: resource.setrlimit(kind, (most, most))


def start(*arguments, **more):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
    return subprocess.Popen([SLUICE, *arguments], text=True, **streams)


@contextlib.contextmanager
def waiting_to_commit(*arguments, first, last):
    """Yields a run that has staged its rows, and waits for the lock of the `last` of its destinations, in name order."""
    first_lock, last_lock = (Path(path).with_name(f".{Path(path).name}.sluice.lock") for path in (first, last))
    last_lock.parent.mkdir(parents=True, exist_ok=True)
    with open(last_lock, "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(*arguments)
        try:
            wait_until(lambda: first_lock.exists() or process.poll() is not None)
            assert process.poll() is None, process.communicate()
            yield process
        except BaseException:
            process.kill()
            raise
        finally:
            os.remove(last_lock)
