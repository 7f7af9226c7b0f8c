"""Tokens, roles, sessions, and the guards against other sites."""

import sqlite3
import uuid
from contextlib import closing
from urllib.parse import urlencode

import pytest

from support.command import sluice, write
from support.histories import PostgresHistory, SqliteHistory, write_suite
from support.service import TOKEN, Service

HISTORY = ".sluice/history.db"
# It takes an editor, who is told that there is no such waiver.
A_CHANGE = ("DELETE", "waivers/999")


@pytest.fixture(autouse=True)
def suite():
    write_suite()


@pytest.fixture
def service(suite):
    with Service(env={"SLUICE_USER": "ana"}) as running:
        yield running


def post_form(service, path, headers=None, **fields):
    headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
    return service.request("POST", path, urlencode(fields).encode(), token=None, headers=headers)


def sign_in(service, token=TOKEN):
    """The session, as headers. They name a host, so that they hold for a service on any port."""
    host = {"Host": "localhost:8417"}
    reply = post_form(service, "/sign-in", host, token=token)
    assert reply.status == 303, reply
    return {"Cookie": "other=1; " + reply.headers["Set-Cookie"].split(";")[0], **host}


def status(service, headers, method="GET", path="tables", body=None):
    return service.request(method, path, body, token=None, headers=headers).status


def run_sql(sql):
    with closing(sqlite3.connect(HISTORY)) as database, database:
        database.execute(sql)


def test_only_health_sign_in_and_assets_are_open(service):
    for path in ("/healthz", "/sign-in", "/assets/app.css"):
        assert status(service, {}, path=path) == 200
    for path in ("tables", "openapi.json", "nothing", "/metrics", f"tables?token={TOKEN}", f"/metrics?token={TOKEN}"):
        for token in (None, TOKEN[:-1], TOKEN + "x"):
            reply = service.request("GET", path, token=token)
            assert (reply.status, reply.json["key"]) == (401, None)
            assert reply.headers["WWW-Authenticate"].startswith("Bearer") and "Set-Cookie" not in reply.headers
    assert status(service, {}, "POST", "/") == 401
    page = service.request("GET", "/anomalies?q=a|b", token=None)
    assert (page.status, page.headers["Location"]) == (303, "/sign-in?next=%2Fanomalies%3Fq%3Da%257Cb")


def test_a_link_is_traded_for_a_session_and_led_away_from(service):
    reply = service.request("GET", f"/scans?limit=5&token={TOKEN}", token=None)
    assert (reply.status, reply.headers["Location"]) == (303, "/scans?limit=5")
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert cookie.startswith(f"sluice_session_{service.port}=") and TOKEN not in cookie
    assert attributes == ["Path=/", "Max-Age=1209600", "HttpOnly", "SameSite=Lax"]
    assert ">ana<" in service.request("GET", "/", token=None, headers={"Cookie": cookie}).text
    assert service.request("GET", "tables", token=cookie.split("=")[1]).status == 401

    refused = service.request("GET", "/scans?token=stale", token=None)
    assert "Set-Cookie" not in refused.headers and "stale" not in refused.headers["Location"]
    assert "not valid" in service.request("GET", refused.headers["Location"], token=None).text


def test_the_form_leads_on_only_within_the_site(service):
    assert post_form(service, "/sign-in", token=TOKEN, next="/scans?a=b").headers["Location"] == "/scans?a=b"
    for place in ("//example.com", "/\\example.com", "/\t/example.com", "https://example.com", "/\r\nA: b", ""):
        assert post_form(service, "/sign-in", token=TOKEN, next=place).headers["Location"] == "/"
    assert service.request("GET", f"/%2Fexample.com?token={TOKEN}").headers["Location"] == "/%2Fexample.com"
    wrong = post_form(service, "/sign-in", token="mistyped", next="/scans")
    assert wrong.status == 401 and "Set-Cookie" not in wrong.headers
    assert 'value="/scans"' in wrong.text and "mistyped" not in wrong.text


def test_a_session_ends_by_signing_out_or_with_time(service):
    first, second = sign_in(service), sign_in(service)
    assert "Max-Age=0" in post_form(service, "/sign-out", first).headers["Set-Cookie"]
    assert (status(service, first), status(service, second)) == (401, 200)
    run_sql("UPDATE sessions SET ends_at = ends_at - 13 * 86400")
    assert status(service, second) == 200
    run_sql("UPDATE sessions SET ends_at = ends_at - 86400")
    assert status(service, second) == 401


