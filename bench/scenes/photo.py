"""Runs in the guest: fills the screen with a photograph. Each key mirrors it, or with `pan` it is a video."""

import importlib
import itertools
import sys

importlib.import_module("gi").require_version("Gtk", "3.0")
GLib = importlib.import_module("gi.repository.GLib")
Gtk = importlib.import_module("gi.repository.Gtk")

image = Gtk.Image.new_from_file(sys.argv[1])
photo = image.get_pixbuf()
pictures = itertools.cycle([photo.flip(True), photo])
offsets = itertools.cycle(range(0, 200, 2))


def pan() -> bool:
    offset = next(offsets)
    image.set_from_pixbuf(photo.new_subpixbuf(0, offset, photo.get_width(), photo.get_height() - offset))
    return True


window = Gtk.Window(child=image)
window.connect("key-press-event", lambda *_: image.set_from_pixbuf(next(pictures)))
if "pan" in sys.argv:
    image.set_valign(Gtk.Align.START)
    GLib.timeout_add(33, pan, priority=GLib.PRIORITY_LOW)
window.fullscreen()
window.show_all()
Gtk.main()
