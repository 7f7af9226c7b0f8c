"""Runs `sluice serve` on loopback, and talks to it."""

import http.client
import json
import os
import re
import subprocess

from support.command import SLUICE
from support.waiting import wait_until

TOKEN = "a-token-for-the-tests"


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.text = response.read().decode()

    def __repr__(self):
        return f"{self.status} {self.text[:2000]}"

    @property
    def json(self):
        return json.loads(self.text)


class Service:
    """A context manager. The service runs in the working folder, and its standard error goes to `log`."""

    # Each is given the method, the target, the body and the reply of every request.
    watchers = ()

    def __init__(self, *arguments, env=None, log="service.log"):
        self.log = os.path.abspath(log)
        variables = {**os.environ, "SLUICE_TOKEN": TOKEN, **(env or {})}
        with open(self.log, "a") as errors:
            self.process = subprocess.Popen(
                [SLUICE, "serve", "--port", "0", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env={name: value for name, value in variables.items() if value is not None},
            )
        self.greeting = self.process.stdout.readline()
        address = re.search(r"https?://[^/\s]+:(\d+)", self.greeting)
        assert address, self.errors()
        self.url, self.port = address[0], int(address[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def errors(self):
        with open(self.log) as errors:
            return errors.read()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert "Sanitizer" not in self.errors() and "runtime error" not in self.errors(), self.errors()

    def request(self, method, path, body=None, token=TOKEN, headers=None):
        """A `path` with no leading slash is under the API's prefix. A `body` that is not bytes is sent as JSON."""
        sent = {"Authorization": f"Bearer {token}"} if token else {}
        if body is not None:
            sent["Content-Type"] = "application/json"
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            target = path if path.startswith("/") else f"/api/v1/{path}"
            connection.request(method, target, body, {**sent, **(headers or {})})
            reply = Reply(connection.getresponse())
            for watch in Service.watchers:
                watch(method, target, body, reply)
            return reply
        finally:
            connection.close()

    def get(self, path, **more):
        """The JSON of a request that must succeed."""
        reply = self.request("GET", path, **more)
        assert reply.status == 200, reply
        return reply.json

    def wait_for(self, scan, statuses=("done", "failed", "cancelled")):
        wait_until(lambda: self.get(f"scans/{scan}")["status"] in statuses)
        return self.get(f"scans/{scan}")

    def scan(self, table=None):
        """Runs a scan to its end."""
        reply = self.request("POST", "scans", {"table": table} if table else None)
        assert reply.status == 202, reply
        return self.wait_for(reply.json["id"])
