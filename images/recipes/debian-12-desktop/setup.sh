#!/bin/sh
set -eu

rm /etc/dpkg/dpkg.cfg.d/screenhost-build

echo 'en_US.UTF-8 UTF-8' >/etc/locale.gen
locale-gen
update-locale LANG=en_US.UTF-8

update-alternatives --quiet --set x-terminal-emulator /usr/bin/xfce4-terminal.wrapper
update-alternatives --quiet --set x-session-manager /usr/bin/startxfce4
ln -s vim.tiny /usr/bin/vim
runuser -u user -- mkdir -p /home/user/Desktop /home/user/Documents /home/user/Downloads /home/user/Pictures

# Nothing runs on a timer, and nothing starts that a screen has no use for.
systemctl --quiet mask dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service fstrim.timer \
    systemd-pstore.service getty@tty1.service getty-static.service \
    modprobe@configfs.service modprobe@dm_mod.service modprobe@efi_pstore.service \
    dev-hugepages.mount sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount
# The rest of the boot need not wait for the name resolver.
sed '/^Before=/s/sysinit.target //' /lib/systemd/system/systemd-resolved.service >/etc/systemd/system/systemd-resolved.service
rm -f /etc/xdg/autostart/xscreensaver.desktop /etc/xdg/autostart/xdg-user-dirs.desktop
sed -i 's/^use-ssh-agent/# &/' /etc/X11/Xsession.options

# Debian's defaults let Chromium fetch extensions, and give it keys for Google's services.
rm -f /etc/chromium.d/apikeys /etc/chromium.d/extensions

glib-compile-schemas /usr/share/glib-2.0/schemas

# The font cache records each folder's time, and packing the disk drops the fractions of a second.
find /usr/share/fonts /usr/local/share/fonts -type d -exec touch --date="@$(date +%s)" {} +
fc-cache --force --system-only
