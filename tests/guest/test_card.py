#!/usr/bin/python3
"""Fills the screen with known pixels. F1 paints a lamp after a flicker, and F2 makes it flicker for good."""

import itertools

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GdkPixbuf, GLib, Gtk  # noqa: E402


def plain(width, height, colour):
    pixels = GdkPixbuf.Pixbuf.new(GdkPixbuf.Colorspace.RGB, False, 8, width, height)
    pixels.fill(colour << 8 | 0xFF)
    return pixels


def put(x, y, width, height, colour):
    image = Gtk.Image.new_from_pixbuf(plain(width, height, colour))
    card.put(image, x, y)
    return image


def play(colours):
    def step():
        colour = next(colours, None)
        if colour is not None:
            lamp.set_from_pixbuf(plain(60, 60, colour))
        return colour is not None

    step()
    GLib.timeout_add(50, step)


def on_key(_window, event):
    # Never the same colour twice, so that no two looks can match by chance.
    if event.keyval == 0xFFBE:
        play(iter([*range(100, 120), 0x00FF00]))
    elif event.keyval == 0xFFBF:
        play(itertools.count(0x800000))


card = Gtk.Fixed()
put(0, 0, 1920, 1080, 0x808080)
put(900, 600, 6, 6, 0xFF0000)
# Single-pixel stripes, which only a picture at full resolution can show.
for stripe in range(6):
    put(300 + 2 * stripe, 300, 1, 12, 0xFFFF00)
lamp = put(1500, 300, 60, 60, 0x000000)
card.put(Gtk.Entry(), 300, 900)

settings = Gtk.Settings.get_default()
settings.set_property("gtk-cursor-blink", True)
settings.set_property("gtk-cursor-blink-time", 400)
settings.set_property("gtk-cursor-blink-timeout", 3600)
settings.set_property("gtk-enable-animations", False)

window = Gtk.Window(title="test card", child=card)
window.connect("key-press-event", on_key)
window.fullscreen()
window.show_all()
Gtk.main()
