#!/bin/bash
# Fills a terminal with prose, and scrolls it by a line for each key.
mapfile -t lines < <(tr -s '[:space:]' ' ' </usr/share/common-licenses/GPL-3 | fold -w "$(tput cols)")
printf '\n%s' "${lines[@]}"
next=0
while read -rsn1; do
    printf '\n%s' "${lines[next++ % ${#lines[@]}]}"
done
