"""How `sluice serve` starts, refuses to, and stops."""

import http.client
import os
import re
import signal
import socket
import ssl
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support.command import sluice
from support.histories import write_suite
from support.service import TOKEN, Service

# It is set aside for documents and belongs to no machine, so even a broken guard could bind nothing.
BEYOND_LOOPBACK = "192.0.2.1"


@pytest.fixture(autouse=True)
def suite():
    write_suite()


def refusal(*arguments, token=TOKEN):
    run = sluice("serve", *arguments, env={"SLUICE_TOKEN": token})
    assert (run.status, run.out) == (2, ""), run
    assert token not in run.err
    return run.err


def make_certificate(name):
    command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name}"
    files = ["-out", f"{name}.pem", "-keyout", f"{name}.key", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_with_a_client_connected(stop):
    with Service() as service, socket.create_connection(("127.0.0.1", service.port)):
        assert service.greeting == f"Sluice is serving at {service.url}\n"
        assert service.request("GET", "/healthz", token=None).status == 200
        service.process.send_signal(stop)
        assert service.process.wait(timeout=30) == 0
        assert (service.process.stdout.read(), service.errors()) == ("", "")


def test_with_no_token_it_makes_one_and_prints_the_link():
    with Service("--url", "https://data.example.com/", env={"SLUICE_TOKEN": None}) as service:
        token = re.fullmatch(r".* and https://data\.example\.com/\?token=(\w{64})\n", service.greeting)[1]
        assert service.request("GET", "tables", token=token).status == 200
        assert service.request("GET", "tables").status == 401


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--host", BEYOND_LOOPBACK], "beyond loopback, where tokens and data need TLS"),
        (["--port", "65536"], "--port must be from 0 to 65535"),
        (["--tls-cert", "a.pem"], "--tls-cert and --tls-key go together"),
        (["--tls-cert", "a.pem", "--tls-key", "sluice.yaml"], "cannot use sluice.yaml as a PEM key"),
        (["--port", "0", "--url", "https://data.example.com/sluice"], "a host with no path"),
        (["--port", "0", "--url", "http://data.example.com"], "must start with https://"),
        (["--suite", "absent.yaml"], "absent.yaml"),
    ],
)
def test_it_refuses_to_start(arguments, says):
    assert says in refusal(*arguments)


def test_an_unfit_token_is_refused_and_not_shown():
    assert "at least 16 characters" in refusal("--port", "0", token="fifteen-letters")
    assert "no space or line break" in refusal("--port", "0", token=TOKEN + "\n")


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port} of 127.0.0.1: Address already in use" in refusal("--port", port)


def test_tls():
    make_certificate("own")
    make_certificate("other")
    assert "other.key is not the key of" in refusal("--tls-cert", "own.pem", "--tls-key", "other.key")
    with Service("--tls-cert", "own.pem", "--tls-key", "own.key") as service:
        assert service.url.startswith("https://")
        with pytest.raises((ConnectionError, http.client.BadStatusLine)):
            service.request("GET", "/healthz")
        trust = ssl.create_default_context(cafile="own.pem")
        with closing(http.client.HTTPSConnection("127.0.0.1", service.port, context=trust)) as connection:
            connection.request("POST", "/sign-in", f"pad={'x' * 30_000}&token={TOKEN}", {"Origin": service.url})
            welcome = connection.getresponse()
            assert (welcome.status, welcome.read()) == (303, b"")
            cookie = welcome.headers["Set-Cookie"]
            assert cookie.endswith("; Secure")
            connection.request("GET", "/api/v1/tables", headers={"Cookie": cookie.split(";")[0], "Connection": "close"})
            assert b'"orders"' in connection.getresponse().read()


def test_no_child_can_inherit_a_socket():
    with Service() as service, closing(http.client.HTTPConnection("127.0.0.1", service.port)) as connection:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        process = Path(f"/proc/{service.process.pid}")
        sockets = [fd.name for fd in (process / "fd").iterdir() if fd.is_socket()]
        flags = [re.search(r"flags:\s*(\d+)", (process / "fdinfo" / fd).read_text())[1] for fd in sockets]
        assert len(flags) >= 2 and all(int(each, 8) & os.O_CLOEXEC for each in flags)


def test_help_and_completion_have_the_commands_but_not_the_childs():
    texts = [sluice("--help").out, *(sluice("completion", shell).out for shell in ("bash", "fish"))]
    assert all("serve" in text and "token" in text and "serve-child" not in text for text in texts)
    assert "--behind-proxy" in sluice("serve", "--help").out
    script = texts[1] + 'COMP_WORDS=(sluice token r); COMP_CWORD=2; _sluice; echo "${COMPREPLY[@]}"'
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "remove\n"


def test_other_commands_do_not_load_it():
    loaded = sluice("rules", env={"LD_DEBUG": "files"}).err
    assert "libsluice.so" in loaded and "libsluice_server" not in loaded and "libboost_url" not in loaded
