#!/usr/bin/env python3
"""Follows the manual as a reader would: in one shell, on a copy of the checkout, with an empty home folder.

Pages start in the checkout, and the README comes first. A block's opening fence says how it is checked:

    sh                   each line is run and must succeed, unless .ci/run runs it already
    LANGUAGE file=NAME   saved in the current folder, for the sh block that follows to use
    c part=NAME          included, as NAME.inc, by a C file here, which supplies its variables and tests its effect
    text output          what the sh block before it printed, where ... stands for anything
    json output          the same, for JSON; fractions may be rounded, and arrays may leave items out
    LANGUAGE web         run by the tests of bindings/web
    diagram              no code

Any other block fails, and so does a link that leads nowhere or a skel_ name that the code lacks.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, Iterator

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "CONTRIBUTING.md"]
FENCED = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)

# What only the reader has, what takes minutes, and what would change the machine.
STAND_INS = {
    "<url>": "$ENV{HOME}/libskel",
    "<commit>": "main",
    "character generated MODEL... --peer ozz.so --peer acl.so": "character --case blend2 --seconds 0.01",
    "build/bin/skel-bench-startup": "sh -c 'build/bin/skel-bench-startup | grep \"of a core\"'",
    "commands.py build/bin": "commands.py build/bin 0.001",
    "-max_total_time=900": "-runs=1",
    "sudo apt install": "apt-get install --simulate",
}

# Each viewer is closed once it plays.
START = """set -euo pipefail
place=tests/manual/check.py
trap 'status=$?; kill $quitter; ((status == 0)) || echo "$place: this failed" >&2' EXIT
while sleep 0.2; do xdotool search --name 'playing - skel$' windowfocus key q || true; done &>/dev/null &
quitter=$!
mkdir ~/parts
git init --quiet --initial-branch main && git add . && git -c user.name=ci -c user.email=ci commit --quiet -m libskel
"""

END = """cd ~/hero
for place in ~/libskel/tests/manual/*.c; do
    cc -std=c11 -Wall -Werror -I ~/parts -I ~/libskel/tests "$place" ~/libskel/tests/support/check.c \\
        $(pkg-config --cflags --libs skel-import skel-gl cmocka) -o parts
    ./parts
done
"""


@dataclass
class Block:
    page: Path
    line: int
    fence: str
    text: str

    def place(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    return [Block(page, text.count("\n", 0, m.start()) + 1, m[1], m[2]) for m in FENCED.finditer(text)]


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def prose_faults(page: Path, names: set[str]) -> Iterator[str]:
    prose = FENCED.sub("", page.read_text())
    if re.search(r"\n\n(    |\t)|```|~~~|<pre", prose):
        yield "a block is indented, or not fenced with ``` at the start of a line"
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"the link to {path}#{anchor} leads nowhere"
    for name in set(re.findall(r"\b(?:skel|SKEL)_\w+", prose)) - names:
        yield f"the code has no {name}"


def with_stand_ins(text: str) -> str:
    for theirs, ours in STAND_INS.items():
        text = text.replace(theirs, ours)
    return text


def is_run_by_ci(command: str) -> bool:
    steps = [line for line in (ROOT / ".ci/run").read_text().splitlines() if not line.startswith("#")]
    return command == ".ci/run" or any(f" {command} " in f" {step} " for step in steps)


def shell_of(block: Block, following: Block | None, output: Path) -> str:
    """The commands that check a block. Raises ValueError if there are none."""
    text = with_stand_ins(block.text)
    if block.fence == "sh":
        commands = [line.split(" #")[0].strip() for line in text.replace("\\\n", "").splitlines()]
        # `set -e` lets the failure of `a` in `a && b` pass.
        lines = [f"{command}\n(($? == 0))\n" for command in commands if command and not is_run_by_ci(command)]
        return f"{{ :\n{''.join(lines)}}} >{shlex.quote(str(output))}\n"
    if match := re.fullmatch(r"\w+ file=(\S+)", block.fence):
        user = following.text if following and following.fence == "sh" else ""
        if match[1].replace("CMakeLists.txt", "cmake --build") in user:
            return f"printf %s {shlex.quote(text)} >{match[1]}\n"
    if match := re.fullmatch(r"c part=(\w+)", block.fence):
        if any(f'#include "{match[1]}.inc"' in path.read_text() for path in ROOT.glob("tests/manual/*.c")):
            return f"(set -C; printf %s {shlex.quote(text)} >~/parts/{match[1]}.inc)\n"
    if block.fence in ("sh web", "html web", "js web") and block.page.name == "web.md":
        return ""
    if block.fence in ("text output", "json output", "diagram"):
        return ""
    raise ValueError(f"{block.place()}: nothing checks this block; see tests/manual/check.py")


def fits(shown: Any, real: Any) -> bool:
    if isinstance(shown, dict) and isinstance(real, dict):
        return shown.keys() == real.keys() and all(fits(shown[key], real[key]) for key in shown)
    if isinstance(shown, list) and isinstance(real, list):
        return all(any(fits(item, other) for other in real) for item in shown)
    if isinstance(shown, str) and isinstance(real, str):
        return bool(re.fullmatch(re.escape(shown).replace(re.escape("..."), ".*"), real))
    if isinstance(shown, (int, float)) and isinstance(real, float):
        return abs(shown - real) <= 0.05
    return bool(shown == real)


def copy_checkout(copy: Path) -> None:
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)


def run_session(script: str, home: Path) -> subprocess.CompletedProcess[bytes]:
    # Nothing here is timed, and a build that is not optimised is several times faster.
    settings = dict(HOME=str(home), CMAKE_GENERATOR="Ninja", CMAKE_BUILD_TYPE="None", SDL_VIDEODRIVER="x11")
    settings |= dict(DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:")
    ours = {name: value for name, value in os.environ.items() if not name.startswith("SKEL_")} | settings
    command = ["timeout", "900", "xvfb-run", "-a", "bash", "-c", script]
    # The fuzzers' sanitizers cannot start under the widest address randomisation of newer kernels.
    if subprocess.run(["setarch", "-R", "true"], capture_output=True).returncode == 0:
        command = ["setarch", "-R", *command]
    return subprocess.run(command, cwd=home / "libskel", env=ours, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def session_faults(blocks: list[Block], home: Path) -> Iterator[str]:
    script = START
    for i, (block, following) in enumerate(zip_longest(blocks, blocks[1:])):
        if i == 0 or block.page != blocks[i - 1].page:
            script += "cd ~/libskel\n"
        script += f"place={block.place()}\n" + shell_of(block, following, home / f"{i}.out")
    session = run_session(script + END, home)
    if session.returncode:
        outputs = sorted(home.glob("*.out"), key=lambda path: int(path.stem))
        yield b"".join([*map(Path.read_bytes, outputs[-1:]), session.stdout[-3000:]]).decode(errors="replace")
        return
    for i, block in enumerate(blocks):
        if block.fence.endswith(" output"):
            real = (home / f"{i - 1}.out").read_text()
            if not fits(*(json.loads(text) if block.fence == "json output" else text for text in (block.text, real))):
                yield f"{block.place()}: the block before it printed {real[:2000]}"


def faults(home: Path) -> Iterator[str]:
    copy_checkout(home / "libskel")
    code = [path for path in (home / "libskel").rglob("*") if path.is_file() and path.suffix != ".md"]
    names = {name for path in code for name in re.findall(r"(?:skel|SKEL)_\w+", path.read_text(errors="ignore"))}
    yield from (f"{page.relative_to(ROOT)}: {fault}" for page in PAGES for fault in prose_faults(page, names))
    blocks = [block for page in PAGES for block in blocks_of(page)]
    yield from (f"no block has {text}" for text in STAND_INS if not any(text in block.text for block in blocks))
    try:
        yield from session_faults(blocks, home)
    except ValueError as error:
        yield str(error)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit("\n".join(faults(Path(folder))) or None)
