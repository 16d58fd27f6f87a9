"""Draws sheets of GTK 3 controls. Runs in Debian's own Python, on the request that crops/rendered.py sends."""

import json
import sys
from typing import Any

import gi

gi.require_versions({"Gtk": "3.0"})
from gi.repository import GLib, Gtk  # noqa: E402

request = json.load(sys.stdin)


def make(spec: dict[str, Any]) -> Gtk.Widget:
    kind, text, width = spec["kind"], spec["text"], spec["width"]
    if kind in ("checkbox", "switch"):
        return (Gtk.CheckButton if kind == "checkbox" else Gtk.Switch)(active=spec["checked"])
    if kind == "radio":
        radio = Gtk.RadioButton()
        radio.other = Gtk.RadioButton(group=radio)
        (radio if spec["checked"] else radio.other).set_active(True)
        return radio
    if kind == "slider":
        adjustment = Gtk.Adjustment(value=spec["position"], upper=1)
        return Gtk.Scale(adjustment=adjustment, draw_value=False, digits=3, width_request=width)
    if kind == "scrollbar":
        adjustment = Gtk.Adjustment(upper=1.3, page_size=0.3, value=spec["position"])
        return Gtk.Scrollbar(adjustment=adjustment, width_request=width)
    if kind == "combobox":
        combo = Gtk.ComboBoxText(width_request=width)
        combo.append_text(text)
        combo.set_active(0)
        return combo
    if kind == "textbox":
        return Gtk.Entry(text="" if spec["empty"] else text, width_chars=3, width_request=width)
    if kind == "button":
        return Gtk.Button(label=text, width_request=-1 if spec["empty"] else width)
    pages = Gtk.Notebook()
    for _ in range(request["tabs"]):
        pages.append_page(Gtk.Box(visible=True), Gtk.Label(label=text[:6]))
    pages.set_current_page(spec["page"])
    return pages


for index, (specs, (family, size)) in enumerate(zip(request["sheets"], request["fonts"], strict=True)):
    Gtk.Settings.get_default().set_properties(gtk_enable_animations=False, gtk_font_name=f"{family} {size}")
    window, sheet = Gtk.OffscreenWindow(), Gtk.Fixed()
    sheet.set_size_request(*request["size"])
    for spec in specs:
        widget = make(spec)
        widget.set_sensitive(not spec["disabled"])
        sheet.put(widget, spec["x"], spec["y"])
    window.add(sheet)
    window.show_all()
    GLib.timeout_add(60, Gtk.main_quit, priority=GLib.PRIORITY_LOW)
    Gtk.main()
    window.get_pixbuf().savev(f"{request['folder']}/{index}.image", "bmp", [], [])
    window.destroy()
