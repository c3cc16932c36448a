# What makes any Debian or Ubuntu system a screen. Built and imported images both get this.
files:
  /: files
scripts:
  - setup.sh
