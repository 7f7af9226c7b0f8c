"""Holds the API's traffic to its description."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

from jsonschema import Draft202012Validator

from support.command import ROOT

DESCRIPTION = json.loads((ROOT / "apps/server/files/openapi.json").read_text())
METHODS = ("get", "post", "put", "patch", "delete")


def resolved(part):
    if "$ref" not in part:
        return part
    _, components, kind, name = part["$ref"].split("/")
    return DESCRIPTION[components][kind][name]


def require_valid(value, schema):
    Draft202012Validator({**schema, "components": DESCRIPTION["components"]}).validate(value)


def path_item(path):
    """A fixed segment wins over a `{name}`."""
    for pattern in sorted(DESCRIPTION["paths"], key=lambda pattern: pattern.count("{")):
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path):
            return DESCRIPTION["paths"][pattern]
    return None


def hold_to_description(method, target, body, reply):
    address = urlsplit(target)
    if not address.path.startswith(("/api/", "/metrics", "/healthz")) or method == "HEAD":
        return
    if reply.status >= 400:
        require_valid(reply.json, {"$ref": "#/components/schemas/Error"})
        return
    operation = (path_item(address.path) or {}).get(method.lower())
    assert operation, f"{method} {address.path} is not described"
    described = {resolved(parameter)["name"] for parameter in operation.get("parameters", [])}
    assert {key for key, _ in parse_qsl(address.query, keep_blank_values=True)} <= described, target
    if body:
        require_valid(json.loads(body), operation["requestBody"]["content"]["application/json"]["schema"])
    response = resolved(operation["responses"][str(reply.status)])
    if "content" not in response:
        assert reply.text == ""
        return
    kind = reply.headers.get_content_type()
    require_valid(reply.json if kind == "application/json" else reply.text, response["content"][kind]["schema"])
