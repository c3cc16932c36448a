#!/bin/bash
# Opens prose in the editor.
cp /usr/share/common-licenses/Apache-2.0 "/tmp/prose-$$.txt"
gsettings set org.xfce.mousepad.state.window maximized true
gsettings set org.xfce.mousepad.preferences.file session-restore never
exec mousepad --disable-server "/tmp/prose-$$.txt"
