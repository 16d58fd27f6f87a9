"""Crops of controls that real toolkits drew. Each window is a sheet with one control in each cell of a grid."""

import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image

from crops.crop import Crop, Truth, crop, save_shard
from drawing.lines import worn
from drawing.paint import Box, chance, log_uniform
from material.assets import DEBIAN, HERE, MORE_THEME_PACKAGES, QT_STYLE_PACKAGES, THEME_PACKAGES
from material.named_icons import Split
from material.words import phrase
from rendering.sheets import web
from rendering.toolkit import FAMILIES, environment

Toolkit = Literal["gtk", "qt", "tk", "web"]
Widget = dict[str, Any]

CELL_WIDTH, CELL_HEIGHT, COLUMNS, ROWS, MARGIN = 340, 84, 3, 10, 14
SHEETS_PER_STYLE = 3
CROPS_PER_WIDGET = 3
# A pixel that differs from the window's colour by more than this belongs to the control.
INK = 12
TABS = 3
KINDS = {"checkbox": 5, "radio": 4, "switch": 2, "slider": 4, "scrollbar": 1, "combobox": 3, "textbox": 3}
KINDS |= {"button": 4, "tab": 1}
STYLES: dict[Toolkit, dict[Split, str]] = {
    "gtk": {
        "train": "Adwaita Adwaita:dark HighContrast Breeze Breeze-Dark Materia Materia-dark-compact Numix Yaru "
        "Yaru-dark Menta BlackMATE TraditionalOk Blue-Submarine GreenLaguna Blackbird",
        "unseen": "Arc Arc-Dark Greybird",
    },
    "qt": {
        "train": "Fusion Windows motif plastique KvAdapta KvAmbiance KvBeige KvBlender KvBrown KvCurves KvCurves3d "
        "KvCyan KvDark KvFlat KvFlatLight KvGnome KvGnomish KvGray KvMojave KvMojaveLight KvRoughGlass KvantumAlt",
        "unseen": "cleanlooks KvOxygen KvSimplicity KvSimplicityDark",
    },
    "tk": {
        "train": "plain plain plain default clam alt classic aquativo black blue clearlooks elegance kroc plastik "
        "winxpblue equilux",
        "unseen": "keramik radiance smog",
    },
    "web": {
        "train": "none none none bulma 98.css 7.css pico cerulean cyborg darkly flatly lumen lux materia morph quartz "
        "sketchy slate solar spacelab superhero vapor",
        "unseen": "brite minty yeti",
    },
}


def _widget(index: int) -> Widget:
    return {
        "kind": random.choices(list(KINDS), list(KINDS.values()))[0],
        "x": index % COLUMNS * CELL_WIDTH + MARGIN,
        "y": index // COLUMNS * CELL_HEIGHT + MARGIN,
        "width": round(log_uniform(90, CELL_WIDTH - 2 * MARGIN)),
        "text": phrase("latin", 10)[:10],
        "empty": chance(0.4),
        "checked": chance(0.5),
        "disabled": chance(0.15),
        "position": min(1, max(0, random.uniform(-0.08, 1.08))),
        "page": random.randrange(TABS),
    }


def _ink(pixels: np.ndarray, widget: Widget) -> Box | None:
    left, top = widget["x"] - MARGIN // 2, widget["y"] - MARGIN // 2
    cell = pixels[top : top + CELL_HEIGHT - 2, left : left + CELL_WIDTH - 2].astype(np.int16)
    box = Image.fromarray(np.abs(cell - cell[:, -1:]).max(2) > INK).getbbox()
    if box is None or min(box[2] - box[0], box[3] - box[1]) < 7 or box[1] == 0:
        return None
    return left + box[0], top + box[1], left + box[2], top + box[3]


