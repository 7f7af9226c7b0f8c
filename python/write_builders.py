"""Writes sluice/rules.py, a typed function for each rule, from `sluice rules --schema`. The build runs this."""

import json
import keyword
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

ANNOTATIONS = {
    "field": "Hashable",
    "fields": "Hashable | Sequence[Hashable]",
    "text": "str",
    "texts": "str | Sequence[str]",
    "value": "object",
    "values": "Iterable[object]",
    "count": "int",
    "boolean": "bool",
    "share": "float | str",
    "names_or_map": "Sequence[str] | Mapping[str, str]",
}

HEAD = '''"""A function for each rule. Each returns an entry for the list of checks that `sluice.check` takes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Literal

__all__ = {names!r}


def _check(rule: str, arguments: dict[str, object]) -> dict[str, object]:
    return {{rule: {{key: value for key, value in arguments.items() if value is not None}}}}
'''

BUILDER = '''

def {rule}(
    {signature},
) -> dict[str, object]:
    r"""{docstring}"""
    return _check({rule!r}, {{{arguments}}})
'''


def paragraph(text: str, indent: int, later_indent: int) -> str:
    return textwrap.fill(text, 116, initial_indent=" " * indent, subsequent_indent=" " * later_indent)


def python_name(key: str) -> str:
    return f"{key}_" if keyword.iskeyword(key) else key


def docstring(description: str, parameters: dict[str, Any]) -> str:
    helps = [paragraph(f"{python_name(key)}: {about['description']}", 8, 12) for key, about in parameters.items()]
    return "\n".join([paragraph(description, 4, 4).lstrip(), "", "    Args:", *helps, "    "])


def annotation(about: dict[str, Any]) -> str:
    if about["x-kind"] != "choice":
        return ANNOTATIONS[about["x-kind"]]
    forms = about.get("anyOf", [about])
    return " | ".join(f"Literal{form['enum']}" if "enum" in form else "str" for form in forms)


def signature(parameters: dict[str, Any], takes_field: bool) -> str:
    required: list[str] = []
    optional = ["field: Hashable | None = None"] if takes_field else []
    for key, about in parameters.items():
        declared = f"{python_name(key)}: {annotation(about)}"
        if not about.get("x-required"):
            optional.append(f"{declared} | None = None")
        elif takes_field:
            required.append(f"{declared} | None = None")
        else:
            required.append(declared)
    return ",\n    ".join([*required, "*", *optional])


def builder(rule: str, schema: dict[str, Any]) -> str:
    parameters = {key: about for key, about in schema["properties"].items() if not about.get("x-alias")}
    # As in a suite, `field` stands for `fields`.
    takes_field = "fields" in parameters and parameters["fields"]["x-kind"] == "fields"
    keys = [*parameters, "field"] if takes_field else list(parameters)
    return BUILDER.format(
        rule=rule,
        signature=signature(parameters, takes_field),
        docstring=docstring(schema["description"], parameters),
        arguments=", ".join(f"{key!r}: {python_name(key)}" for key in keys),
    )


def main() -> None:
    schema = json.loads(subprocess.run([sys.argv[1], "rules", "--schema"], stdout=subprocess.PIPE, check=True).stdout)
    rules = schema["definitions"]["rules"]["definitions"]
    Path(sys.argv[2]).write_text(HEAD.format(names=list(rules)) + "".join(builder(*entry) for entry in rules.items()))


if __name__ == "__main__":
    main()