def test_a_restart_keeps_sessions_unless_their_token_has_changed():
    named = sluice("token", "add", "bo", "--role", "viewer").out.strip()
    with Service() as service:
        sessions = [sign_in(service), sign_in(service, named)]
    for token, statuses in [(TOKEN, [200, 200]), (TOKEN + "-2", [401, 200]), (None, [401, 200])]:
        with Service(env={"SLUICE_TOKEN": token}) as service:
            assert [status(service, each) for each in sessions] == statuses


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_named_tokens_take_effect_at_once_and_only_for_their_suite(store, request):
    history = SqliteHistory()
    if store == "postgres":
        history = PostgresHistory(request.getfixturevalue("postgres"), f"history_{uuid.uuid4().hex}")
    other_suite = write("other.yaml", "tables: {t: {source: t.csv, checks: [not_null: a]}}")
    with Service("--history", history.location) as service:
        viewer = history.text("token", "add", "Bo <b>", "--role", "viewer").strip()
        editor = history.text("token", "add", "cy", "--role", "editor").strip()
        foreign = history.text("token", "add", "cy", "--role", "editor", "--suite", other_suite).strip()
        assert [service.request("GET", "tables", token=each).status for each in (viewer, foreign)] == [200, 401]
        assert [service.request(*A_CHANGE, token=each).status for each in (viewer, editor)] == [403, 404]
        sessions = [sign_in(service, viewer), sign_in(service, editor), sign_in(service)]
        assert [status(service, each, *A_CHANGE) for each in sessions] == [403, 404, 404]
        assert "Bo &lt;b&gt;" in service.request("GET", "/", token=viewer).text

        listed = history.text("token", "list")
        assert [line[:14] for line in listed.splitlines()] == ["Bo <b>  viewer", "cy      editor"]
        secrets = [viewer, editor, TOKEN, *(each["Cookie"].split("=")[-1] for each in sessions)]
        known = history.contents() + listed.encode()
        assert b"Bo <b>" in history.contents() and not any(secret.encode() in known for secret in secrets)

        history.text("token", "remove", "cy")
        history.text("token", "add", "cy", "--role", "editor")
        assert service.request("GET", "tables", token=editor).status == 401
        assert [status(service, each) for each in sessions] == [200, 401, 200]


def test_mistakes_with_the_token_command():
    history = SqliteHistory()
    assert "no named tokens" in history.text("token", "list")
    history.text("token", "add", "bo", "--role", "viewer")
    for arguments, says in [
        (["add", "bo", "--role", "editor"], 'already a token named "bo"'),
        (["add", "cy"], "needs a role"),
        (["add", "cy", "--role", "admin"], "viewer or editor"),
        (["add", "--role", "viewer"], "takes one name"),
        (["add", "", "--role", "viewer"], "1 to 64 printable"),
        (["add", "c\x1by", "--role", "viewer"], "1 to 64 printable"),
        (["remove", "cy"], 'no token named "cy"'),
        (["list", "--role", "viewer"], "does not go with"),
        (["show"], "add, list or remove"),
    ]:
        assert says in history.refusal("token", *arguments)


def test_another_site_can_change_nothing(service):
    session = sign_in(service)
    for foreign in [
        {"Origin": "http://example.com"},
        {"Origin": "http://localhost:8418"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        assert status(service, session | foreign, *A_CHANGE) == 403
        assert post_form(service, "/sign-in", session | foreign, token=TOKEN).status == 403
        assert post_form(service, "/sign-out", session | foreign).status == 403
    own = session | {"Origin": "http://localhost:8417", "Sec-Fetch-Site": "same-origin"}
    assert status(service, own, *A_CHANGE) == 404
    assert status(service, own, "POST", "scans") == 415
    assert status(service, own | {"Content-Type": "text/plain"}, "POST", "scans", {}) == 415
    assert status(service, own | {"Content-Type": "application/json; charset=utf-8"}, "POST", "waivers", {}) == 400
    asked = service.request("OPTIONS", "scans", headers={"Origin": "http://example.com"})
    assert asked.status == 403 and "access-control" not in str(asked.headers).lower()


def test_a_foreign_host_is_refused(service):
    own = ["localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:8417"]
    foreign = ["example.com", "localhost.example.com", "127.0.0.1.example.com", "192.0.2.1"]
    malformed = ["", "example.com@localhost", "localhost/x"]
    expected = dict.fromkeys(own, 200) | dict.fromkeys(foreign, 403) | dict.fromkeys(malformed, 400)
    for path in ("tables", "/healthz"):
        assert {host: service.request("GET", path, headers={"Host": host}).status for host in expected} == expected


def test_behind_a_proxy():
    with Service("--behind-proxy", "--url", "https://data.example.com:443") as service:
        expected = {"data.example.com": 200, "192.0.2.1:8417": 200, "example.com": 403}
        assert {host: service.request("GET", "tables", headers={"Host": host}).status for host in expected} == expected
        assert status(service, {"Host": "balancer.example.com"}, path="/healthz") == 200
        # A proxy may pass the browser's Host on, or give its own.
        for host in ("data.example.com", f"127.0.0.1:{service.port}"):
            reply = post_form(service, "/sign-in", {"Host": host, "Origin": "https://data.example.com"}, token=TOKEN)
            assert reply.headers["Set-Cookie"].endswith("; Secure")
            insecure = {"Host": host, "Origin": "http://data.example.com"}
            assert post_form(service, "/sign-in", insecure, token=TOKEN).status == 403


def test_every_response_has_the_safety_headers(service):
    asset = service.request("GET", "/assets/app.css")
    others = [service.request("GET", path, token=token) for path in ("/", "tables", "/%") for token in (TOKEN, None)]
    for reply in [asset, *others]:
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert reply.headers["Referrer-Policy"] == "same-origin"
    assert all(reply.headers.get_all("Cache-Control") == ["no-store"] for reply in others)
    assert "no-store" not in asset.headers.get_all("Cache-Control")


def test_a_failure_is_logged_without_the_token(service):
    run_sql("DROP TABLE sessions")
    reply = service.request("GET", f"/scans?token={TOKEN}", token=None)
    assert reply.status == 500 and "no such table" not in reply.text
    assert service.request("GET", "tables").status == 200
    assert service.errors().startswith("sluice: error: GET /scans: ")
    assert "no such table" in service.errors() and TOKEN not in service.errors()
