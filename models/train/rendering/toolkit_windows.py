"""Fills GTK 3 windows with random widgets and labels them from the widget tree. Runs in Debian's own Python.

Reads one JSON request on standard input (see toolkit.py) and writes N.png and N.json into the request's folder.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gi

gi.require_versions({"Gtk": "3.0", "GdkPixbuf": "2.0"})
from gi.repository import GdkPixbuf, GLib, Gtk  # noqa: E402

TEXT, CONTROL, EITHER = 0, 1, 2
request = json.load(sys.stdin)
random.seed(request["seed"])
icons: list[str] = []


def words(length: str = "short") -> str:
    return str(random.choice(request[length]))


def icon(size: int = 16) -> Gtk.Image:
    return Gtk.Image.new_from_pixbuf(GdkPixbuf.Pixbuf.new_from_file_at_size(random.choice(icons), size, size))


def box(children: list[Gtk.Widget], spacing: int = 6, down: bool = False) -> Gtk.Box:
    holder = Gtk.Box(spacing=spacing, orientation=Gtk.Orientation(int(down)))
    for child in children:
        child.set_valign(Gtk.Align.FILL if down else Gtk.Align.CENTER)
        holder.add(child)
    return holder


def some(make: Callable[[], Gtk.Widget], most: int) -> list[Gtk.Widget]:
    return [make() for _ in range(random.randint(2, most))]


def field() -> Gtk.Widget:
    combo, scale = Gtk.ComboBoxText(), Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 9, 1)
    combo.append_text(words())
    combo.set_active(0)
    scale.set_properties(draw_value=False, width_request=random.randint(90, 260))
    scale.set_value(random.randrange(10))
    entry = Gtk.Entry(text=words() * (random.random() < 0.6), width_chars=random.randint(16, 40))
    return random.choice(
        (combo, scale, entry, entry, Gtk.Switch(active=random.random() < 0.5), Gtk.Button(label=words()))
    )


def toolbar() -> Gtk.Widget:
    size, relief = (
        random.choice((16, 16, 22, 24, 32)),
        random.choice((Gtk.ReliefStyle.NONE,) * 2 + (Gtk.ReliefStyle.NORMAL,)),
    )
    bar = box(some(lambda: Gtk.Button(image=icon(size), relief=relief), 10), random.choice((0, 0, 2)))
    if random.random() < 0.4:
        bar.get_style_context().add_class("linked")
    return bar


def buttons() -> Gtk.Widget:
    pictured = random.random() < 0.3
    return box(
        some(lambda: Gtk.Button(label=words(), image=icon(), always_show_image=pictured), 3), random.choice((0, 6, 12))
    )


def menu_bar() -> Gtk.Widget:
    bar = Gtk.MenuBar()
    for item in some(lambda: Gtk.MenuItem(label=words().split()[0]), 5):
        bar.append(item)
    return bar


def choices() -> Gtk.Widget:
    kind = random.choice((Gtk.CheckButton, Gtk.CheckButton, Gtk.RadioButton))
    return box(some(lambda: kind(label=words("long"), active=random.random() < 0.5), 4), 2, down=True)


def form() -> Gtk.Widget:
    grid = Gtk.Grid(row_spacing=random.randint(1, 8), column_spacing=14)
    for row, control in enumerate(some(field, 4)):
        control.set_properties(
            valign=Gtk.Align.CENTER, halign=Gtk.Align.START if isinstance(control, Gtk.Switch) else Gtk.Align.FILL
        )
        grid.attach(Gtk.Label(label=words(), xalign=0), 0, row, 1, 1)
        grid.attach(control, 1, row, 1, 1)
    return grid


def listing() -> Gtk.Widget:
    rows, size = Gtk.ListBox(), random.choice((16, 16, 24, 32))
    for row in some(lambda: box([icon(size), Gtk.Label(label=words("long"))]), 6):
        rows.add(row)
    return Gtk.Frame(child=rows)


def notebook() -> Gtk.Widget:
    pages = Gtk.Notebook()
    for page in some(lambda: box([random.choice((form, choices))()], down=True), 3):
        page.set_border_width(8)
        pages.append_page(page, Gtk.Label(label=words()))
    return pages


def labels(widget: Gtk.Widget, window: Gtk.Window) -> Iterator[list[float]]:
    if not widget.get_mapped():
        return
    (x, y), place = widget.translate_coordinates(window, 0, 0), widget.get_allocation()
    whole, middle = [x, y, x + place.width, y + place.height], y + place.height / 2

    def ink(layout: Any, left: float, top: float) -> list[float]:  # noqa: ANN401
        box = layout.get_pixel_extents()[0]
        return [left + box.x, top + box.y, left + box.x + box.width, top + box.y + box.height, TEXT]

    if isinstance(widget, Gtk.Label):
        left, top = widget.get_layout_offsets()
        yield ink(widget.get_layout(), x + left - place.x, y + top - place.y)
    elif isinstance(widget, Gtk.Entry):
        yield [*whole, CONTROL]
        left, top = widget.get_layout_offsets()
        yield ink(widget.get_layout(), x + left, y + top)
    elif isinstance(widget, Gtk.CellView):
        layout = widget.create_pango_layout(widget.get_model()[0][0])
        yield ink(layout, x + 2, middle - layout.get_pixel_size()[1] / 2)
    elif isinstance(widget, Gtk.CheckButton):
        caption = widget.get_child().translate_coordinates(window, 0, 0)[0]
        centre = (x + caption) / 2
        yield [centre - 8, middle - 8, centre + 8, middle + 8, CONTROL]
    elif isinstance(widget, Gtk.Scale):
        yield [x + 4, middle - 10, x + place.width - 4, middle + 10, CONTROL]
    elif isinstance(widget, Gtk.Button) and widget.get_relief() == Gtk.ReliefStyle.NONE:
        centre, reach = x + place.width / 2, widget.get_image().get_pixbuf().get_width() / 2 + 1
        yield [centre - reach, middle - reach, centre + reach, middle + reach, CONTROL]
    elif isinstance(widget, Gtk.Button | Gtk.Switch):
        yield [*whole, CONTROL]
    elif isinstance(widget, Gtk.Image) and not widget.get_ancestor(Gtk.Button):
        yield [*whole, EITHER]
    if isinstance(widget, Gtk.Container):
        children: list[Gtk.Widget] = []
        widget.forall(children.append)
        for child in children:
            yield from labels(child, window)


def main() -> None:
    parts = (toolbar, toolbar, toolbar, buttons, buttons, menu_bar, choices, form, form, listing, notebook)
    for index, style in enumerate(request["styles"]):
        icons[:] = style.pop("icons")
        Gtk.Settings.get_default().set_properties(gtk_enable_animations=False, **style)
        window = Gtk.OffscreenWindow(border_width=6, width_request=request["side"], height_request=request["side"])
        window.add(box([box([random.choice(parts)() for _ in range(7)], 10, down=True) for _ in range(2)], 16))
        window.show_all()
        GLib.timeout_add(40, Gtk.main_quit)
        Gtk.main()
        window.get_pixbuf().savev(f"{request['folder']}/{index}.png", "png", ["compression"], ["1"])
        Path(request["folder"], f"{index}.json").write_text(json.dumps(list(labels(window, window))))
        window.destroy()


if __name__ == "__main__":
    main()
