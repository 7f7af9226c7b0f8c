import ssl
import subprocess

import pytest

from support.receivers import start_hook, start_mailbox
from support.servers import BIN


@pytest.fixture
def hook():
    with start_hook() as server:
        yield server


@pytest.fixture
def mailbox():
    with start_mailbox() as server:
        yield server


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A file that holds a self-signed certificate for loopback, and its key."""
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=loopback -addext"
    names = "subjectAltName=IP:127.0.0.1,DNS:mail.localhost"
    done = subprocess.run([BIN / "openssl", *request.split(), names, "-keyout", "-"], check=True, capture_output=True)
    path.write_bytes(done.stdout)
    return str(path)


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context
