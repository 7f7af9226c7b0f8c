"""HTTP as it is on the wire, and the limits on a connection."""

import http.client
import select
import socket
import sqlite3
from contextlib import ExitStack, closing

import pytest

from support.histories import write_suite
from support.service import TOKEN, Reply, Service
from support.waiting import wait_until

BEARER = f"Authorization: Bearer {TOKEN}"
JSON = "Content-Type: application/json"
MIB = 2**20


@pytest.fixture
def service():
    write_suite()
    with Service() as running:
        yield running


@pytest.fixture
def impatient():
    write_suite()
    with Service(env={"SLUICE_HTTP_SECOND_MS": "5"}) as running:
        yield running


def head(line, *headers):
    return "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def connect(service, sent=b""):
    """It gives up well before any of the service's own limits but the shortened ones."""
    connection = socket.create_connection(("127.0.0.1", service.port), timeout=25)
    connection.sendall(sent)
    return connection


def reply_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply(response)


def reply_to(service, sent):
    with connect(service, sent) as connection:
        return reply_on(connection)


def rest_of(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


def test_requests_share_a_connection_and_head_has_no_body(service):
    sent = head("HEAD /healthz") + head("POST /api/v1/waivers", BEARER, JSON, "Content-Length: 2") + b"{}"
    with connect(service, sent + head("GET /healthz", "Connection: close")) as connection:
        _, first, second, third = rest_of(connection).split(b"HTTP/1.1 ")
    body = third.split(b"\r\n\r\n")[1]
    assert (first[:3], second[:3], third[:3]) == (b"200", b"400", b"200")
    assert first.endswith(b"\r\n\r\n") and b"Content-Length: %d\r\n" % len(body) in first and body


def test_an_unknown_path_or_method(service):
    assert service.request("GET", "nothing").status == 404
    page = service.request("GET", "/nothing")
    assert (page.status, page.headers.get_content_type()) == (404, "text/html")
    reply = service.request("PUT", "scans")
    assert (reply.status, set(reply.headers["Allow"].split(", "))) == (405, {"GET", "HEAD", "POST"})


def test_a_body_is_asked_for_and_may_come_in_chunks(service):
    sent = head("POST /api/v1/waivers", BEARER, JSON, "Transfer-Encoding: chunked", "Expect: 100-continue")
    with connect(service, sent) as connection:
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b'4\r\n{"co\r\n9\r\nlour": 1}\r\n0\r\n\r\n')
        assert reply_on(connection).json["key"] == "colour"


def test_what_is_malformed_or_too_long_is_refused_without_waiting_for_the_rest(service):
    post = "POST /api/v1/waivers"
    chunked = head(post, BEARER, JSON, "Transfer-Encoding: chunked")
    for sent, status in [
        (head(post, "Content-Length: 10"), 401),
        (head(post, BEARER, f"Content-Length: {MIB + 1}", "Expect: 100-continue"), 413),
        (head("POST /sign-in", f"Content-Length: {32 * 1024 + 1}"), 413),
        (chunked + b"ffffffff\r\n" + b" " * MIB, 413),
        (chunked + b"1;" + b"x" * MIB, 400),
        (head("GET /" + "x" * 8192), 414),
        (b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 33_000, 431),
        (b"GET /healthz HTTP/1.1\r\n" + b"X: x\r\n" * 6000, 431),
        (b"not a request\r\n\r\n", 400),
        (head("GET /healthz", "Host: localhost"), 400),
        (head("GET /tables/%ff", BEARER), 400),
        (head("GET /api/v1/anomalies?q=%00", BEARER), 400),
        (head(post, BEARER, "Transfer-Encoding: gzip"), 400),
        (head(post, BEARER, "Content-Length: 2", "Transfer-Encoding: chunked"), 400),
        (head(post, BEARER, "Transfer-Encoding: chunked", "Content-Length: 2"), 400),
    ]:
        reply = reply_to(service, sent)
        assert (reply.status, reply.headers["Connection"]) == (status, "close"), (sent[:150], reply)
        assert reply.json["error"]


def test_a_client_that_sends_its_whole_body_still_hears_why(service):
    assert service.request("POST", "waivers", b'{"colour": 1}'.ljust(MIB)).json["key"] == "colour"
    assert service.request("POST", "waivers", b" " * (8 * MIB)).json["error"] == "the body is longer than 1024 KiB"


def test_an_idle_connection_is_closed(impatient):
    with connect(impatient) as connection:
        assert rest_of(connection) == b""


@pytest.mark.parametrize("start", [b"GET /healthz HTTP/1.1\r\nX: ", head("POST /sign-in", "Content-Length: 30000")])
def test_a_request_that_trickles_in_is_cut_off(impatient, start):
    with pytest.raises(ConnectionError), connect(impatient, start) as connection:
        wait_until(lambda: connection.sendall(b"x"), seconds=20)


def test_a_client_that_never_reads_is_cut_off(impatient):
    with pytest.raises(ConnectionError), connect(impatient) as connection:
        while True:
            connection.sendall(head("GET /assets/app.css") * 1000)


def test_idle_connections_make_room_for_a_user(service):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(service)) for _ in range(512)]
        assert service.request("GET", "tables").status == 200
        assert rest_of(idle[0]) == b""
        idle[1].sendall(head("GET /healthz"))
        assert reply_on(idle[1]).status == 200


def test_health_answers_while_requests_wait_on_the_history_and_one_too_many_is_refused(service):
    with ExitStack() as stack:
        database = stack.enter_context(closing(sqlite3.connect(".sluice/history.db")))
        database.execute("BEGIN IMMEDIATE")
        waiting = [stack.enter_context(connect(service, head(f"GET /?token={TOKEN}"))) for _ in range(129)]
        (refused,) = select.select(waiting, [], [], 25)[0]
        reply = reply_on(refused)
        assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
        assert reply_to(service, head("GET /healthz")).status == 200

        database.rollback()
        assert {reply_on(each).status for each in waiting if each is not refused} == {303}
        assert database.execute("SELECT count(*) FROM sessions").fetchone() == (100,)
