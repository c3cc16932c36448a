"""A full-screen window that notes when each key and button event reached the X server.

F1 turns it red and F2 white. F12 prints the number of characters, and the monotonic times of all other
events.
"""

import importlib
import json
from typing import Any

# GTK's bindings are made at run time, and have no types to check.
importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk: Any = importlib.import_module("gi.repository.Gtk")
Gdk: Any = importlib.import_module("gi.repository.Gdk")

COLOURS = {Gdk.KEY_F1: b"#ff0000", Gdk.KEY_F2: b"#ffffff"}


class Witness:
    def __init__(self) -> None:
        self.times: list[float] = []
        self.characters = 0
        self.style = Gtk.CssProvider()
        self.paint(b"#ffffff")
        area = Gtk.EventBox()
        area.connect("button-press-event", self.note)
        area.connect("button-release-event", self.note)
        self.window = Gtk.Window(title="Witness", child=area)
        self.window.get_style_context().add_provider(self.style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
        self.window.connect("key-press-event", self.on_key)
        self.window.connect("key-release-event", self.on_key)
        self.window.fullscreen()
        self.window.show_all()

    def paint(self, colour: bytes) -> None:
        self.style.load_from_data(b"window { background: " + colour + b"; }")

    def note(self, _widget: Any, event: Any) -> bool:
        self.times.append(event.time / 1000)
        return True

    def on_key(self, widget: Any, event: Any) -> bool:
        down = event.type == Gdk.EventType.KEY_PRESS
        if event.keyval in COLOURS:
            if down:
                self.paint(COLOURS[event.keyval])
        elif event.keyval != Gdk.KEY_F12:
            self.characters += down
            self.note(widget, event)
        elif down:
            print(json.dumps({"times": self.times, "characters": self.characters}), flush=True)
            Gtk.main_quit()
        return True


if __name__ == "__main__":
    Witness()
    Gtk.main()
