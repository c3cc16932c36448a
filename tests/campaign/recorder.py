"""Runs in the guest: a full-screen window that prints all input as it comes, as one stream of text.

`+` says that it has the focus. A key is its character, and a click is `c`, its place as one number, and
a full stop. `!` goes before either if a modifier was down. `r` turns the window red, and `w` white.
"""

import importlib
from typing import Any

# GTK's bindings are made at run time, and have no types to check.
importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk: Any = importlib.import_module("gi.repository.Gtk")
Gdk: Any = importlib.import_module("gi.repository.Gdk")

COLOURS = {"r": b"#ff0000", "w": b"#ffffff"}
MODIFIERS = Gdk.ModifierType.SHIFT_MASK | Gdk.ModifierType.CONTROL_MASK


class Recorder:
    def __init__(self) -> None:
        self.announced = False
        self.style = Gtk.CssProvider()
        self.paint("w")
        area = Gtk.EventBox()
        area.connect("button-press-event", self.on_button)
        self.window = Gtk.Window(title="Recorder", child=area)
        self.window.get_style_context().add_provider(self.style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
        self.window.connect("key-press-event", self.on_key)
        self.window.connect("window-state-event", self.on_state)
        self.window.fullscreen()
        self.window.show_all()

    def paint(self, colour: str) -> None:
        self.style.load_from_data(b"window { background: " + COLOURS[colour] + b"; }")

    def note(self, event: Any, text: str) -> None:
        print("!" + text if event.state & MODIFIERS else text, end="", flush=True)

    def on_state(self, _window: Any, event: Any) -> None:
        wanted = Gdk.WindowState.FOCUSED | Gdk.WindowState.FULLSCREEN
        if event.new_window_state & wanted == wanted and not self.announced:
            self.announced = True
            print("+", end="", flush=True)

    def on_key(self, _window: Any, event: Any) -> bool:
        if code := Gdk.keyval_to_unicode(event.keyval):
            self.note(event, chr(code))
            if chr(code) in COLOURS:
                self.paint(chr(code))
        return True

    def on_button(self, _area: Any, event: Any) -> bool:
        if event.type == Gdk.EventType.BUTTON_PRESS:
            self.note(event, f"c{int(event.y_root) * 1000 + int(event.x_root)}.")
        return True


if __name__ == "__main__":
    Recorder()
    Gtk.main()
