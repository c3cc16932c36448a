#!/bin/sh
# Writes a terminal's keys to the file $1, and its clicks too, as escape sequences.
stty -icanon
printf '\033[?1000h\033[?1006h'
exec cat >"$1"
