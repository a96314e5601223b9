"""gridmill render: the pictures show what the answers say."""
import json
import os
import shutil
import struct
import subprocess
import unittest
import zlib

from harness import CASES, GRIDMILL, CommandTest

MARGIN, CELL = 16, 96
LEFT, SEALED, FIRST, LAST = (88, 94, 106), (255, 64, 129), (44, 52, 140), (250, 232, 80)


def predict(kind, left, up, corner):
    """What a PNG filter expects a byte to be."""
    nearest = min((left, up, corner), key=lambda byte: abs(left + up - corner - byte))
    return (0, left, up, (left + up) // 2, nearest)[kind]


def decode(path):
    """The rows of an 8-bit RGB PNG file, as lists of colours."""
    data, packed, at = path.read_bytes(), b"", 8
    width, height = struct.unpack(">II", data[16:24])
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, above, rows = iter(zlib.decompress(packed)), [0] * (3 * width + 3), []
    for _ in range(height):
        kind, line = next(raw), [0, 0, 0]
        for i in range(3 * width):
            line.append((next(raw) + predict(kind, line[i], above[i + 3], above[i])) % 256)
        rows.append(list(zip(line[3::3], line[4::3], line[5::3])))
        above = line
    return rows


def plain_png(side, colour):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0),
              b"IDAT" + zlib.compress((b"\0" + bytes(colour) * side) * side), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


class RenderTest(CommandTest):
    def render(self, *args, **options):
        return self.gridmill("render", "--out", "a.png", *args, **options).stderr

    def cell_colours(self, *args, **options):
        """A function from a place, counted in cells, to its colour."""
        self.assertEqual(self.render(*args, **options), "")
        rows = decode(self.folder / "a.png")
        return lambda y, x: rows[MARGIN + int(y * CELL)][MARGIN + int(x * CELL)]

    def test_each_cycle_has_its_own_colour(self):
        lanes = [(-0.17, 0), (0.17, 0), (0, -0.17), (0, 0.17)]
        for grid in (["SL", "LR"], ["R", "R"], ["SS"], ["LLSR", "LLSS", "RSRL"]):
            instance = json.dumps({"grid": grid})
            cycles = len(json.loads(self.gridmill("solve", stdin=instance).stdout))
            at = self.cell_colours(stdin=instance)
            # Every beam crosses the left or top side of one cell, beside its middle.
            seen = {at(y + (0.5 + dy if dy else 0), x + (0.5 + dx if dx else 0))
                    for y in range(len(grid)) for x in range(len(grid[0])) for dy, dx in lanes}
            self.assertEqual(len(seen), cycles, grid)

    def test_containers_show_when_they_left(self):
        at = self.cell_colours(stdin='["ZZZA", "ZBZZ", "ZZZC"], ["A", "BB", "C"]')
        self.assertEqual([at(0.2, 0.2), at(0.2, 3.2), at(2.2, 3.2)], [LEFT, FIRST, LAST])
        self.assertEqual([at(1.02, 1.5), at(0.02, 3.5)], [SEALED, FIRST])
        self.assertNotIn(at(1.2, 1.2), (LEFT, SEALED, FIRST, LAST))

    def test_a_large_warehouse_is_scaled(self):
        note = self.render("--generate", "forklift-peel", "--size", "300x600", "--pixels", 100)
        self.assertIn("scaled down to 50x100", note)
        rows = decode(self.folder / "a.png")
        self.assertEqual(rows[MARGIN + 25][MARGIN + 50], LEFT)
        self.assertNotEqual(rows[MARGIN + 49][MARGIN + 99], rows[MARGIN + 50][MARGIN + 100])

    def test_a_large_light_grid_is_cropped(self):
        for size, note in (("500x500", "left 8x8 cells;"), ("1x5000", "left 1x8 cells;"),
                           ("100000000x2", "left 8x2 cells, coloured as if it wrapped at 4096x2")):
            self.assertIn(note, self.render("--generate", "light", "--size", size, "--pixels", 64))

    def test_a_file_and_the_generator_give_one_picture(self):
        for workload in map(str.split, ("light --size 5x7", "light --size 2100x2100 --mix 0:1:2",
                                        "forklift", "forklift --size 1x1 --requests 0")):
            self.render("--generate", *workload, "--first", 1, "--pixels", 200)
            generated = (self.folder / "a.png").read_bytes()
            text = self.gridmill("gen", *workload, "--count", 3).stdout
            self.render("--index", 1, "--pixels", 200, stdin=text)
            self.assertEqual((self.folder / "a.png").read_bytes(), generated, workload)

    def test_the_input_is_never_overwritten(self):
        source = self.folder / "in.txt"
        source.write_text('["SL"]')
        (self.folder / "soft.png").symlink_to(source)
        os.link(source, self.folder / "hard.png")
        for out in "./in.txt", "soft.png", "hard.png":
            self.assertIn("reads that file", self.render("in.txt", "--out", out, status=2))
        for redirected in "--out in.txt < in.txt", "in.txt --out /dev/stdout >> in.txt":
            done = subprocess.run(["sh", "-c", f'"$0" render {redirected}', GRIDMILL],
                                  cwd=self.folder, capture_output=True)
            self.assertEqual(done.returncode, 2)
        self.assertEqual(source.read_text(), '["SL"]')

    def test_only_our_own_picture_is_replaced(self):
        picture = self.folder / "a.png"
        for first in ["light", "--size", "3x3"], ["forklift", "--pixels", 64]:
            self.render("--generate", *first)
            before = picture.read_bytes()
            self.render(stdin='["SL"]')
            self.assertNotEqual(picture.read_bytes(), before)
        before = picture.read_bytes()
        self.render(stdin="light 1 2\nSX\n", status=2)
        self.assertEqual(picture.read_bytes(), before)
        for content in b"# notes", plain_png(64, (255, 255, 255)), before[:100]:
            picture.write_bytes(content)
            self.assertIn("not a picture that gridmill drew", self.render(stdin='["S"]', status=2))
            self.assertEqual(picture.read_bytes(), content)

    def test_a_picture_of_an_earlier_release_is_replaced(self):
        shutil.copy(CASES / "pages-1.1.0" / "a.png", self.folder)
        self.render(stdin='["SL"]')
        self.assertEqual(len(decode(self.folder / "a.png")), 2 * MARGIN + CELL + 20)

    def test_faults_are_named_and_leave_no_picture(self):
        self.assertIn("holds 0", self.render(status=2))
        self.assertIn("holds 1", self.render("--index", 1, stdin='["SL"]', status=2))
        self.assertIn(":2:2:", self.render(stdin="light 1 2\nSX\n", status=2))
        self.assertIn("absent.txt", self.render("absent.txt", status=2))
        self.assertIn("not both", self.render("x", "--generate", "light", status=2))
        self.assertIn("--first", self.render("--generate", "light", "--count", 2, status=2))
        self.assertIn("no/a.png", self.render("--generate", "light", "--out", "no/a.png", status=3))
        self.assertIn("--out", self.gridmill("render", "--generate", "light", status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
