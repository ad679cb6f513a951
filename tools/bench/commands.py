#!/usr/bin/env python3
"""Times each subcommand of skel on a tiny model, the bundled character and a huge one, and on folders of files.

Usage: commands.py BIN_FOLDER [SCALE]. SCALE, 1 by default, multiplies the size of the largest inputs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHARACTER = Path(__file__).resolve().parents[2] / "fixtures/character"
RUNS = 3

# Each is run on the files of the input, and @ stands for its name. Later rows read what earlier ones write.
MODEL_ROWS = {
    "info": "info FILES",
    "pose": "pose FILES --json",
    "check": "check FILES",
    "bake --compact": "bake FILES --compact -o compact.skel",
    "bake": "bake FILES -o @.skel",
    "convert": "convert FILES -o @.glb",
    "info of a .glb": "info @.glb",
    "info of a .skel": "info @.skel",
    "render": "render FILES -o picture.png",
}
FOLDER_ROWS = {
    "check a folder": "check @",
    "bake a folder": "bake @ -o out",
    "convert a folder": "convert @ -o out",
    "bake with clip files": "bake FILES -o clips.skel",
}


def measure(command: list[str]) -> tuple[float, int]:
    """Returns its milliseconds, and its peak memory in megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(command)}")
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss // 1024


def print_table(skel: Path, rows: dict[str, str], inputs: dict[str, list[str]]) -> None:
    print(" " * 20 + "".join(f"{name:>22}" for name in inputs))
    for label, template in rows.items():
        print(f"{label:20}", end="")
        for name, files in inputs.items():
            command = [str(skel)]
            for word in template.split():
                command += files if word == "FILES" else [word.replace("@", name)]
            milliseconds, megabytes = min(measure(command) for _ in range(RUNS))
            print(f"{milliseconds:11.0f} ms {megabytes:4} MB", end="", flush=True)
        print()


def generate(bench: Path, name: str, joints: int, keys: int, vertices: int) -> list[str]:
    subprocess.run([bench, f"generated:joints={joints},keys={keys},vertices={vertices}", "--write", name], check=True)
    return [name]


def folder_of_walks(count: int) -> tuple[str, list[str]]:
    folder = Path(f"{count}-files")
    folder.mkdir(exist_ok=True)
    walks = [shutil.copy(CHARACTER / "walk.dae", folder / f"{i}.dae") for i in range(count)]
    return str(folder), [str(path) for path in [CHARACTER / "character.dae", *walks]]


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    programs, scale = Path(sys.argv[1]).resolve(), float(sys.argv[2]) if len(sys.argv) > 2 else 1
    joints, vertices, files = (max(1, round(scale * count)) for count in (640, 900_000, 400))
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        models = {
            "tiny": generate(programs / "skel-bench", "tiny.dae", 2, 2, 32),
            "character": [str(CHARACTER / f"{name}.dae") for name in ("character", "idle", "walk", "run", "wave")],
            "huge": generate(programs / "skel-bench", "huge.dae", joints, 900, vertices),
        }
        print_table(programs / "skel", MODEL_ROWS, models)
        print_table(programs / "skel", FOLDER_ROWS, dict(folder_of_walks(max(1, files // n)) for n in (400, 10, 1)))


if __name__ == "__main__":
    main()
