"""What a folder of public headers declares, as Clang reads it, and the text in which a release's is kept."""

import json
import re
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, Iterator

# Pointers of 64 and 32 bits. The headers need no C library, so neither needs a toolchain.
TARGETS = ("x86_64-linux-gnu", "wasm32")


@dataclass(frozen=True)
class Declaration:
    kind: str  # header, function, type, field or constant
    name: str  # a field's is STRUCT.FIELD
    header: str
    type: str = ""  # of a header: all that it includes, however indirectly
    value: str = ""  # a constant's value, or on each target a struct's size or a field's offset


Surface = dict[str, Declaration]


def run_clang(include: Path, target: str, *options: str) -> str:
    source = "".join(f"#include <skel/{header.name}>\n" for header in sorted(include.glob("skel/*.h")))
    command = ["clang", "-target", target, "-ffreestanding", "-std=c11", f"-I{include}", *options, "-xc", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def layouts_on(include: Path, target: str) -> dict[str, list[int]]:
    """Each struct's size and then its fields' offsets, in bytes."""
    dumps = ["-Xclang", "-fdump-record-layouts-complete", "-Xclang", "-fdump-record-layouts-simple"]
    dump = run_clang(include, target, "-fsyntax-only", *dumps)
    found = re.findall(r"Type: struct (skel_\w+)\n.*?Size:(\d+).*?FieldOffsets: \[(.*?)\]", dump, re.DOTALL)
    return {name: [int(bits) // 8 for bits in [size, *offsets.split(",")]] for name, size, offsets in found}


def included_by(header: Path) -> set[str]:
    direct = re.findall(r"^#include <skel/(.*)>", header.read_text(), re.MULTILINE)
    return set(direct).union(*(included_by(header.with_name(name)) for name in direct))


def macros_of(include: Path) -> Iterator[Declaration]:
    for header in sorted(include.glob("skel/*.h")):
        yield Declaration("header", header.name, header.name, " ".join(sorted(included_by(header))))
        for name, value in re.findall(r"^#define (SKEL_\w+) ([-(\d\"].*?)(?: */\*.*)?$", header.read_text(), re.M):
            yield Declaration("constant", name, header.name, value=value)


def explicit_value(node: dict[str, Any]) -> int | None:
    """That of an enumerator with an `=`."""
    if node["kind"] == "ConstantExpr":
        return int(node["value"])
    return explicit_value(node["inner"][0]) if "inner" in node else None


def declarations_of(include: Path) -> Iterator[Declaration]:
    layouts = [layouts_on(include, target) for target in TARGETS]
    header = ""
    for node in json.loads(run_clang(include, TARGETS[0], "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        # Clang names a file only where it is another than the last that it named, and SKEL_API leads to base.h.
        places = re.findall(r'(?<!"includedFrom": {)"file": "(.*?)"', json.dumps(node))
        header = Path(node["loc"].get("file", header)).name
        name, inner = node.get("name", ""), node.get("inner", [])
        if node["kind"] == "FunctionDecl":
            yield Declaration("function", name, header, node["type"]["qualType"])
        elif node["kind"] == "TypedefDecl" and name.startswith("skel_"):
            sizes = " ".join(str(layout[name][0]) for layout in layouts if name in layout)
            yield Declaration("type", name, header, node["type"]["qualType"], sizes)
        elif node["kind"] == "RecordDecl" and name.startswith("skel_"):
            for i, field in enumerate(inner, 1):
                offsets = " ".join(str(layout[name][i]) for layout in layouts)
                yield Declaration("field", f"{name}.{field['name']}", header, field["type"]["qualType"], offsets)
        elif node["kind"] == "EnumDecl":
            value = -1
            for constant in inner:
                value = given if (given := explicit_value(constant)) is not None else value + 1
                yield Declaration("constant", constant["name"], header, name, str(value))
        header = places[-1] if places else header


def surface_of(include: Path) -> Surface:
    return {each.name: each for each in [*macros_of(include), *declarations_of(include)]}


def to_text(surface: Surface) -> str:
    return "".join("\t".join(astuple(each)).rstrip() + "\n" for each in surface.values())


def from_text(text: str) -> Surface:
    return {each.name: each for each in (Declaration(*line.split("\t")) for line in text.splitlines())}
