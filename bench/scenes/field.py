"""A full-screen window with a field in its corner, which shows a count of keys and has no caret."""

import importlib
import itertools
from typing import Any

importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk: Any = importlib.import_module("gi.repository.Gtk")

counts = itertools.count(1)
field = Gtk.Entry(text="0", has_frame=False, can_focus=False, halign=Gtk.Align.START, valign=Gtk.Align.START)
window = Gtk.Window(child=field)
window.connect("key-press-event", lambda *_: field.set_text(str(next(counts) % 10)))
window.fullscreen()
window.show_all()
Gtk.main()
