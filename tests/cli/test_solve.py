"""solve: its outputs, its checks, and how it ends."""
import ctypes
import ctypes.util
import json
import os
import signal
import socket
import struct
import subprocess

from harness import CASES, GRIDMILL, CommandTest

LIGHT = "light 2 1\nR\nR\n"
FORKLIFT = "forklift 4 5 3\nAZWQY\nCAABX\nBBDDA\nACACA\nA BB A\n"
BAD = "light 1 2\nSX\n"


def xxh3(*words):
    function = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits
    function.restype = ctypes.c_uint64
    return function(struct.pack(f"<{len(words)}Q", *words), ctypes.c_size_t(8 * len(words)))


class Outputs(CommandTest):
    def test_known_answers_on_any_thread_count(self):
        files = [CASES / "light.txt", CASES / "forklift.txt"]
        answers = "".join(file.with_suffix(".answers").read_text() for file in files)
        for threads in 1, 3:
            self.assertEqual(self.gridmill("solve", *files, "--threads", threads).stdout, answers)

    def test_official_examples_among_files_and_standard_input(self):
        done = self.gridmill("solve", CASES / "official.jsonl", "-", stdin=FORKLIFT)
        self.assertEqual(done.stdout, "[16]\n[1,1,1,1]\n[4,4]\n11\n4\n11\n")

    def test_json_and_digests_are_the_contract(self):
        light, forklift = xxh3(1, 4, 2), xxh3(2, 11)
        self.assertEqual(
            self.gridmill("solve", "--output", "json", stdin=LIGHT + FORKLIFT).stdout,
            '{"index":0,"problem":"light","rows":2,"cols":1,"cycles":2,"histogram":[[4,2]],'
            f'"digest":"{light:016x}"}}\n'
            '{"index":1,"problem":"forklift","rows":4,"cols":5,"remaining":11,'
            f'"digest":"{forklift:016x}"}}\n')
        batch = self.gridmill("solve", "--output", "digest", stdin=LIGHT + FORKLIFT).stdout
        self.assertEqual(batch, f"{(xxh3(0, light) + xxh3(1, forklift)) % 2**64:016x}\n")

    def test_parts_concatenate_and_their_digests_add(self):
        def run(output):
            return [self.gridmill("solve", "--generate", "light-small", "--first", first, "--count",
                                  count, "--output", output).stdout
                    for first, count in ((0, 900), (0, 333), (333, 567))]
        for output in "answers", "json":
            whole, *parts = run(output)
            self.assertEqual("".join(parts), whole)
        whole, *parts = (int(digest, 16) for digest in run("digest"))
        self.assertEqual(sum(parts) % 2**64, whole)

    def test_a_pipe_gives_what_the_generator_does(self):
        for words in (["light", "--size", "2100x2000"], ["forklift", "--size", "300x200"]):
            words += ["--count", 2]
            wanted = self.gridmill("solve", "--generate", *words).stdout
            text = self.gridmill("gen", *words).stdout
            for threads, line_end in (1, "\n"), (2, "\n"), (2, "\r\n"):
                done = self.gridmill("solve", "--threads", threads,
                                     stdin=text.replace("\n", line_end))
                self.assertTrue(done.stdout == wanted, (words, threads, line_end))

    def test_a_long_input_with_faults_is_the_same_from_a_file_and_a_pipe(self):
        part = self.gridmill("gen", "forklift-mixed", "--count", 700).stdout
        text = (part + BAD + part.replace("\n", "\r\n") + '["R"]\n') * 2
        (self.folder / "in.txt").write_bytes(text.encode())
        answers = self.gridmill("solve", "--generate", "forklift-mixed", "--count", 700).stdout
        first, lines = part.count("\n") + 2, text.count("\n") // 2
        for threads in 1, 3:
            for name in "in.txt", "-":
                done = self.gridmill("solve", name, "--keep-going", "--threads", threads,
                                     stdin=text.encode(), status=2)
                self.assertTrue(done.stdout == (answers + "error\n" + answers + "[4]\n") * 2)
                self.assertRegex(done.stderr, f":{first}:2: .*\n.*:{first + lines}:2: ")

    def test_standard_input_may_be_a_socket(self):
        for name in "-", "/dev/stdin":
            ours, theirs = socket.socketpair()
            with ours, theirs:
                theirs.setblocking(False)
                child = subprocess.Popen([GRIDMILL, "solve", name], stdin=theirs,
                                         stdout=subprocess.PIPE, text=True)
                ours.sendall(FORKLIFT.encode())
            self.assertEqual((child.communicate()[0], child.returncode), ("11\n", 0))

    def test_trace(self):
        text = FORKLIFT + LIGHT + "forklift 1 1 0\nA\n"
        self.assertEqual(self.gridmill("solve", "--trace", stdin=text).stdout,
                         "[15,12,11]\n[4,4]\n[]\n")
        words = ["solve", "--generate", "forklift", "--count", 3, "--output", "json"]
        for line in map(json.loads, self.gridmill(*words, "--trace").stdout.splitlines()):
            self.assertEqual((len(line["trace"]), line["trace"][-1]), (100, line["remaining"]))

    def test_encodings(self):
        text = "# 빛 😀\n" + FORKLIFT * 2000 + "[“R”,\u00a0“R”]\n"
        for encoding in "utf-8", "utf-16-le", "utf-16-be", "utf-32":
            for mark in "", "\ufeff":
                saved = (mark + text.replace("\n", "\r\n")).encode(encoding)
                self.assertEqual(self.gridmill("solve", stdin=saved).stdout,
                                 "11\n" * 2000 + "[4,4]\n")
        for saved, cause in ((LIGHT.encode("utf-16")[:-1], "half a character"),
                             (bytes(9), "binary"), ("light 1 2\nS실\n", "`실` is not a cell")):
            self.assertIn(cause, self.gridmill("solve", stdin=saved, status=2).stderr)

    def test_a_result_panel_in_cp949(self):
        panel = '테스트 1\n입력값 〉 ["R", "R"]\n기댓값 〉 [8]\n실행 결과 〉 테스트를 통과하였습니다.\n'
        done = self.gridmill("solve", stdin=(LIGHT * 9000 + panel.replace("테스트 1\n", ""))
                             .encode("cp949"), status=1)
        self.assertIn("<stdin>:27001:1: expected [8], but the answer is [4,4]", done.stderr)
        self.gridmill("solve", stdin=panel.encode("cp949"), status=1)

    def test_every_command_refuses_what_could_be_data(self):
        (self.folder / "in.json").write_text('{"grid": ["S"], "expected_output": [4]}\n')
        for words in (["solve"], ["render", "--out", "a.png"], ["stress", "--input"],
                      ["bench", "--input"], ["profile", "--no-perf", "--input"],
                      ["compare", "kernel:sweep", "kernel:reference", "--input"]):
            done = self.gridmill(*words, "in.json", status=2)
            self.assertIn(":1:17: the key `expected_output` could hold an answer", done.stderr)


