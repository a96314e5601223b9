"""Prints Python's version, and then any syntax error in the file, as a compiler would."""
import sys

print("Python " + sys.version.split()[0], flush=True)
try:
    with open(sys.argv[1], encoding="utf-8") as file:
        compile(file.read(), sys.argv[1], "exec", dont_inherit=True)
except SyntaxError as error:
    sys.exit("%s:%s: error: %s: %s" % (sys.argv[1], error.lineno, type(error).__name__, error.msg))
