#!/bin/sh
# shellcheck source=bench/languages/native/link.sh
. ./link.sh
