#!/bin/sh
# Runs on the host, in a build's work folder, and installs the system into ./root. The argument is
# the guest's path for the provisioning folder.
# shellcheck disable=SC2016  # mmdebstrap runs each hook with the new root as $1.
set -eu
export PROVISION="$1"

exec mmdebstrap --mode=root --variant=apt --architectures=amd64 \
    --include="$(xargs <plan/packages)" \
    --aptopt=build-apt/apt.conf \
    --setup-hook='cp -R plan/recipes/debian-12-desktop/early/. "$1"' \
    --customize-hook='mv plan/provision "$1$PROVISION"' \
    --customize-hook='env -u APT_CONFIG chroot "$1" "$PROVISION/provision.sh"' \
    --customize-hook='rm "$1/etc/apt/apt.conf.d/99mmdebstrap"' \
    --customize-hook='cp guest-apt/apt.conf "$1/etc/apt/apt.conf.d/50mirror"' \
    --customize-hook='cp guest-apt/sources.list "$1/etc/apt/sources.list"' \
    bookworm root - <build-apt/sources.list
