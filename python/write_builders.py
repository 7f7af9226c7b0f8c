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


def paragraph(text: str, indent: int) -> str:
    return textwrap.fill(text, 116, initial_indent=" " * indent, subsequent_indent=" " * (indent * 2 - 4))


def builder(rule: str, schema: dict[str, Any]) -> str:
    parameters = {key: about for key, about in schema["properties"].items() if not about.get("x-alias")}
    names = {key: key + "_" * keyword.iskeyword(key) for key in parameters}
    required: list[str] = []
    optional: list[str] = []
    for key, about in parameters.items():
        annotation = f"Literal{about['enum']}" if "enum" in about else ANNOTATIONS[about["x-kind"]]
        if about.get("x-required"):
            required.append(f"{names[key]}: {annotation}")
        else:
            optional.append(f"{names[key]}: {annotation} | None = None")
    # As in a suite, `field` stands for `fields`.
    aliased = "fields" in parameters and parameters["fields"]["x-kind"] == "fields"
    arguments = ", ".join(f"{key!r}: {name}" for key, name in names.items())
    if aliased:
        required = [f"{each} | None = None" for each in required]
        optional.insert(0, "field: Hashable | None = None")
        arguments += ", 'field': field"
    helps = "\n".join(paragraph(f"{names[key]}: {about['description']}", 8) for key, about in parameters.items())
    docstring = f"{paragraph(schema['description'], 4).lstrip()}\n\n    Args:\n{helps}\n    "
    signature = ",\n    ".join([*required, "*", *optional])
    return f'\n\ndef {rule}(\n    {signature},\n) -> dict[str, object]:\n    r"""{docstring}"""\n    return _check({rule!r}, {{{arguments}}})\n'


def main() -> None:
    schema = json.loads(subprocess.run([sys.argv[1], "rules", "--schema"], stdout=subprocess.PIPE, check=True).stdout)
    rules = schema["definitions"]["rules"]["definitions"]
    Path(sys.argv[2]).write_text(HEAD.format(names=list(rules)) + "".join(builder(*entry) for entry in rules.items()))


if __name__ == "__main__":
    main()
