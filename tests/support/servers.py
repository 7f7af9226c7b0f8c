"""Real servers on loopback, for the length of a test session."""

import http.client
import os
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from support.waiting import wait_until

BIN = Path(sys.executable).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    password = "s3cret-pw"

    def __init__(self, port):
        self.port = port
        self.url = f"postgresql://analyst:{self.password}@127.0.0.1:{port}/postgres"

    def psql(self, sql):
        return subprocess.run(
            [BIN / "psql", self.url, "-XAtq", "-v", "ON_ERROR_STOP=1"], input=sql, capture_output=True, text=True
        )

    def run(self, sql):
        done = self.psql(sql)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()


def unprivileged():
    """PostgreSQL refuses to run as root. The capability lets it reach a checkout under a private folder."""
    if os.geteuid() != 0:
        return []
    private = any(folder.stat().st_mode & 0o001 == 0 for folder in BIN.resolve().parents)
    capability = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override", "--securebits=+no_setuid_fixup"] * private
    return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", *capability]


@contextmanager
def start_postgres(*settings):
    folder = Path(tempfile.mkdtemp(prefix="sluice-pg-"))
    (folder / "password").write_text(Postgres.password)
    if os.geteuid() == 0:
        os.chown(folder, 65534, 65534)
    initdb = [
        "-D",
        "data",
        "-U",
        "analyst",
        "--pwfile=password",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-sync",
        "--locale=C",
    ]
    subprocess.run([*unprivileged(), BIN / "initdb", *initdb], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    server = Postgres(free_port())
    options = [
        "listen_addresses=127.0.0.1",
        f"port={server.port}",
        "unix_socket_directories=",
        "fsync=off",
        "timezone=Asia/Tokyo",
        *settings,
    ]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [*unprivileged(), BIN / "postgres", "-D", "data", *(f"--{each}" for each in options)],
            cwd=folder,
            stderr=log,
        )
    server.log = folder / "log"
    try:
        wait_until(lambda: server.psql("SELECT 1").returncode == 0)
        yield server
    finally:
        process.send_signal(3)
        process.wait()
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def start_minio(folder):
    """Yields the environment that points a client at it."""
    port = free_port()
    keys = {
        "MINIO_ROOT_USER": "dummy-key",
        "MINIO_ROOT_PASSWORD": "dummy-secret",
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
        "HOME": str(folder),
    }
    command = [BIN / "minio", "server", folder / "objects", "--quiet", "--address", f"127.0.0.1:{port}"]
    process = subprocess.Popen(
        command, env={**os.environ, **keys}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )

    def ready():
        """It listens some time before it can serve."""
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection, suppress(ConnectionError):
            connection.request("GET", "/minio/health/cluster")
            return connection.getresponse().status == 200
        return False

    try:
        wait_until(ready)
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "dummy-key",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
    finally:
        process.kill()
        process.wait()


@contextmanager
def start_relay(port, freezes_at):
    """Yields a port that leads to `port`, until a client sends `freezes_at`. From then on nobody gets an answer."""
    frozen = threading.Event()

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(ConnectionError):
                peers = {self.request: server, server: self.request}
                while True:
                    ready = select.select(list(peers), [], [])[0][0]
                    data = ready.recv(1 << 16)
                    if not data:
                        return
                    if freezes_at in data:
                        frozen.set()
                    if not frozen.is_set():
                        peers[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()
