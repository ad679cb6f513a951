"""Changes a small API in each way, and expects compare.py to say which promise that breaks."""

import tempfile
import unittest
from pathlib import Path

from compare import breaks, design_faults
from surface import Surface, from_text, surface_of, to_text

HEADERS = {
    "base.h": """#pragma once
#define SKEL_MOST 8
typedef enum skel_side { SKEL_SIDE_LEFT, SKEL_SIDE_RIGHT = 4, SKEL_SIDE_COUNT } skel_side;
typedef struct skel_point { float x; float y; } skel_point;
""",
    "walk.h": """#include <skel/base.h>
typedef struct skel_walk_options { float speed; float turn; char gait; void *reserved[2]; } skel_walk_options;
int skel_walk(const skel_walk_options *options);
""",
}


def changed(before: str = "", after: str = "") -> Surface:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "skel").mkdir()
        assert any(before in text for text in HEADERS.values())
        for name, text in HEADERS.items():
            (Path(folder) / "skel" / name).write_text(text.replace(before, after))
        return surface_of(Path(folder))


class Comparing(unittest.TestCase):
    released = from_text(to_text(changed()))

    def expect(self, before: str, after: str, of_source: list[str], of_binaries: list[str]) -> None:
        present = changed(before, after)
        for keeps_binaries, expected in ((False, of_source), (True, of_binaries)):
            named = [fault.split()[0] for fault in breaks(self.released, present, "", keeps_binaries)]
            self.assertCountEqual(named, expected, after)

    def test_additions_break_nothing(self) -> None:
        self.expect("int skel_walk", "void skel_run(void); int skel_walk", [], [])
        self.expect("SKEL_SIDE_COUNT", "SKEL_SIDE_BOTH, SKEL_SIDE_COUNT", [], [])
        self.expect("void *reserved[2]", "const char *style; void *reserved[1]", [], [])

    def test_a_new_layout_or_value_breaks_only_binaries(self) -> None:
        options = ["skel_walk_options"]
        self.expect("void *reserved[2]", "char limps; void *reserved[2]", [], options)
        self.expect("void *reserved[2]", "double pace; void *reserved[1]", [], options)  # with 32 bits alone
        self.expect("float y;", "float y; float z;", [], ["skel_point"])
        self.expect("SKEL_MOST 8", "SKEL_MOST 9", [], ["SKEL_MOST"])
        self.expect("RIGHT = 4", "RIGHT", [], ["SKEL_SIDE_RIGHT", "SKEL_SIDE_COUNT"])

    def test_a_lost_or_retyped_name_breaks_both(self) -> None:
        self.expect("skel_walk(", "skel_stroll(", ["skel_walk"], ["skel_walk"])
        self.expect("int skel_walk", "float skel_walk", ["skel_walk"], ["skel_walk"])
        self.expect("float y", "int y", ["skel_point.y"], ["skel_point.y"])
        self.expect("#include <skel/base.h>", "", ["walk.h"], ["walk.h"])
        self.expect(
            "float x; float y;", "float y; float x;", ["skel_point"], ["skel_point", "skel_point.x", "skel_point.y"]
        )

    def test_another_default_or_a_lower_limit_breaks_both(self) -> None:
        self.expect("{ SKEL_SIDE_LEFT", "{ SKEL_SIDE_UP, SKEL_SIDE_LEFT", ["SKEL_SIDE_LEFT"], ["SKEL_SIDE_LEFT"])
        self.expect("SKEL_MOST 8", "SKEL_MOST 7", ["SKEL_MOST"], ["SKEL_MOST"])

    def test_an_upgrade_step_excuses_only_source(self) -> None:
        present, changelog = changed("skel_walk(", "skel_stroll("), "`skel_walk` is now `skel_stroll`."
        self.assertFalse(list(breaks(self.released, present, changelog, False)))
        self.assertTrue(list(breaks(self.released, present, changelog, True)))

    def test_options_must_have_room(self) -> None:
        self.assertFalse(list(design_faults(self.released)))
        self.assertIn("cannot grow", next(design_faults(changed("void *reserved[2];", ""))))


if __name__ == "__main__":
    unittest.main()
