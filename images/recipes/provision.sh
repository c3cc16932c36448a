#!/bin/sh
# Runs as root inside a new image. Takes the steps beside this file in order (a folder is copied
# onto /, a file is run), and then removes whatever would make two screens the same machine.
set -eu
here=$(dirname "$0")
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export DEBIAN_FRONTEND=noninteractive HOME=/root LC_ALL=C.UTF-8
umask 022
cd /

for step in "$here"/steps/*; do
    if [ -d "$step" ]; then
        # Folders that the image already has keep their owner and mode, and /bin stays a link.
        tar -C "$step" --owner=0 --group=0 -cf "$here/files.tar" .
        tar -C / --keep-directory-symlink --no-overwrite-dir -xpf "$here/files.tar"
        if [ -d "$step/home/user" ]; then
            chown -hR user: /home/user
        fi
    else
        "$step" || {
            echo "The script ${step##*/??????-} failed with status $?." >&2
            exit 1
        }
    fi
done

: >/etc/machine-id
rm -rf /var/lib/dbus/machine-id /var/lib/systemd/random-seed "$here"
