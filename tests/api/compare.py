#!/usr/bin/env python3
"""Holds the public headers to docs/compatibility.md, by comparing them with the last release's record in libskel/api/.

With --record, it writes the record of the present version instead.
"""

import re
import sys
from pathlib import Path
from typing import Iterator

from surface import Declaration, Surface, from_text, surface_of, to_text

ROOT = Path(__file__).resolve().parents[2]
RECORDS = ROOT / "libskel/api"


def fields_of(struct: str, surface: Surface) -> list[Declaration]:
    return [each for each in surface.values() if each.name.startswith(f"{struct}.")]


def is_reserved(field: Declaration) -> bool:
    return field.name.endswith(".reserved")


def source_break(old: Declaration, released: Surface, present: Surface) -> str | None:
    """Why a program that uses `old` might no longer compile, or mean something else."""
    new = present.get(old.name)
    if is_reserved(old):
        return None
    if not new:
        return "is gone"
    if old.kind == "header":
        lost = set(old.type.split()) - set(new.type.split())
        return f"no longer includes {', '.join(sorted(lost))}" if lost else None
    if new.kind != old.kind or old.type not in (new.type, ""):  # an enum may gain a name
        return f"was `{old.type}` and is `{new.type}`"
    if old.kind == "constant" and old.type and old.value == "0" != new.value:
        return "is no longer 0, which is what a zeroed struct means"
    if old.kind == "constant" and not old.type and old.value.isdigit() and int(new.value) < int(old.value):
        return f"has shrunk from {old.value} to {new.value}"
    if old.header in present and new.header not in [old.header, *present[old.header].type.split()]:
        return f"has moved to {new.header}, which {old.header} does not include"
    # C++ wants designated initialisers in order. A struct that cannot grow may also be filled by position.
    before, after = ([field.name for field in fields_of(old.name, each)] for each in (released, present))
    before = [name for name in before if name in after and not name.endswith(".reserved")]
    shared = [name for name in after if name in before]
    if before != shared or (f"{old.name}.reserved" not in present and after[: len(before)] != before):
        return "has its fields in another order"
    return None


def binary_break(old: Declaration, released: Surface, present: Surface) -> str | None:
    """Why a program that was built with `old` might no longer run."""
    new = present.get(old.name)
    if not new or is_reserved(old) or old.name.startswith("SKEL_VERSION"):
        return None
    is_growing_count = old.kind == "constant" and old.type and old.name.endswith("_COUNT")
    if new.value != old.value and not (is_growing_count and int(new.value) > int(old.value)):
        what = {"type": "size", "field": "offset", "constant": "value"}[old.kind]
        return f"had the {what} {old.value} and has {new.value}"
    # An old program has zeroed what was reserved, but not the padding.
    room = released.get(f"{old.name}.reserved")
    for field in fields_of(old.name, present) if old.value else []:
        if field.name not in released and not (
            room and all(int(at) >= int(start) for at, start in zip(field.value.split(), room.value.split()))
        ):
            return f"has the new field {field.name} where nothing was reserved"
    return None


def breaks(released: Surface, present: Surface, changelog: str, keeps_binaries: bool) -> Iterator[str]:
    for old in released.values():
        why = source_break(old, released, present)
        if keeps_binaries and (why := why or binary_break(old, released, present)):
            yield f"{old.name} {why}, which breaks built programs: undo it, or raise SKEL_BINARY_VERSION"
        elif why and f"`{old.name}`" not in changelog:
            yield f"{old.name} {why}: undo it, or give the upgrade step for `{old.name}` in CHANGELOG.md"


def design_faults(present: Surface) -> Iterator[str]:
    for each in present.values():
        if each.kind == "type" and each.name.endswith("_options") and f"{each.name}.reserved" not in present:
            yield f"{each.name} cannot grow: end it with `reserved`"
        if is_reserved(each) and fields_of(each.name.split(".")[0], present)[-1] != each:
            yield f"{each.name} is not the last field"
        if "..." in each.type or each.type.startswith("union"):
            yield f"{each.name} cannot be bound from every language"


def numbers_of(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def main() -> str | None:
    present = surface_of(ROOT / "libskel/include")
    version = present["SKEL_VERSION"].value.strip('"')
    if sys.argv[1:] == ["--record"]:
        (RECORDS / f"{version}.tsv").write_text(to_text(present))
        return None
    record = max(RECORDS.glob("*.tsv"), key=lambda path: numbers_of(path.stem))
    build = (ROOT / "CMakeLists.txt").read_text()
    since = re.findall(r"set\(SKEL_BINARY_VERSION ([\d.]+)\)", build)[0]
    keeps_binaries = numbers_of(record.stem) >= numbers_of(since)
    released = from_text(record.read_text())
    faults = [*breaks(released, present, (ROOT / "CHANGELOG.md").read_text(), keeps_binaries), *design_faults(present)]
    major, minor, patch = numbers_of(version)
    number = str(10000 * major + 100 * minor + patch)
    if present["SKEL_VERSION_NUMBER"].value != number or f"libskel VERSION {version} " not in build:
        faults.append("SKEL_VERSION, SKEL_VERSION_NUMBER and the version in CMakeLists.txt disagree")
    promise = "source and binaries" if keeps_binaries else "source"
    print(f"Compared the {len(released)} declarations of {record.stem} for {promise}.")
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
