#!/bin/sh
exec $TOOL -Wignore check.py "$CODE"
