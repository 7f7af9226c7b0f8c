"""Runs the program with a terminal for its output."""

import errno
import os
import pty
import subprocess

from support.command import SLUICE


def read_to_end(terminal):
    """A terminal hands on what was written in pieces, and fails with EIO once its other side is closed and empty."""
    shown = b""
    try:
        while piece := os.read(terminal, 65536):
            shown += piece
    except OSError as error:
        if error.errno != errno.EIO:
            raise
    return shown


def on_terminal(*arguments, **variables):
    """All that a user would see, of both standard output and standard error."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen([SLUICE, *arguments], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = read_to_end(ours)
    os.close(ours)
    return shown.decode()
