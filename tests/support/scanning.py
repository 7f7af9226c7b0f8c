"""A service whose scans can be held up: the table `slow` is a FIFO."""

import errno
import os
from contextlib import contextmanager, suppress
from pathlib import Path

from support.command import write
from support.histories import orders
from support.service import Service
from support.waiting import wait_until


def write_two_tables(hook=None, top=""):
    write("orders.csv", orders(missing=[3]))
    os.mkfifo("slow.csv")
    notify = f"notify: [webhook: '{hook.url}']" if hook else ""
    write(
        "sluice.yaml",
        f"""{top}
{notify}
tables:
  orders: {{source: orders.csv, checks: [not_null: total]}}
  slow: {{source: slow.csv, checks: [not_null: total]}}
""",
    )


def serve(*arguments, env=None):
    return Service(*arguments, env={"no_proxy": "*", **(env or {})})


def submit(service, table=None):
    reply = service.request("POST", "scans", {"table": table} if table else None)
    assert reply.status == 202, reply
    return reply.json["id"]


@contextmanager
def being_read(fifo="slow.csv"):
    """Waits until a process has opened it, and yields a function that feeds it. The reader gets its end on leaving."""
    opened = []

    def has_reader():
        try:
            opened.append(os.open(fifo, os.O_WRONLY | os.O_NONBLOCK))
        except OSError as error:
            assert error.errno == errno.ENXIO
        return opened

    wait_until(has_reader)
    try:
        yield lambda text: os.write(opened[0], text.encode())
    finally:
        os.close(opened[0])


def status_of(process):
    """The fields of /proc/N/stat from the state on, or none if the process is gone."""
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()
    return []


def is_alive(process):
    return status_of(process)[:1] not in ([], ["Z"])


def children_of(service):
    processes = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [process for process in processes if status_of(process)[1:2] == [str(service.process.pid)]]


def told(hook):
    """The event and the message of each change that the hook has heard of."""
    return [(change["event"], change["message"]) for alert in hook.accepted for change in alert["changes"]]
