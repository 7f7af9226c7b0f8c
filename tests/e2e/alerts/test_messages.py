"""What each kind of channel is sent."""

import csv
import io
import json
import re

import jsonschema
import pytest
import yaml

from support.alerting import alert
from support.command import ROOT, sluice

MANUAL = (ROOT / "docs/alerts.md").read_text()
UNRULY = "<!channel> @here <at>kim</at> [a](https://x.test) &amp;\r\nBcc: x@x\r\n.\r\né"


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def every_channel(hook, mailbox, **keys):
    posts = [{kind: hook.url, **keys} for kind in ("webhook", "slack", "teams")]
    return [*posts, {"email": "oncall@example.com", "smtp": mailbox.url, **keys}]


def slack_texts(message):
    texts = [block["text"] for block in message["blocks"] if block["type"] != "divider"]
    assert {(text["type"], text["emoji"]) for text in texts} == {("plain_text", False)}
    assert len(message["blocks"]) <= 50 and len(texts[0]["text"]) <= 150
    assert all(1 <= len(text["text"]) <= 3000 for text in texts)
    assert message["mrkdwn"] is False
    return [message["text"], *(text["text"] for text in texts)]


def teams_texts(message):
    (attachment,) = message["attachments"]
    assert message["type"] == "message" and attachment["contentUrl"] is None
    assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    card = attachment["content"]
    assert card["type"] == "AdaptiveCard" and {block["type"] for block in card["body"]} == {"RichTextBlock"}
    return [run["text"] for block in card["body"] for run in block["inlines"]]


def texts_sent(hook, mailbox):
    """Of every_channel(), in its order."""
    webhook, slack, teams = hook.accepted
    (mail,) = mailbox.mails
    chats = ["\n".join(slack_texts(slack)), "\n".join(teams_texts(teams))]
    return [json.dumps(webhook, ensure_ascii=False), *chats, mail.parsed.get_content()]


def csv_of(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def test_the_webhooks_json_is_as_the_manual_says(hook):
    run = alert({"webhook": hook.url, "rows": True})
    (request,) = hook.requests
    sent, shown = request.json, json.loads(example("json"))
    assert request.headers["Content-Type"] == "application/json"
    assert request.headers["X-Sluice-Delivery"] == sent["id"] and "X-Sluice-Signature" not in request.headers
    assert (list(sent), list(sent["scan"])) == (list(shown), list(shown["scan"]))
    assert [sent[key] for key in ("version", "suite", "gate", "command")] == [1, "shop", "closed", None]
    assert (sent["scan"]["id"], sent["scan"]["started_at"]) == (None, run.json["scan"]["started_at"])
    ((change,), (shown_change,)) = sent["changes"], shown["changes"]
    assert (list(change), list(change["rows"][0])) == (list(shown_change), list(shown_change["rows"][0]))
    for key in ("kind", "event", "table", "check", "message", "asserted_rows", "failed_rows"):
        assert change[key] == shown_change[key]
    assert change["rows"][0]["values"] == {"total": None, "id": "2", "note": "seen-in-a-cell"}


def test_the_manuals_code_accepts_the_signature(hook):
    alert({"webhook": {"url": hook.url, "secret": "clé"}}, name="café")
    manual = {}
    exec(example("python"), manual)
    (request,) = hook.requests
    assert manual["is_from_sluice"](request.body, request.headers["X-Sluice-Signature"], "clé")
    assert not manual["is_from_sluice"](request.body + b" ", request.headers["X-Sluice-Signature"], "clé")


@pytest.mark.parametrize("rows", [False, True])
def test_every_channel_names_the_failure_and_quotes_cells_only_if_asked(hook, mailbox, rows):
    alert(*every_channel(hook, mailbox, rows=rows))
    for text in texts_sent(hook, mailbox):
        for part in ("shop", "closed", "orders", "not_null(total)", "total has no value in 1 of 3"):
            assert part in text
        assert ("seen-in-a-cell" in text) == rows


def test_a_channel_is_told_only_what_it_asks_for(hook):
    checks = [{"not_null": "total"}, {"unique": "note", "on_fail": "warn"}]
    alert(*({"webhook": hook.url, "on": on} for on in ("warned", "recovered", ["closed", "warned"])), checks=checks)
    events = [[change["event"] for change in message["changes"]] for message in hook.accepted]
    assert events == [["warned"], ["closed", "warned"]]


def test_users_text_stays_text(hook, mailbox):
    data = csv_of(["total", UNRULY], ["", UNRULY])
    checks = [{"not_null": "total", "name": UNRULY}]
    alert(*every_channel(hook, mailbox, rows=True), data=data, checks=checks, name=UNRULY)
    _, slack, teams, body = texts_sent(hook, mailbox)
    assert hook.accepted[0]["changes"][0]["rows"][0]["values"][UNRULY] == UNRULY
    for chat in (slack, teams):
        assert "kim" in chat and not re.search(r"<!|<at|</|@here|://|\]\(", chat)
    assert "<" not in slack and "&amp;amp;" in slack
    (mail,) = mailbox.mails
    shown = UNRULY.replace("\r\n", r"\r\n")
    assert mail.recipients == ["oncall@example.com"] and "Bcc" not in mail.parsed and mail.content.isascii()
    assert mail.parsed["Subject"] == f"[Sluice] Gate closed: {shown}, 1 opened"
    assert f"{shown} = {shown}" in body


def test_a_mail_has_its_addresses_and_survives_any_line_of_dots(mailbox):
    to = ["a@example.com", "b.c+d@example.com"]
    channel = {"email": {"to": to, "from": "gate@example.com", "smtp": mailbox.url}}
    alert(channel, checks=[{"not_null": "total", "name": "." * 150}], name="=?utf-8?Q?x?=")
    (mail,) = mailbox.mails
    assert (mail.sender, mail.recipients) == ("gate@example.com", to)
    assert (mail.parsed["From"], mail.parsed["To"]) == ("Sluice <gate@example.com>", ", ".join(to))
    assert mail.parsed["Subject"] == "[Sluice] Gate closed: =?utf-8?Q?x?=, 1 opened"
    assert f" {'.' * 150} on orders" in mail.parsed.get_content()


def test_a_message_about_everything_is_under_12_kb(hook, mailbox):
    columns = [f"{number}{'é&' * 200}" for number in range(40)]
    data = csv_of(columns, *[["😀<" * 300] * len(columns)] * 5)
    alert(*every_channel(hook, mailbox, rows=True), data=data, checks=[{"unique": column} for column in columns])
    assert max(len(mailbox.mails[0].content), *(len(request.body) for request in hook.requests)) < 12_000
    assert len(hook.accepted[0]["changes"]) + hook.accepted[0]["more_changes"] == len(columns)
    for text in texts_sent(hook, mailbox)[1:]:
        assert text.count("Opened: ") + int(re.search(r"And (\d+) more changes", text)[1]) == len(columns)


def test_the_schema_knows_channels():
    validator = jsonschema.Draft7Validator(sluice("rules", "--schema").json)
    # PyYAML reads the key `on` as true.
    validator.validate(json.loads(json.dumps(yaml.safe_load(example("yaml")))))
    validator.validate({"notify": {"email": {"to": "${TO}", "url": "${SMTP}", "username": "a", "on": "closed"}}})
    for channel in (
        {"slak": "a"},
        {"slack": "a", "secret": "b"},
        {"teams": {"on": ["shut"]}},
        {"teams": "a", "on": "shut"},
    ):
        assert not validator.is_valid({"notify": [channel]})
