"""The manual's examples run, and give what it says they give."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.command import ROOT, SLUICE, sluice, write

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def in_the_warehouse(own_folder):
    shutil.copytree(ROOT / "examples/warehouse", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns(".sluice"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_sessions(page):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(session).failed == 0


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_shell_sessions(page):
    env = {**os.environ, "PATH": f"{Path(SLUICE).parent}:{os.environ['PATH']}"}
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert steps
    for command, shown in steps:
        done = subprocess.run(command, shell=True, env=env, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        assert re.sub(r"[\d.]+ s\b", "", shown) in re.sub(r"[\d.]+ s\b", "", done.stdout), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [
        link for link in re.findall(r"\]\((?!https:|#)([^)#]+)", page.read_text()) if not (page.parent / link).exists()
    ] == []


def test_every_setting_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    assert [key for key in sluice("rules", "--schema").json["properties"] if f"`{key}`" not in manual] == []


def test_the_cpp_example_builds_against_an_installed_copy(tmp_path):
    tools = ROOT / ".conda/bin"
    for arguments in (
        ["--install", ROOT / "build", "--prefix", "installed"],
        [
            "-S",
            ROOT / "examples/cpp",
            "-B",
            "out",
            "-G",
            "Ninja",
            f"-DCMAKE_PREFIX_PATH={tmp_path}/installed",
            f"-DCMAKE_MAKE_PROGRAM={tools}/ninja",
            f"-DCMAKE_CXX_COMPILER={tools}/x86_64-conda-linux-gnu-g++",
        ],
        ["--build", "out"],
    ):
        subprocess.run([tools / "cmake", *arguments], check=True)
    done = subprocess.run(
        ["out/gate", write("t.csv", "order_id,order_total\n1,5\n2,\n")], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "row 2: order_total has no value\n")
    assert (
        subprocess.run(
            ["installed/bin/sluice", "check", "t.csv", "--unique", "order_id", "--failed-rows", "rows.parquet"]
        ).returncode
        == 0
    )
