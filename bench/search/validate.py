#!/usr/bin/env python3
"""gridmill's output validator: the numbers must match, however their list is spaced or bracketed.

Usage: validate.py INPUT ANSWER FEEDBACK_FOLDER < OUTPUT
"""
import pathlib
import re
import sys

ACCEPTED, WRONG_ANSWER = 42, 43


def numbers_in(text: bytes) -> list[bytes]:
    return re.findall(rb"[^][(){},\s]+", text)


answer = pathlib.Path(sys.argv[2]).read_bytes()
sys.exit(ACCEPTED if numbers_in(sys.stdin.buffer.read()) == numbers_in(answer) else WRONG_ANSWER)
