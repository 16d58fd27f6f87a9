"""Draws sheets of Tk controls. Runs in Debian's own Python, on the request that crops/rendered.py sends."""

import json
import struct
import sys
import tkinter as tk
from pathlib import Path
from tkinter import font, ttk
from typing import Any

request = json.load(sys.stdin)
root = tk.Tk()
root.geometry("{}x{}+0+0".format(*request["size"]))
is_plain = request["style"] == "plain"
kit: Any = tk if is_plain else ttk
if not is_plain:
    root.tk.call("ttk::setTheme", request["style"])
variables: list[tk.Variable] = []


def holding(value: float | str) -> tk.Variable:
    variables.append(tk.Variable(root, value))
    return variables[-1]


def make(sheet: tk.Widget, spec: dict[str, Any]) -> Any:  # noqa: ANN401
    kind, text = spec["kind"], spec["text"]
    if kind in ("checkbox", "switch"):
        return kit.Checkbutton(sheet, text=" ", variable=holding(int(spec["checked"])))
    if kind == "radio":
        return kit.Radiobutton(sheet, text=" ", value=1, variable=holding(int(spec["checked"])))
    if kind == "slider":
        bare = {"showvalue": False, "resolution": 0.001} if is_plain else {}
        return kit.Scale(sheet, to=1, orient="horizontal", variable=holding(spec["position"]), **bare)
    if kind == "scrollbar":
        bar = kit.Scrollbar(sheet, orient="horizontal")
        bar.set(0.75 * spec["position"], 0.75 * spec["position"] + 0.25)
        return bar
    if kind == "combobox":
        return (
            kit.OptionMenu(sheet, holding(text), text) if is_plain else kit.Combobox(sheet, textvariable=holding(text))
        )
    if kind == "textbox":
        return kit.Entry(sheet, textvariable=holding("" if spec["empty"] else text))
    if kind == "button":
        return kit.Button(sheet, text=text)
    pages = ttk.Notebook(sheet)
    for _ in range(request["tabs"]):
        pages.add(ttk.Frame(pages), text=text[:6].center(8))
    pages.select(spec["page"])  # type: ignore[no-untyped-call]
    return pages


def screenshot() -> bytes:
    """Xvfb keeps its screen in an XWD file, whose pixels are BGRX."""
    dump = Path(request["folder"], "Xvfb_screen0").read_bytes()
    width, height = struct.unpack_from(">II", dump, 16)
    pixels, rgb = dump[-4 * width * height :], bytearray(3 * width * height)
    rgb[0::3], rgb[1::3], rgb[2::3] = pixels[2::4], pixels[1::4], pixels[0::4]
    return f"P6 {width} {height} 255\n".encode() + rgb


root.event_generate("<Motion>", warp=True, x=0, y=0)
for index, (specs, (family, size)) in enumerate(zip(request["sheets"], request["fonts"], strict=True)):
    for name in ("TkDefaultFont", "TkTextFont"):
        font.nametofont(name).configure(family=family, size=size)
    frame = kit.Frame(root)
    frame.place(relwidth=1, relheight=1)
    for spec in specs:
        widget = make(frame, spec)
        if isinstance(widget, ttk.Widget):
            widget.state(["disabled"] * spec["disabled"])  # type: ignore[no-untyped-call]
        elif spec["disabled"] and spec["kind"] != "scrollbar":
            widget.configure(state="disabled")
        is_natural = spec["kind"] in ("checkbox", "switch", "radio", "tab")
        widget.place(x=spec["x"], y=spec["y"], width="" if is_natural else spec["width"])
    for _ in range(3):
        root.update()
        root.winfo_pointerxy()  # A round trip, after which the server has drawn what it was sent.
    Path(request["folder"], f"{index}.image").write_bytes(screenshot())
    frame.destroy()
