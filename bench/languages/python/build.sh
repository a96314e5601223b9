#!/bin/sh
# The stub compiles the file as it loads it.
$TOOL --version || exit 2
