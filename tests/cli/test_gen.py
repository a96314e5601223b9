"""gridmill gen. Its output is permanent: if a pin here fails, mend the code and not the pin."""
import hashlib
import json
import os
import subprocess
import unittest

from harness import CASES, GRIDMILL, CommandTest


class GenTest(CommandTest):
    def gen(self, words, **options):
        return self.gridmill("gen", *words.split(), **options).stdout

    def test_both_formats_are_pinned(self):
        self.assertEqual(self.gen("light --size 2x5"), "light 2 5\nSRSLR\nRRSSL\n")
        self.assertEqual(self.gen("forklift --size 2x3 --requests 3"),
                         "forklift 2 3 3\nOCJ\nSAD\nB JJ S\n")
        self.assertEqual(self.gen("light --size 2x5 --format json"),
                         '{"grid": ["SRSLR", "RRSSL"]}\n')
        self.assertEqual(self.gen("forklift --size 1x3 --requests 0 --format json"),
                         '{"storage": ["OCJ"], "requests": []}\n')

    def test_instances_and_digests_are_pinned(self):
        for line in (CASES / "generated.pins").read_text().splitlines()[1:]:
            text_hash, digest, words = line.split(maxsplit=2)
            with self.subTest(words):
                text = self.gen(words).encode()
                self.assertEqual(hashlib.sha256(text).hexdigest()[:16], text_hash)
                solved = self.gridmill("solve", "--generate", *words.split(), "--output", "digest")
                self.assertEqual(solved.stdout, digest + "\n")

    def test_parts_of_a_batch_concatenate(self):
        for name in ("light-small", "forklift --family rooms"):
            parts = self.gen(f"{name} --count 2") + self.gen(f"{name} --first 2 --count 3")
            self.assertEqual(parts, self.gen(f"{name} --count 5"))
            self.assertNotEqual(self.gen(f"{name} --first 1"), self.gen(f"{name} --seed 2"))

    def test_json_holds_what_the_text_does(self):
        words = "forklift --size 700x300 --family spiral"  # several bands
        instance = json.loads(self.gen(words + " --format json"))
        self.assertEqual(self.gen(words).split()[4:], instance["storage"] + instance["requests"])

    def test_a_grid_larger_than_memory_streams(self):
        for form, size in (("text", 20000 * 20001 + 18), ("json", 20000 * 20004 + 11)):
            words = [GRIDMILL, "gen", "light", "--size", "20000x20000", "--format", form]
            with subprocess.Popen(words, stdout=subprocess.PIPE) as child:
                written = sum(map(len, iter(lambda: child.stdout.read(1 << 20), b"")))
                _, status, usage = os.wait4(child.pid, 0)
            self.assertEqual((status, written), (0, size))
            self.assertLess(usage.ru_maxrss * 1024, size / 2)

    def test_faults_are_named(self):
        done = self.gridmill("gen", "forklift", "--letters", 3, "--cranes", 4, status=2)
        self.assertIn("only 3 letters", done.stderr)
        self.assertEqual(done.stdout, "")
        for name in ("light-small", "light-large"):
            with open("/dev/full", "wb") as full:
                self.assertIn("No space", self.gridmill("gen", name, stdout=full, status=3).stderr)


if __name__ == "__main__":
    unittest.main()
