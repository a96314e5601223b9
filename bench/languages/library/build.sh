#!/bin/sh
CCACHE_DISABLE=1 cc -O2 -ftree-vectorize serve.c -o serve -ldl
