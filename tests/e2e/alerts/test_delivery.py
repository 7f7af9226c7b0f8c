"""How a message gets to its channel, and what is said when it does not."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import sluice
from support.alerting import ORDERS, alert, warnings_of
from support.command import check, write
from support.receivers import start_hook, start_mailbox
from support.servers import free_port
from support.waiting import wait_until

# libcurl takes any name under `localhost` to loopback without a look-up, but Sluice treats it as another machine.
FAR_HOST = "mail.localhost"


def email(url, **keys):
    return {"email": "oncall@example.com", "smtp": url, **keys}


def login_of(mailbox):
    return {"user": mailbox.user, "password": mailbox.password}


def test_what_may_pass_is_tried_again_with_the_same_body(hook):
    hook.statuses = [429, 408, 202]
    assert warnings_of(alert({"teams": hook.url})) == ""
    assert [request.status for request in hook.requests] == [429, 408, 202]
    assert len({request.body for request in hook.requests}) == 1


@pytest.mark.parametrize(
    ("status", "headers", "tries"),
    [
        (503, {}, 3),
        (400, {}, 1),
        (429, {"Retry-After": "60"}, 1),
        (302, {"Location": "/"}, 1),
        (307, {"Location": "/"}, 1),
    ],
)
def test_a_refusal_is_a_warning_with_only_its_status(hook, status, headers, tries):
    hook.status, hook.headers, hook.body = status, headers, b"words-of-the-server"
    run = alert({"webhook": hook.url, "secret": "signing-key"})
    assert len(hook.requests) == tries
    assert "webhook 1" in warnings_of(run) and f"HTTP {status}" in warnings_of(run)
    for secret in (hook.token, "127.0.0.1", "signing-key", "words-of-the-server"):
        assert secret not in run.out + run.err


def test_a_dead_channel_does_not_stop_the_next(hook):
    run = alert({"slack": f"http://127.0.0.1:{free_port()}/{hook.token}"}, {"slack": hook.url})
    assert "slack 1" in warnings_of(run) and "could not connect" in warnings_of(run)
    assert hook.token not in run.out + run.err and "127.0.0.1" not in run.out + run.err
    assert len(hook.accepted) == 1


def test_a_success_stands_though_its_body_is_too_long_to_read(hook):
    hook.body, hook.headers = b"x" * 1_000_000, {"Content-Length": 10**12}
    assert warnings_of(alert({"webhook": hook.url})) == ""
    assert len(hook.requests) == 1


def test_https_is_verified(tls, certificate):
    with start_hook(tls) as hook:
        assert "certificate" in warnings_of(alert({"webhook": hook.url}))
        assert hook.requests == []
        alert({"webhook": hook.url}, env={"SSL_CERT_FILE": certificate})
        assert len(hook.accepted) == 1


@pytest.mark.parametrize(("refusal", "mails"), [("451 words-of-the-server", 1), ("554 words-of-the-server", 0)])
def test_only_a_passing_refusal_of_a_mail_is_tried_again(mailbox, refusal, mails):
    mailbox.refusals = [refusal]
    run = alert(email(mailbox.url))
    assert len(mailbox.mails) == mails
    assert ("SMTP 554" in warnings_of(run)) == (mails == 0)
    assert "words-of-the-server" not in run.out + run.err


def test_a_login_on_loopback_needs_no_tls(mailbox):
    run = alert(email(mailbox.url, **login_of(mailbox)), email(mailbox.url, user=mailbox.user, password="wrong-pw"))
    assert mailbox.logins == [(mailbox.user, mailbox.password), (mailbox.user, "wrong-pw")]
    assert len(mailbox.mails) == 1
    assert "email 2" in warnings_of(run) and "SMTP 535" in warnings_of(run)
    assert "wrong-pw" not in run.out + run.err


def test_a_password_goes_to_another_machine_only_over_tls(mailbox):
    server = f"{FAR_HOST}:{mailbox.port}"
    run = alert(
        email(f"smtp://{server}", **login_of(mailbox)),
        email(f"smtp://{mailbox.user}:{mailbox.password}@{server}"),
        email(f"smtp://{server}"),
    )
    assert warnings_of(run).count("a password is not sent") == 2
    assert (mailbox.logins, len(mailbox.mails)) == ([], 1)


def test_starttls_is_used_when_offered_and_is_verified(tls, certificate):
    with start_mailbox(tls_context=tls) as mailbox:
        channels = email(mailbox.url), email(f"smtp://{FAR_HOST}:{mailbox.port}", **login_of(mailbox))
        assert warnings_of(alert(*channels)).count("certificate") == 2
        assert (mailbox.logins, mailbox.mails) == ([], [])
        alert(*channels, env={"SSL_CERT_FILE": certificate})
        assert [mail.upgraded for mail in mailbox.mails] == [True, True]
        assert len(mailbox.logins) == 1


def test_smtps(tls, certificate):
    with start_mailbox(ssl_context=tls) as mailbox:
        alert(email(f"smtps://{FAR_HOST}:{mailbox.port}", **login_of(mailbox)), env={"SSL_CERT_FILE": certificate})
        assert (len(mailbox.logins), len(mailbox.mails)) == (1, 1)


def test_a_url_comes_from_a_variable_that_a_dry_run_does_not_need(hook):
    suite = "checks: [not_null: total]\nnotify:\n  - slack: ${SLUICE_TEST_HOOK}\n"
    data = write("orders.csv", ORDERS)
    unset = check(data, suite)
    assert unset.status == 2 and "line 3: ${SLUICE_TEST_HOOK} is not set" in unset.out + unset.err
    assert check(data, suite, "--dry-run").status == 1
    assert check(data, suite, "--no-history", env={"SLUICE_TEST_HOOK": hook.url}).status == 1
    assert [request.path for request in hook.requests] == [f"/hooks/{hook.token}"]


def test_ctrl_c_ends_the_wait_for_an_answer(hook):
    hook.status = None
    write("suite.yaml", f"checks: [not_null: total]\nnotify: [slack: '{hook.url}', teams: '{hook.url}']")
    write("orders.csv", ORDERS)
    script = "import sluice; sluice.check('orders.csv', suite='suite.yaml', no_history=True)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        wait_until(lambda: hook.requests)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate()[1]
    assert len(hook.requests) == 1


def test_threads_send_at_once(hook):
    write("orders.csv", ORDERS)
    names = [f"suite-{number}" for number in range(8)]
    suites = [write(f"{name}.yaml", f"checks: [not_null: total]\nnotify: [webhook: '{hook.url}']") for name in names]
    with ThreadPoolExecutor(len(suites)) as pool:
        list(pool.map(lambda suite: sluice.check("orders.csv", suite=suite, no_history=True), suites))
    assert len({message["id"] for message in hook.accepted}) == len(suites)