class Failures(CommandTest):
    def test_long_answers_are_shown_where_they_differ(self):
        text = json.dumps({"grid": ["S" * 40], "expected": [1] * 80 + [40, 41]})
        self.assertRegex(self.gridmill("solve", stdin=text, status=1).stderr,
                         r"expected \[\.\.\.,(1,)+40,41], but the answer is \[\.\.\.,(1,)+40,40]")

    def test_a_wrong_expected_answer_exits_1_after_all_answers(self):
        text = '["R","R"] [4,4]\n["R","R"] [8]\n{"storage":["A"],"requests":[],"expected":0}\n'
        done = self.gridmill("solve", stdin=text, status=1)
        self.assertEqual(done.stdout, "[4,4]\n[4,4]\n1\n")
        self.assertEqual(done.stderr,
                         "gridmill: <stdin>:2:1: expected [8], but the answer is [4,4]\n"
                         "gridmill: <stdin>:3:1: expected 0, but the answer is 1\n")
        lines = self.gridmill("solve", "--output", "json", stdin=text, status=1).stdout.splitlines()
        self.assertEqual([json.loads(line)["as_expected"] for line in lines], [True, False, False])
        self.gridmill("solve", stdin=text + BAD, status=2)

    def test_answers_before_bad_input_are_printed_but_no_digest(self):
        (self.folder / "in.txt").write_text(LIGHT * 5000 + BAD + LIGHT)
        done = self.gridmill("solve", "in.txt", "--threads", 2, status=2)
        self.assertEqual(done.stdout, "[4,4]\n" * 5000)
        self.assertEqual(done.stderr,
                         "gridmill: in.txt:15002:2: `X` is not a cell; write S, L or R\n")
        self.assertFalse(self.gridmill("solve", "in.txt", "--output", "digest", status=2).stdout)

    def test_a_file_that_is_rewritten_meanwhile_is_an_error_but_not_one_that_is_replaced(self):
        path, count = self.folder / "in.txt", 400000  # far more answers than a pipe holds
        for in_place in True, False:
            path.write_text(LIGHT * count)
            os.utime(path, (1, 1))
            with subprocess.Popen([GRIDMILL, "solve", path, "--threads", "2"], bufsize=0,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
                first = child.stdout.read(1)
                if not in_place:
                    path.unlink()
                with open(path, "r+" if in_place else "w") as file:
                    file.write(LIGHT.replace("R", "S") * count)
                out, err = child.communicate()
            self.assertEqual(set((first + out).split()), {b"[4,4]"})
            self.assertEqual((child.returncode, b"file changed" in err),
                             (3, True) if in_place else (0, False))

    def test_keep_going(self):
        words = ["solve", "--keep-going", "missing.txt", ".", "-"]
        done = self.gridmill(*words, stdin=LIGHT + BAD + FORKLIFT, status=2)
        self.assertEqual(done.stdout, "error\nerror\n[4,4]\nerror\n11\n")
        self.assertRegex(done.stderr, "missing.txt: No such.*\n.*folder.*\n.*<stdin>:5:2")
        done = self.gridmill(*words, "--output", "json", stdin='["S", ""]\n' + LIGHT, status=2)
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([(line["index"], line.get("column")) for line in lines],
                         [(0, 0), (1, 0), (2, 7), (3, None)])

    def test_a_json_error_shows_korean(self):
        done = self.gridmill("solve", "--keep-going", "--output", "json", stdin='["S실"]', status=2)
        self.assertIn("`실`", json.loads(done.stdout)["error"])

    def test_a_streamed_grid_with_a_bad_end_gets_no_answer(self):
        rows = ("S" * 2048 + "\n") * 2049
        for header, cause in ("light 2050 2048\n", "too few"), ("light 2048 2048\n", "too many"):
            for threads in 1, 2:
                done = self.gridmill("solve", "--keep-going", "--threads", threads,
                                     stdin=header + rows + LIGHT, status=2)
                self.assertEqual(done.stdout, "error\n[4,4]\n")
                self.assertIn(cause, done.stderr)

    def test_a_kernel_is_looked_up_for_each_instance(self):
        done = self.gridmill("solve", "--kernel", "sweep", stdin=LIGHT + FORKLIFT + LIGHT, status=2)
        self.assertEqual(done.stdout, "[4,4]\n")
        self.assertRegex(done.stderr, "<stdin>:4:1: .*sweep")

    def test_bad_usage(self):
        for words in (["in.txt", "--generate", "light"], ["--size", "2x2"], ["--output", "xml"],
                      ["--generate", "light", "--problem", "forklift"], ["--threads", 0],
                      ["--trace", "--output", "digest"]):
            self.assertEqual(self.gridmill("solve", *words, stdin=LIGHT, status=2).stdout, "")

    def test_answers_are_never_appended_to_an_input(self):
        first, second = self.folder / "a.txt", self.folder / "b.txt"
        first.write_text(LIGHT)
        second.write_text(FORKLIFT)
        os.link(second, self.folder / "hard.txt")
        (self.folder / "soft.txt").symlink_to(second)
        for words in ["b.txt"], ["a.txt", "hard.txt", "--keep-going"], ["soft.txt"], [], ["-"]:
            with open(second, "ab") as out, open(second, "rb") as source:
                done = subprocess.run([GRIDMILL, "solve", *words], cwd=self.folder, stdin=source,
                                      stdout=out, stderr=subprocess.PIPE, text=True)
            self.assertEqual((done.returncode, second.read_text()), (2, FORKLIFT), words)
            self.assertIn("reads that file", done.stderr)
        with open(second, "ab") as out:
            self.gridmill("solve", "a.txt", "a.txt", stdout=out)
        self.assertEqual(second.read_text(), FORKLIFT + "[4,4]\n" * 2)

    def test_an_overlong_expected_number_is_refused(self):
        done = self.gridmill("solve", stdin='["S"] [' + "1" * 50 + "]", status=2)
        self.assertIn("whole numbers", done.stderr)

    def test_empty_input_is_mentioned(self):
        self.assertIn("no instance", self.gridmill("solve").stderr)

    def test_a_full_disk_exits_3(self):
        for output in "answers", "json", "digest":
            with open("/dev/full", "wb") as full:
                done = self.gridmill("solve", "--generate", "light-small", "--count", 5000,
                                     "--threads", 2, "--output", output, stdout=full, status=3)
            self.assertIn("No space left", done.stderr)

    def test_a_closed_pipe_ends_quietly(self):
        for handler in signal.SIG_DFL, signal.SIG_IGN:
            process = subprocess.Popen(
                [GRIDMILL, "solve", "--generate", "light-small", "--count", str(10**12)],
                stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGPIPE, handler))
            process.stdout.close()
            self.assertEqual(process.communicate(timeout=600)[1], b"")
            self.assertIn(process.returncode, (0, -signal.SIGPIPE))
