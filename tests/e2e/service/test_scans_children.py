"""The queue, and the processes that scans and trials run in: cancelled, killed, hung and left behind."""

import gzip
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import service as service_module
from support.command import SLUICE, sluice, write
from support.histories import orders
from support.receivers import start_hook
from support.scanning import being_read, children_of, is_alive, serve, submit, told, write_two_tables
from support.waiting import wait_until


@pytest.fixture
def hook():
    with start_hook() as server:
        yield server


class HeldStatus:
    """For Hook.statuses: the hook's first answer waits until it is released."""

    def __init__(self):
        self.is_asked = threading.Event()
        self.is_released = threading.Event()

    def pop(self, _):
        if not self.is_asked.is_set():
            self.is_asked.set()
            self.is_released.wait(60)
        return 200


def test_a_child_has_nothing_of_the_service_but_its_socket():
    write_two_tables()
    with serve("--var", "PASSWORD=hunter2") as service:
        submit(service, "slow")
        with being_read():
            (child,) = children_of(service)
            process = Path(f"/proc/{child}")
            files = {int(link.name): os.readlink(link) for link in (process / "fd").iterdir()}
            assert (files[0], files[1], files[2]) == ("/dev/null", "/dev/null", service.log)
            assert [number for number, file in files.items() if file.startswith(("socket", "anon_inode"))] == [3]
            assert (process / "cmdline").read_bytes().split(b"\0")[1:] == [b"serve-child", b""]
            variables = (process / "environ").read_bytes()
            assert b"no_proxy=" in variables and b"SLUICE_TOKEN" not in variables
            assert os.getpgid(child) == child
            assert os.getpriority(os.PRIO_PROCESS, child) == min(os.getpriority(os.PRIO_PROCESS, 0) + 10, 19)


def test_a_cancelled_scan_leaves_no_trace_and_the_queue_is_bounded(hook):
    write_two_tables(hook)
    with serve() as service:
        running = submit(service, "slow")
        with being_read():
            queued = [submit(service, "orders") for _ in range(32)]
            assert service.request("POST", "scans").status == 429
            for scan in queued:
                assert service.request("DELETE", f"scans/{scan}").json["status"] == "cancelled"
            assert service.request("DELETE", f"scans/{running}").status == 200
            ended = service.wait_for(running)
            assert (ended["status"], ended["result"], children_of(service)) == ("cancelled", None, [])
        assert [service.request("DELETE", f"scans/{scan}").status for scan in (queued[0], 99)] == [409, 404]
        assert (hook.requests, service.get("anomalies")["total"]) == ([], 0)
        assert service.scan("orders")["status"] == "done"


def test_a_scan_tells_its_progress_and_publishes_nothing_if_cancelled(hook):
    write("orders.csv", orders())
    # Ten thousand million rows, of which it reads the first few.
    write("endless.csv.gz", gzip.compress(b"n\n") + gzip.compress(b"1\n" * 1_000_000) * 10_000)
    write(
        "sluice.yaml",
        f"""
notify: [webhook: '{hook.url}']
tables:
  orders: {{source: orders.csv, publish: out/orders.csv, checks: [not_null: total]}}
  endless: {{source: endless.csv.gz, checks: [not_null: n]}}
""",
    )
    with serve("--publish") as service:
        scan = submit(service)

        def progress():
            return service.get(f"scans/{scan}")["progress"] or {}

        wait_until(lambda: progress().get("table") == "endless")
        rows = progress()["rows"]
        wait_until(lambda: progress()["rows"] > rows)
        service.request("DELETE", f"scans/{scan}")
        assert service.wait_for(scan)["status"] == "cancelled"
    assert not Path("out").exists() and hook.requests == []


def test_a_cancel_that_comes_after_the_commit_began_is_refused(hook):
    write_two_tables(hook)
    hook.statuses = HeldStatus()
    with serve() as service:
        scan = submit(service, "orders")
        assert hook.statuses.is_asked.wait(60)
        reply = service.request("DELETE", f"scans/{scan}")
        hook.statuses.is_released.set()
        assert reply.status == 409 and "too late" in reply.json["error"]
        assert service.wait_for(scan)["status"] == "done"


def test_a_child_that_dies_fails_its_scan_alone_and_the_channels_hear(hook):
    write_two_tables(hook)
    with serve() as service:
        errors = []
        for death in (signal.SIGKILL, signal.SIGTERM):
            scan = submit(service, "slow")
            with being_read():
                os.kill(*children_of(service), death)
                failed = service.wait_for(scan)
            assert (failed["status"], failed["result"]["success"]) == ("failed", False)
            errors.append(failed["error"])
        scan = submit(service, "slow")
        with being_read() as feed:
            feed(orders())
        assert service.wait_for(scan)["status"] == "done"

    assert "was killed, perhaps for lack of memory" in errors[0] and "died of signal 15 (Terminated)" in errors[1]
    assert told(hook) == [("error", errors[0]), ("recovered", None)]


