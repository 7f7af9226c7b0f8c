"""Servers on loopback that take alerts, and keep what they were sent."""

import email
import email.policy
import http.server
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from support.servers import free_port


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes
    # What it was answered with.
    status: int | None

    @property
    def json(self):
        return json.loads(self.body)


class Hook:
    """Answers with each of `statuses` in turn, and from then on with `status`. To None it gives no answer."""

    # No output may hold this.
    token = "t0ken-in-the-path"

    def __init__(self, url):
        self.url = f"{url}/hooks/{self.token}"
        self.requests = []
        self.statuses = []
        self.status = 200
        self.headers = {}
        self.body = b"ok"

    @property
    def accepted(self):
        """The JSON of each request that was answered with success."""
        return [request.json for request in self.requests if request.status in range(200, 300)]


@contextmanager
def start_hook(tls=None):
    """`tls` is a server's SSLContext."""
    ended = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status = hook.statuses.pop(0) if hook.statuses else hook.status
            hook.requests.append(Request(self.path, self.headers, body, status))
            if status is None:
                ended.wait()
                return
            self.send_response(status)
            for name, value in {"Content-Length": len(hook.body), **hook.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(hook.body)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        hook = Hook(f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hook
        finally:
            ended.set()
            server.shutdown()


@dataclass
class Mail:
    sender: str
    recipients: list[str]
    content: bytes
    # Whether the connection was upgraded with STARTTLS.
    upgraded: bool

    @property
    def parsed(self):
        return email.message_from_bytes(self.content, policy=email.policy.default)


class Mailbox:
    """Refuses a mail with each of `refusals` in turn, and from then on takes them."""

    user = "sender"
    password = "mail-s3cret"

    def __init__(self, port):
        self.port = port
        self.url = f"smtp://127.0.0.1:{port}"
        self.mails = []
        self.logins = []
        self.refusals = []

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append((login.login.decode(), login.password.decode()))
        return AuthResult(success=self.logins[-1] == (self.user, self.password), handled=False)

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.pop(0)
        self.mails.append(Mail(envelope.mail_from, envelope.rcpt_tos, envelope.content, session.ssl is not None))
        return "250 OK"


@contextmanager
def start_mailbox(**settings):
    """A real SMTP server. `settings` are aiosmtpd's: `tls_context` offers STARTTLS, and `ssl_context` makes it SMTPS."""
    mailbox = Mailbox(free_port())
    server = Controller(
        mailbox,
        hostname="127.0.0.1",
        port=mailbox.port,
        server_hostname="localhost",
        authenticator=mailbox.authenticate,
        auth_require_tls=False,
        ready_timeout=60,
        **settings,
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
