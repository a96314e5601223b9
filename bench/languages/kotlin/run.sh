#!/bin/sh
# shellcheck source=bench/languages/java/jvm.sh
. ../jvm.sh
serve java "" ../solution.jar
