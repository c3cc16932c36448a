#!/bin/bash
# Shows a count of keys in a terminal's first cell, and nothing else: not even a caret.
printf '\033[?25l'
count=0
while read -rsn1; do
    printf '\r%d' $((count++ % 10))
done
