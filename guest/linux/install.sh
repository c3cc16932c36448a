#!/bin/sh
# Installs and starts the helper. The host runs this as root, through qemu-ga:
#   put VERSION NAME SHA256   stores the program that is on standard input
#   start VERSION             starts that version unless it runs; status 3 if it is not stored
#   restart VERSION           the same, but also if it runs
# Everything lives in memory, so a full or read-only disk is no obstacle and the image stays as it was.
set -eu
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
umask 022

action=$1
version=$2
root=/run/screenhost
helper=$root/current/screenhost-helper
unit=screenhost-helper.service

if [ ! -d $root/state/scraps ]; then
    # /run itself forbids running programs.
    mkdir -p $root
    mountpoint -q $root || mount -t tmpfs -o mode=755,size=64m,nosuid,nodev screenhost $root
    (umask 077 && mkdir -p $root/state/commands $root/state/scraps)
fi

if [ "$action" = put ]; then
    part=$root/$version/.part$$
    mkdir -p "$root/$version"
    cat >"$part"
    echo "$4  $part" | sha256sum --check --quiet >&2
    chmod 755 "$part"
    mv "$part" "$root/$version/$3"
    exit
fi

# The host sends this program last.
[ -x "$root/$version/screenhost-helper" ] || exit 3

if [ "$(readlink $root/current)" != "$version" ]; then
    ln -sfn "$version" $root/current
    find $root -mindepth 1 -maxdepth 1 -type d ! -name state ! -name "$version" -exec rm -r {} +
    action=restart
fi

if [ -d /run/systemd/system ]; then
    # Commands live in this unit too. They outlast the daemon, and one that runs out of memory ends alone.
    systemctl "$action" $unit 2>/dev/null ||
        systemd-run --quiet --collect --unit=$unit --description="screenhost helper" \
            -p Restart=always -p StartLimitIntervalSec=0 -p TimeoutStopSec=3 -p KillMode=process \
            -p OOMPolicy=continue -p OOMScoreAdjust=-900 -p TasksMax=infinity -p LimitNOFILE=65536 \
            $helper daemon
else
    daemon="--pidfile $root/state/pid --name screenhost-help --oknodo --quiet"
    # shellcheck disable=SC2086
    [ "$action" = start ] || start-stop-daemon --stop --retry KILL/3 $daemon
    # shellcheck disable=SC2086
    start-stop-daemon --start --background --make-pidfile $daemon --startas $helper -- daemon
fi
