"""A full-screen GTK window that tells a test what input it received.

It prints a line of JSON once it has the focus, and another for each press of F12, with all that came
since the last. With the argument `text` it is an editor; otherwise it has a target in each corner.
"""

import importlib
import json
import sys
from typing import Any

# GTK's bindings are made at run time, and have no types to check.
importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk: Any = importlib.import_module("gi.repository.Gtk")
Gdk: Any = importlib.import_module("gi.repository.Gdk")

STYLE = b"""
window { background: white; }
.target { background: #ff00ff; min-width: 6px; min-height: 6px; }
"""
MODIFIERS = {
    "shift": Gdk.ModifierType.SHIFT_MASK,
    "ctrl": Gdk.ModifierType.CONTROL_MASK,
    "alt": Gdk.ModifierType.MOD1_MASK,
    "super": Gdk.ModifierType.MOD4_MASK,
}
CLICKS = {
    Gdk.EventType.BUTTON_PRESS: "press",
    Gdk.EventType.DOUBLE_BUTTON_PRESS: "double",
    Gdk.EventType.TRIPLE_BUTTON_PRESS: "triple",
    Gdk.EventType.BUTTON_RELEASE: "release",
}


def with_modifiers(event: Any, name: str) -> str:
    return "+".join([held for held, mask in MODIFIERS.items() if event.state & mask] + [name])


def corner_targets() -> Any:
    overlay = Gtk.Overlay(child=Gtk.Box())
    for across in (Gtk.Align.START, Gtk.Align.END):
        for down in (Gtk.Align.START, Gtk.Align.END):
            target = Gtk.Box(halign=across, valign=down)
            target.get_style_context().add_class("target")
            overlay.add_overlay(target)
    return overlay


class Probe:
    def __init__(self, editor: bool) -> None:
        self.keys: list[str] = []
        self.buttons: list[str] = []
        self.wheel = [0.0, 0.0]
        self.announced = False
        self.buffer = Gtk.TextBuffer()
        self.window = Gtk.Window(title="Probe")
        if editor:
            view = Gtk.TextView(buffer=self.buffer, wrap_mode=Gtk.WrapMode.CHAR)
            self.window.add(Gtk.ScrolledWindow(child=view))
        else:
            area = Gtk.EventBox(child=corner_targets(), above_child=True)
            area.add_events(Gdk.EventMask.SCROLL_MASK | Gdk.EventMask.SMOOTH_SCROLL_MASK)
            area.connect("button-press-event", self.on_button)
            area.connect("button-release-event", self.on_button)
            area.connect("scroll-event", self.on_wheel)
            self.window.add(area)
        self.window.connect("key-press-event", self.on_key, editor)
        self.window.connect("window-state-event", self.on_state)
        self.window.connect("destroy", Gtk.main_quit)
        self.window.fullscreen()
        self.window.show_all()

    def on_state(self, _window: Any, event: Any) -> None:
        wanted = Gdk.WindowState.FOCUSED | Gdk.WindowState.FULLSCREEN
        if event.new_window_state & wanted == wanted and not self.announced:
            self.announced = True
            self.report()

    def on_key(self, _window: Any, event: Any, editor: bool) -> bool:
        if event.keyval == Gdk.KEY_F12:
            self.report()
        elif not editor and not Gdk.keyval_name(event.keyval).endswith(("_L", "_R")):
            self.keys.append(with_modifiers(event, Gdk.keyval_name(event.keyval)))
        return not editor

    def on_button(self, _area: Any, event: Any) -> bool:
        name = with_modifiers(event, f"{CLICKS[event.type]} {event.button.real}")
        self.buttons.append(f"{name} at {int(event.x_root)},{int(event.y_root)}")
        return True

    def on_wheel(self, _area: Any, event: Any) -> bool:
        self.wheel = [self.wheel[0] + event.delta_x, self.wheel[1] + event.delta_y]
        return True

    def report(self) -> None:
        seen = {
            "text": self.buffer.props.text,
            "keys": self.keys,
            "buttons": self.buttons,
            "wheel": [round(turned) for turned in self.wheel],
        }
        print(json.dumps(seen), flush=True)
        self.buffer.set_text("")
        self.keys, self.buttons, self.wheel = [], [], [0.0, 0.0]


def main() -> None:
    style = Gtk.CssProvider()
    style.load_from_data(STYLE)
    Gtk.StyleContext.add_provider_for_screen(
        Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER
    )
    Probe(editor=sys.argv[1:] == ["text"])
    Gtk.main()


if __name__ == "__main__":
    main()
