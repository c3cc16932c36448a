# The default image. Every other recipe adds to this one. See docs/images.md.
# The folder early/ is copied in before any package is installed.

packages: [
  # System
  linux-image-amd64, tiny-initramfs, systemd-sysv, systemd-resolved, libpam-systemd, udev, kbd,
  dbus-user-session, qemu-guest-agent, sudo, locales, tzdata, util-linux-extra, fdisk, e2fsprogs,
  libnss-myhostname, netbase, iproute2, iputils-ping, ca-certificates,
  # X11
  xserver-xorg-core, xserver-xorg-input-libinput, xinit, xauth, x11-xserver-utils, x11-xkb-utils,
  x11-utils, xinput, xdotool, xclip, wmctrl, libxtst6, libxi6, libxfixes3, at-spi2-core,
  # Desktop
  xfce4-session, xfce4-panel, xfce4-settings, xfce4-appfinder, xfwm4, xfdesktop4, xdg-utils,
  xdg-user-dirs, desktop-file-utils, libglib2.0-bin, dconf-gsettings-backend, librsvg2-common,
  arc-theme, elementary-xfce-icon-theme,
  # Applications
  chromium, chromium-sandbox, xfce4-terminal, mousepad, thunar, ristretto,
  # Fonts
  fonts-dejavu-core, fonts-liberation2, fonts-noto-core, fonts-noto-cjk, fonts-noto-color-emoji,
  # Shell tools
  bash-completion, curl, file, git, jq, less, nano, openssh-client, procps, psmisc, unzip, vim-tiny, wget,
  xz-utils, zip, python3, python3-gi, python3-pyatspi, python3-venv, gir1.2-gtk-3.0,
]

files:
  /: files

scripts:
  - setup.sh
