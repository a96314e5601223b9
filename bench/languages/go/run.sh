#!/bin/sh
exec ../serve
