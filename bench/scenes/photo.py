"""Runs in the guest: fills the screen with a photograph, and mirrors it for each key."""

import importlib
import itertools
import sys

importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk = importlib.import_module("gi.repository.Gtk")

image = Gtk.Image.new_from_file(sys.argv[1])
pictures = itertools.cycle([image.get_pixbuf().flip(True), image.get_pixbuf()])
window = Gtk.Window(child=image)
window.connect("key-press-event", lambda *_: image.set_from_pixbuf(next(pictures)))
window.fullscreen()
window.show_all()
Gtk.main()
