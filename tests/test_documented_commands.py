"""Every command that the manual or a message gives must also work in Windows's command prompt.

A block fenced as `bash` is exempt, if its heading says that it is for Linux or Debian.
"""

import ast
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from stature.cli.app import make_app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")]

_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_START = r"(?:[A-Z_]+=\S+ +)*(?:stature|pip|py\w*|git|source|export(?= \w+=)|--[a-z-]+) "
_PROGRAMS = {"stature", "stature-window", "pip", "python", "py", "pyinstaller", "git", "cd", "set"}
_FAULTS = {
    "single quotes do not quote": r"(^|[ =])'",
    "# starts no comment": r"(^| )#",
    "a backslash continues no line": r"\\$",
    "$ and backticks expand nothing": r"[$`]",
    "; parts no commands": r";",
    "a lone & ends the command": r"(?<!&)&(?!&)",
    "^ is dropped": r"\^",
    "braces list nothing": r"\{[^}]*,",
}


def faults_in_cmd(line):
    bare = re.sub(r'"[^"]*"', '""', line)
    faults = [fault for fault, pattern in _FAULTS.items() if re.search(pattern, bare)]
    for command in bare.split("&&"):
        program = command.split()[0].removeprefix(".venv\\Scripts\\")
        if program.startswith("--"):
            continue
        if program not in _PROGRAMS:
            faults.append(f"there is no program {program}")
        if program != "stature" and "*" in command:
            faults.append("only Stature expands wildcards")
    return faults


def for_windows(line):
    return line.replace("python3 ", "py ").replace(".venv/bin/", ".venv\\Scripts\\")


def block_commands(text):
    for block in _BLOCK.finditer(text):
        if block[1] == "bash":
            heading = re.findall(r"^#+ .*", text[: block.start()], re.MULTILINE)[-1]
            assert re.search("Linux|Debian", heading)
        elif block[1] in ("sh", "bat", "console", "shell") or re.match(_START, block[2]):
            yield from filter(None, map(str.strip, block[2].splitlines()))


def commands_in(page):
    text = page.read_text(encoding="utf-8")
    spans = re.findall(r"`([^`]+)`", _BLOCK.sub("", text))
    inline = [" ".join(span.split()) for span in spans if re.match(_START, span)]
    return [*block_commands(text), *inline]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_work_in_cmd(page):
    commands = commands_in(page)
    # A line for Linux and macOS is fine where its twin for Windows is given too.
    lines = [for_windows(each) if for_windows(each) in commands else each for each in commands]
    assert {line: faults for line in lines if (faults := faults_in_cmd(line))} == {}


def test_the_manual_gives_only_options_that_exist():
    def options(command):
        own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        return own.union(*map(options, getattr(command, "commands", {}).values()))

    lines = [each for page in PAGES for each in commands_in(page) if each.startswith("stature ")]
    given = {word for line in lines for word in shlex.split(line) if word.startswith("--")}
    assert len(given) > 20
    assert given - options(get_command(make_app())) <= {"--help"}


def test_commands_in_messages_work_in_cmd():
    advice = re.compile(r"(?:: |`)((?:stature|pip) [a-z-][^`\n]*)")
    commands = [
        command
        for folder in ("app", "db")
        for source in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for command in advice.findall(node.value)
    ]
    assert any("kinect-next" in command for command in commands)
    assert {line: faults for line in commands if (faults := faults_in_cmd(line))} == {}


@pytest.mark.parametrize(
    "line",
    [
        "stature enroll walks --pattern '{person}_*'",
        "stature enroll walks  # everyone",
        "stature enroll \\",
        "stature --db postgresql://lab/stature?a=1&b=2",
        "STATURE_DB=lab.db stature people",
        "source .venv/bin/activate",
        ".venv/bin/stature demo",
        "pip install dist/*.whl",
    ],
)
def test_what_only_a_unix_shell_takes_is_noticed(line):
    assert faults_in_cmd(line)
