"""Fails if an include or an import goes against the layers that docs/architecture.md describes, or a type's name is taken."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent

# The folders of src. Each may include the public headers, its own, and those of the folders before it.
LAYERS = [
    "base",
    "value",
    "yaml",
    "context",
    "store",
    "table",
    "expr",
    "formats",
    "measure",
    "exec",
    "connect",
    "monitor",
    "result",
    "suite",
    "plan",
    "judge",
    "report",
    "publish",
    "history",
    "notify",
    "gate",
    "series",
    "api",
    "init",
    "import",
]
# Only a folder named `plugin` may include these, since the core must start without them.
SLOW_TO_LOAD = ("arrow/", "parquet/", "aws/", "curl/", "libpq")
# Arrow's C interface only declares structs.
ARROW_C_INTERFACE = "arrow/c/abi.h"


def includes_in(path: Path, opening: str) -> list[str]:
    """The headers whose names follow `opening`, which is a quote for our own and `<` for a library's."""
    return re.findall(rf'^#include {opening}([^">]+)', path.read_text(), re.MULTILINE)


def cpp_files(folder: str) -> list[Path]:
    return sorted(path for path in (ROOT / folder).rglob("*") if path.suffix in (".cc", ".h"))


def faults_in_layers() -> Iterator[tuple[Path, str]]:
    for path in cpp_files("src"):
        layer = path.relative_to(ROOT / "src").parts[0]
        if layer not in LAYERS:
            yield path, f"is in {layer}, which is not a layer"
            continue
        for header in includes_in(path, '"'):
            other = header.split("/")[0]
            if other in LAYERS and LAYERS.index(other) > LAYERS.index(layer):
                yield path, f"includes {header}, from a later layer"


def faults_in_plugins() -> Iterator[tuple[Path, str]]:
    for path in cpp_files("src") + cpp_files("apps"):
        if path.parent.name == "plugin":
            continue
        own = [header for header in includes_in(path, '"') if "plugin/" in header]
        foreign = [header for header in includes_in(path, "<") if header.startswith(SLOW_TO_LOAD)]
        for header in own + foreign:
            if header != ARROW_C_INTERFACE:
                yield path, f"includes {header}, but is not in a plugin folder"


def faults_in_public_api() -> Iterator[tuple[Path, str]]:
    for path in cpp_files("include") + cpp_files("python/binding"):
        for header in includes_in(path, '"'):
            if header.split("/")[0] in LAYERS:
                yield path, f"includes {header}, which is not public"


def faults_in_type_names() -> Iterator[tuple[Path, str]]:
    """Two types of one name link without a word, and then share their inline functions."""
    homes: dict[tuple[str, str], Path] = {}
    for path in cpp_files("include") + cpp_files("src") + cpp_files("apps"):
        text = re.sub(r"(?ms)^namespace \{$.*?^\}  // namespace$", "", path.read_text())
        namespace = "::".join(re.findall(r"^namespace ([\w:]+) \{", text, re.MULTILINE))
        for name in re.findall(r"^(?:struct|class) (\w+)(?: final)?(?: : [^{;]+)? \{", text, re.MULTILINE):
            home = homes.setdefault((namespace, name), path)
            if home != path:
                yield path, f"defines {name}, as {home.relative_to(ROOT)} does"


def faults_in_python() -> Iterator[tuple[Path, str]]:
    package = ROOT / "python" / "sluice"
    imports = {}
    for path in package.glob("*.py"):
        text = path.read_text()
        modules = re.findall(r"^\s*from (?:sluice)?\.(\w+) import", text, re.MULTILINE)
        for names in re.findall(r"^\s*from (?:sluice|\.) import (.+)", text, re.MULTILINE):
            modules += re.findall(r"\w+", names)
        imports[path.stem] = modules
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        yield package, "has modules that import each other: " + ", ".join(error.args[1])


def faults_in_tests() -> Iterator[tuple[Path, str]]:
    for path in sorted((ROOT / "tests").rglob("*.py")):
        for module in re.findall(r"^\s*(?:from|import) (?:[\w.]*\.)?(test_\w+)", path.read_text(), re.MULTILINE):
            yield path, f"imports {module}; what tests share belongs in tests/support"


def main() -> int:
    checks = [
        faults_in_layers,
        faults_in_plugins,
        faults_in_public_api,
        faults_in_type_names,
        faults_in_python,
        faults_in_tests,
    ]
    faults = [fault for check in checks for fault in check()]
    for path, fault in faults:
        print(path.relative_to(ROOT), fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