def _truths(widget: Widget, box: Box) -> Iterator[tuple[Box, Truth]]:
    kind, disabled, width, height = widget["kind"], widget["disabled"], box[2] - box[0], box[3] - box[1]
    if kind == "tab":
        for page in range(TABS):
            part = (box[0] + width * page // TABS, box[1], box[0] + width * (page + 1) // TABS, box[3] - 2)
            yield part, Truth("tab", selected=page == widget["page"])
    elif kind in ("checkbox", "radio", "switch"):
        # A faint box leaves only its mark, and some styles draw a switch as a checkbox.
        if (kind == "switch") == (width > 1.4 * height) and min(width, height) >= 9:
            yield box, Truth(kind, None, widget["checked"], disabled=disabled)
    elif kind == "button":
        yield box, Truth(kind, disabled=disabled)
    elif width > 0.7 * widget["width"]:  # Or else the track or the frame does not show.
        position = widget["position"] if kind in ("slider", "scrollbar") else None
        yield box, Truth(kind, disabled=disabled, position=position)


def _crops(picture: Path, widgets: list[Widget]) -> Iterator[Crop]:
    sheet = Image.open(picture).convert("RGB")
    pixels = np.asarray(sheet)
    copies = [sheet, *(worn(sheet) for _ in range(CROPS_PER_WIDGET - 1))]
    turned = sheet.transpose(Image.Transpose.TRANSPOSE)
    for widget in widgets:
        whole = _ink(pixels, widget)
        for box, truth in _truths(widget, whole) if whole else ():
            yield from (crop(copy, box, truth) for copy in copies)
            if truth.role == "scrollbar":
                yield crop(turned, (box[1], box[0], box[3], box[2]), truth)


def _draw(toolkit: Toolkit, style: str, sheets: list[list[Widget]], folder: str) -> None:
    """Writes 0.image, 1.image and so on."""
    size = (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT)
    if toolkit == "web":
        return web.draw(style, sheets, size, Path(folder))
    shared = [str(DEBIAN / name / "usr/share") for name in THEME_PACKAGES + MORE_THEME_PACKAGES]
    plugins = [str(path) for name in QT_STYLE_PACKAGES for path in (DEBIAN / name).glob("usr/lib/*/qt5/plugins")]
    settings = Path(folder, "Kvantum")
    settings.mkdir()
    (settings / style).symlink_to(DEBIAN / "qt5-style-kvantum-themes/usr/share/Kvantum" / style)
    (settings / "kvantum.kvconfig").write_text(f"[General]\ntheme={style}\n")
    variables = environment(folder) | {
        "GTK_THEME": style,
        "XDG_DATA_DIRS": ":".join([*shared, "/usr/share"]),
        "XDG_CONFIG_HOME": folder,
        "XDG_RUNTIME_DIR": folder,
        "QT_PLUGIN_PATH": ":".join(plugins),
        "TCLLIBPATH": str(DEBIAN / "tcl-ttkthemes/usr/share/tcltk/ttkthemes"),
    }
    fonts = [(random.choice(FAMILIES), random.randint(8, 12)) for _ in sheets]
    request = {"style": style, "folder": folder, "size": size, "sheets": sheets, "fonts": fonts, "tabs": TABS}
    screen = f"-screen 0 {size[0]}x{size[1]}x24 -fbdir {folder}"
    command = ["xvfb-run", "-a", "-s", screen, "/usr/bin/python3", str(HERE / f"rendering/sheets/{toolkit}_sheet.py")]
    subprocess.run(command, input=json.dumps(request), text=True, env=variables, check=True, timeout=300)


def _all_crops(toolkit: Toolkit, split: Split) -> Iterator[Crop]:
    for style in STYLES[toolkit][split].split():
        sheets = [[_widget(index) for index in range(COLUMNS * ROWS)] for _ in range(SHEETS_PER_STYLE)]
        with tempfile.TemporaryDirectory() as folder:
            _draw(toolkit, style, sheets, folder)
            for index, widgets in enumerate(sheets):
                yield from _crops(Path(folder, f"{index}.image"), widgets)


def make_shard(split: Split, shard: int) -> None:
    """The toolkits take turns."""
    random.seed(f"rendered {split} {shard}")
    save_shard(f"rendered-{split}", shard, _all_crops(list(STYLES)[shard % len(STYLES)], split))
