#!/usr/bin/env python3
"""Prints a public header with its plain comments marked up for Doxygen.

The first comment is about the header, and one like `---- Title ----` begins a section. Any other comment on lines of
its own covers the declarations after it, up to a blank line or the next such comment. One that ends a line covers that
line instead. A declaration that none covers stays bare, so that Doxygen reports it.
"""

import re
import sys
from pathlib import Path
from typing import Iterator

COMMENT = r"/\*(?:(?!\*/).)*\*/"
PIECE = re.compile(
    rf"""(?P<blank>\ *\n)
      | \ *(?P<comment>{COMMENT})\n
      | (?P<code>(?:\#|\ *SKEL_(?!API))(?:(?!/\*)[^\n])* | [^;{{/\#]*[;{{](?:[^\n/]*;)?)
        \ *(?P<trailing>{COMMENT})?\n""",
    re.VERBOSE | re.DOTALL,
)
PROSE = re.compile(r"(?P<code>`[^`]*`)|(?P<name>\b(?:skel|SKEL)_\w*[^\W_]\b(?!\.\w))|(?P<markup>[<>@#%&\\])")

# skel/base.h says what these mean wherever they stand.
CONVENTIONS = {
    "allocator": "Where memory comes from; zeroed: realloc and free.",
    "user": "Passed to the callbacks.",
    "reserved": "Room for the fields of later releases. It must be zero.",
}


def escaped(match: re.Match[str]) -> str:
    """Doxygen links a name that follows a '#', and fails if there is no such thing."""
    return match["code"] or ("#" + match["name"] if match["name"] else "\\" + match["markup"])


def text_of(comment: str | None) -> str:
    """A comment's words, with names made links and Doxygen's markup escaped, except in code."""
    lines = [re.sub(r"^ *\*( |$)", "", line) for line in (comment or "")[2:-2].strip().splitlines()]
    if lines[:1] and lines[0].startswith("NOLINT"):
        return ""
    return "\n".join(line if line.startswith("    ") else PROSE.sub(escaped, line) for line in lines)


def fields_of(code: str) -> list[str]:
    """`float x, *y;` is `float x;` and `float *y;`, since Doxygen gives a comment to only one."""
    match = re.fullmatch(r"\s*([\w ]+?) (\**\w+(?:\[\w+\])*(?:,\s+\**\w+(?:\[\w+\])*)+);", code)
    return [f"{match[1]} {each.strip()};" for each in match[2].split(",")] if match else [code]


def by_convention(field: str, before: str) -> str:
    name = re.sub(r"\[.*|;", "", field).split()[-1].lstrip("*")
    array = re.search(r"\*(\w+);", before)
    if array and re.fullmatch(r"\s*int \w*count;", field):
        return f"The length of `{array[1]}`."
    return CONVENTIONS.get(name, "")


def with_listed_values(code: str, has_comment: bool) -> str:
    """An enum's comment covers its values, but Doxygen lists and links only those with one of their own."""
    if code.startswith("typedef enum"):
        return code.replace(" SKEL_", " /** &nbsp; */ SKEL_")
    return "/** &nbsp; */" + code if code.startswith("    SKEL_") and not has_comment else code


def marked_up(header: str) -> Iterator[str]:
    covering, before, end = "", "", 0
    is_first = in_section = in_struct = False
    for piece in PIECE.finditer(header):
        if piece.start() != end:
            raise ValueError(f"line {header.count(chr(10), 0, end) + 1} is not understood")
        end, code, out = piece.end(), piece["code"], ""
        if piece["blank"]:
            covering = ""
        elif piece.start() == 0:
            out = f"/** @file\n{text_of(piece['comment'])} */"
        elif section := re.fullmatch(r"---- (.*) ----(.*)", text_of(piece["comment"]), re.DOTALL):
            out = f"{'/** @} */' * in_section}\n/** @name {section[1]}\n{section[2]} */\n/** @{{ */"
            in_section = True
        elif piece["comment"]:
            covering, is_first = text_of(piece["comment"]), True
        elif code == "SKEL_END_C":
            out = "/** @} */" * in_section
        elif re.match(r"#(?!define SKEL_\w+(?<!_H)\b)|}|SKEL_BEGIN_C", code):
            out, in_struct = code, False
        else:
            opens = code.endswith("{") and not code.startswith("#")
            for each in fields_of(code) if in_struct else [code]:
                own = text_of(piece["trailing"]) or (by_convention(each, before) if in_struct else "")
                words = "\n\n".join(filter(None, [own, covering if is_first or not own else ""]))
                out += f"/** {words} */\n" * bool(words) + with_listed_values(each, bool(words)) + "\n"
                before, is_first = each, False
            if opens:
                covering, in_struct = "", code.startswith("typedef struct")
        yield out + "\n"


if __name__ == "__main__":
    sys.stdout.write("".join(marked_up(Path(sys.argv[1]).read_text(encoding="utf-8"))))
