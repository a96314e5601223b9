#!/bin/sh
exec "$WORK/serve" "$ORIGINAL" library
