"""The docs' commands and examples are run, from an installed wheel and another folder."""

import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.main import get_command

from tests.support.browser import go_to
from tests.support.needs import ROOT
from tests.support.processes import spawn
from workbench.cli import app
from workbench.formats.rubric_file import read_rubric

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists() and (not anchor or anchor in anchors(path)), target


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_every_command_takes_the_options_shown(page):
    commands = get_command(app).commands
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("workbench "):
            name, *arguments = shlex.split(
                re.sub(r"^workbench (--db \S+ )?", "", line), comments=True
            )
            commands[name].make_context(name, arguments)


def test_the_example_rubric_is_one():
    [example] = blocks(ROOT / "docs/labelling.md", "toml")
    assert len(read_rubric(example.encode(), "example")) == len(tomllib.loads(example)["criteria"])


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The scripts folder of a new environment that holds the wheel, and borrows our libraries."""
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(folder / "venv")
    python = folder / "venv/bin/python"
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    # A folder named in a .pth file has its own .pth files ignored, so the clone stays out of reach.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "venv"}))
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    return python.parent


def test_the_walkthrough_and_the_python_examples_run(installed, tmp_path):
    shutil.copytree(ROOT / "data/support-bot", tmp_path / "data/support-bot")
    env = {**os.environ, "PATH": f"{installed}{os.pathsep}{os.environ['PATH']}"}
    env = {name: value for name, value in env.items() if name not in ("WORKBENCH_DB", "PYTHONPATH")}

    def run(*command):
        ran = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    assert str(installed.parent) in run(
        "python", "-c", "import workbench; print(workbench.__file__)"
    )
    printed = run("bash", "-ec", "".join(blocks(ROOT / "docs/walkthrough.md", "sh")))
    assert "Pass: no item changed." in printed
    assert (tmp_path / "decisions.csv").read_text("utf-8-sig").startswith('"id","decision",')
    (tmp_path / "test_examples.py").write_text(
        "\n".join(blocks(ROOT / "docs/python-api.md", "python"))
    )
    assert "1 passed" in run("python", "-m", "pytest", "-q", "test_examples.py")


def test_the_installed_demo_opens(installed, start_server, visit):
    launch = partial(spawn, program=[installed / "workbench"])
    server = start_server(launch=launch, command=("demo", "--no-browser"))
    page = visit(server.lead_link, "Agreement")
    expect(page.locator(".wb-headline").first).to_contain_text("caught")
    go_to(page, "Read")
    expect(page.locator(".question")).to_be_visible()
