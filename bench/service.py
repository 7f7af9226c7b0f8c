"""How soon `sluice serve` answers 50 clients, with a million anomalies and a scan always running."""

import asyncio
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import busy_history
from busy_history import ANOMALIES, FIELDS, PEOPLE, SCANS, TABLES
from results import PAIR_HEADER, SERVICE_HEADER, Pair, ServiceRow, record
from timing import best
from workloads import FOLDER, SLUICE

CLIENTS = 50
SECONDS = 20
GOAL = 0.050
# The mean of a client's wait between an answer and its next request, in the first of the two runs.
PAUSE = 0.25
BIG_TABLES = {"large": "10m-orders.csv", "small": "1k-orders.csv"}

# Seconds between two looks at a scan that is timed.
POLLS = {"large": 0.01, "small": 0.001}
TOKEN = "a-token-for-the-benchmark"

Dice = random.Random
# By a kind of request: the seconds that each took.
Latencies = dict[str, list[float]]


def serve(*arguments: str) -> Any:
    return import_module("support.service").Service(*arguments, env={"SLUICE_TOKEN": TOKEN})


def narrowing(dice: Dice) -> str:
    return dice.choice(
        [
            f"table={dice.choice(TABLES)}",
            f"check=not_null({dice.choice(FIELDS)})",
            f"assignee={dice.choice(PEOPLE)}",
            f"q={dice.choice(FIELDS)}+no+value",
        ]
    )


def listing(dice: Dice) -> str:
    return f"status={dice.choice(['open', 'archived'])}&offset={50 * dice.randrange(10)}"


# Anomalies are chosen from the whole million, so most are in a result that the service has not parsed yet.
REQUESTS: dict[str, Callable[[Dice], str]] = {
    "Overview": lambda dice: "/",
    "A table's page": lambda dice: f"/tables/{dice.choice(TABLES)}",
    "Scans page": lambda dice: "/scans",
    "Anomalies page": lambda dice: f"/anomalies?{listing(dice)}",
    "The same, filtered or searched": lambda dice: f"/anomalies?{narrowing(dice)}",
    "An anomaly's page": lambda dice: f"/anomalies/{dice.randint(1, ANOMALIES)}",
    "API: tables": lambda dice: "/api/v1/tables",
    "API: 20 scans": lambda dice: f"/api/v1/scans?limit=20&offset={dice.randrange(SCANS)}",
    "API: 100 anomalies": lambda dice: f"/api/v1/anomalies?{listing(dice)}",
    "API: the same, filtered or searched": lambda dice: f"/api/v1/anomalies?{narrowing(dice)}",
}


class Connection:
    """Just enough of HTTP, since the clients share the service's two cores."""

    def __init__(self, streams: tuple[asyncio.StreamReader, asyncio.StreamWriter], port: int) -> None:
        self.reader, self.writer = streams
        self.headers = f"Host: 127.0.0.1:{port}\r\nAuthorization: Bearer {TOKEN}\r\n"

    async def ask(self, method: str, target: str, body: str = "") -> bytes:
        about_body = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n" if body else ""
        self.writer.write(f"{method} {target} HTTP/1.1\r\n{self.headers}{about_body}\r\n{body}".encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        if length is None or not head.startswith(b"HTTP/1.1 2"):
            sys.exit(f"{target}: {head.decode()}")
        return await self.reader.readexactly(int(length[1]))

    async def scan(self, table: str, pause: float) -> None:
        scan = json.loads(await self.ask("POST", "/api/v1/scans", json.dumps({"table": table})))
        while scan["status"] in ("queued", "running"):
            await asyncio.sleep(pause)
            scan = json.loads(await self.ask("GET", f"/api/v1/scans/{scan['id']}"))
        if scan["status"] != "done":
            sys.exit(f"the scan failed: {scan['error']}")


async def connect(port: int) -> Connection:
    return Connection(await asyncio.open_connection("127.0.0.1", port, limit=1 << 22), port)


async def browse(port: int, dice: Dice, pause: float, end: float, latencies: Latencies) -> None:
    connection = await connect(port)
    while time.perf_counter() < end:
        if pause:
            await asyncio.sleep(dice.uniform(0, 2 * pause))
        kind = dice.choice(list(REQUESTS))
        start = time.perf_counter()
        await connection.ask("GET", REQUESTS[kind](dice))
        latencies[kind].append(time.perf_counter() - start)
    connection.writer.close()


async def keep_scanning(port: int, end: float) -> None:
    connection = await connect(port)
    while time.perf_counter() < end:
        await connection.scan("large", 0.02)
    connection.writer.close()


async def load(port: int, pause: float) -> Latencies:
    latencies: Latencies = defaultdict(list)
    end = time.perf_counter() + SECONDS
    clients = [browse(port, Dice(f"{pause} {seed}"), pause, end, latencies) for seed in range(CLIENTS)]
    await asyncio.gather(keep_scanning(port, end), *clients)
    return latencies


def percentile_95(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def time_loads(port: int) -> list[Latencies]:
    runs = [asyncio.run(load(port, pause)) for pause in (PAUSE, 0)]
    print("Requests a second:", *(sum(map(len, run.values())) // SECONDS for run in runs))
    return runs


def time_scans(port: int, history: str) -> None:
    async def over_http(table: str) -> None:
        connection = await connect(port)
        await connection.scan(table, POLLS[table])
        connection.writer.close()

    print(PAIR_HEADER)
    for table, file in BIG_TABLES.items():
        served, _ = best(lambda: asyncio.run(over_http(table)))  # noqa: B023
        command = [SLUICE, "check", "--table", table, "--history", history, "--format", "json"]
        direct, _ = best(partial(subprocess.run, command, capture_output=True))
        rows = file.split("-")[0].replace("m", "M")
        record(Pair(f"Keys suite, CSV, {rows}, from POST to result", served, "`sluice check`", direct, 0, "served"))


def in_sqlite(built: Path) -> list[Latencies]:
    Path(".sluice").mkdir()
    history = shutil.copy(built, ".sluice")
    with serve() as service:
        runs = time_loads(service.port)
        time_scans(service.port, history)
        return runs


def in_postgres(built: Path) -> list[Latencies]:
    servers = import_module("support.servers")
    with servers.start_postgres("fsync=on") as server, serve("--history", server.url) as service:
        busy_history.copy_to_postgres(built, server)
        return time_loads(service.port)


def time_service() -> None:
    built = busy_history.build()
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder, chdir(folder):
        busy_history.write_suite(Path(), BIG_TABLES)
        runs = in_sqlite(built) + in_postgres(built)
    print(SERVICE_HEADER)
    for kind in REQUESTS:
        record(ServiceRow(kind, [percentile_95(run[kind]) for run in runs], GOAL))