def test_a_scan_that_makes_no_progress_is_stopped(hook):
    write_two_tables(hook)
    with serve(env={"SLUICE_SCAN_PATIENCE": "1s"}) as service:
        failed = service.scan("slow")
        assert children_of(service) == []
    assert failed["status"] == "failed" and "made no progress for 1s" in failed["error"]
    assert told(hook) == [("error", failed["error"])]


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM])
def test_a_restart_marks_what_it_cut_short_and_runs_what_was_queued(death):
    write_two_tables()
    with serve() as service:
        cut_short, queued = submit(service, "slow"), submit(service, "orders")
        with being_read():
            (child,) = children_of(service)
            service.process.send_signal(death)
            service.process.wait(60)
            wait_until(lambda: not is_alive(child))
    # A service of another env runs and marks none of them.
    with serve("--env", "other") as other:
        assert other.scan("orders")["status"] == "done"
        statuses = [other.get(f"scans/{scan}")["status"] for scan in (cut_short, queued)]
        assert statuses == ["running" if death == signal.SIGKILL else "failed", "queued"]
    with serve() as service:
        assert service.get(f"scans/{cut_short}")["error"] == "the scan was cut short when the service stopped"
        assert service.wait_for(queued)["status"] == "done"


def test_a_scan_cut_short_after_its_record_says_so_and_the_next_sends_its_alert(hook):
    write_two_tables(hook)
    hook.statuses = HeldStatus()
    with serve() as service:
        scan = submit(service, "orders")
        assert hook.statuses.is_asked.wait(60)
        (child,) = children_of(service)
        service.process.kill()
        wait_until(lambda: not is_alive(child))
    with serve() as service:
        failed = service.get(f"scans/{scan}")
        assert failed["status"] == "failed" and "recorded, but may not have finished publishing" in failed["error"]
        service.scan("orders")
        assert [alert["scan"]["id"] for alert in hook.accepted] == [scan]
    hook.statuses.is_released.set()


def test_scans_go_on_when_the_program_is_replaced(monkeypatch):
    write_two_tables()
    program = Path(shutil.copy(SLUICE, "sluice")).resolve()
    monkeypatch.setattr(service_module, "SLUICE", str(program))
    with serve() as service:
        program.unlink()
        assert service.scan("orders")["error"] == f"cannot start {program}: No such file or directory"
        shutil.copy(SLUICE, program)
        assert service.scan("orders")["status"] == "done"


def test_the_hidden_command_is_only_for_the_service():
    run = sluice("serve-child")
    assert run.status == 2 and "only `sluice serve` starts this command" in run.err


def validate(service, table):
    return service.request("POST", "checks/validate", {"table": table, "rule": "not_null", "field": "note"})


def test_trials_wait_for_no_scan_and_only_two_run_at_once():
    write_two_tables()
    os.mkfifo("slower.csv")
    write("sluice.yaml", Path("sluice.yaml").read_text() + "  slower: {source: slower.csv, checks: [not_null: id]}\n")
    with serve() as service, ThreadPoolExecutor() as pool:
        submit(service, "slow")
        with being_read():
            assert validate(service, "orders").status == 200
            (scan,) = children_of(service)
            held = [pool.submit(validate, service, "slower") for _ in range(2)]
            wait_until(lambda: len(children_of(service)) == 3)
            third = validate(service, "orders")
            assert third.status == 503 and "under way already" in third.json["error"]
            for child in set(children_of(service)) - {scan}:
                os.kill(child, signal.SIGKILL)
            for reply in (each.result() for each in held):
                assert reply.status == 503 and "its process was killed" in reply.json["error"]
            assert validate(service, "orders").status == 200
            assert service.get("scans")["total"] == 1


def test_a_trial_has_a_time_limit():
    write_two_tables()
    with serve(env={"SLUICE_TRIAL_LIMIT": "1s"}) as service:
        reply = validate(service, "slow")
        assert reply.status == 503 and "took more than 1s" in reply.json["error"]
        assert children_of(service) == []


def test_columns_come_with_their_types_and_masks():
    write("events.jsonl", '{"id": 1, "price": 1.5, "user": {"email": "a@example.com", "vip": true}}\n')
    write("sluice.yaml", "source: events.jsonl\nmasked: [user.email]\nchecks: [not_null: id]")
    with serve() as service:
        columns = service.get("tables/events/columns")["items"]
        write("sluice.yaml", "source: gone/events.jsonl\nchecks: [not_null: id]")
        assert service.request("GET", "tables/events/columns").status == 409
    assert [tuple(column.values()) for column in columns] == [
        ("id", "integer", False),
        ("price", "number", False),
        ("user", None, True),
        ("user.email", "text", True),
        ("user.vip", "boolean", False),
    ]
