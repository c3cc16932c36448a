#!/bin/sh
# Runs as root inside a new image. Applies the layers beside this file in order (each one's files,
# then its scripts), and then removes whatever would make two screens the same machine.
set -eu
here=$(dirname "$0")
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
export DEBIAN_FRONTEND=noninteractive HOME=/root LC_ALL=C.UTF-8
umask 022
cd /

for layer in "$here"/layers/*; do
    # Folders that the image already has keep their owner and mode, and /bin stays a link.
    tar -C "$layer/files" --owner=0 --group=0 -cf "$here/files.tar" .
    tar -C / --keep-directory-symlink --no-overwrite-dir -xpf "$here/files.tar"
    if [ -d "$layer/files/home/user" ]; then
        chown -hR user: /home/user
    fi
    for script in "$layer"/scripts/*; do
        [ -e "$script" ] || continue
        "$script" || {
            echo "The script ${script##*/???-} failed with status $?." >&2
            exit 1
        }
    done
done

: >/etc/machine-id
rm -rf /var/lib/dbus/machine-id /var/lib/systemd/random-seed "$here"
