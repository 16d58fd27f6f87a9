"""Draws sheets of form controls in Chromium, bare or in a real style sheet."""

import html
import os
import random
import re
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image

from drawing.paint import Size
from material.assets import NPM
from material.fonts import pick_font
from rendering.chromium import FLAGS
from rendering.pages import OTHER_SHEETS, TONES, tag


def _control(spec: dict[str, Any], style: str) -> str:
    kind, text, off = spec["kind"], html.escape(spec["text"]), "disabled" * spec["disabled"]
    wide = f"width:{spec['width']}px;margin:0"
    if kind in ("checkbox", "radio", "switch"):
        name, sort = f"c{spec['x']}-{spec['y']}", "radio" if kind == "radio" else "checkbox"
        state = f"type={sort} {'role=switch' * (kind == 'switch')} {'checked' * spec['checked']} {off}"
        box = tag("input", "", "", f"id={name} class=form-check-input {state}") + f"<label for={name}>&nbsp;</label>"
        return tag("div", box, "margin-left:24px", "class=form-switch" * (kind == "switch"))
    if kind in ("slider", "scrollbar"):
        shown = "" if kind == "slider" else ";display:none"
        return tag("input", "", wide + shown, f"type=range class=form-range value={100 * spec['position']:.0f} {off}")
    if kind == "combobox":
        return tag(
            "div", tag("select", f"<option>{text}</option>", wide, f"class=form-select {off}"), "", "class=select"
        )
    if kind == "textbox":
        shown = "" if spec["empty"] else f'{random.choice(("value", "placeholder"))}="{text}"'
        return tag("input", "", wide, f'type=text class="form-control input" {shown} {off}')
    if kind == "button":
        return tag(
            "button", text, "" if spec["empty"] else wide, f'class="btn btn-{random.choice(TONES)} button" {off}'
        )
    if not (NPM / "bootswatch/dist" / style).exists():
        return ""
    links = (tag("a", text[:5], "", f'class="nav-link {"active" * (page == spec["page"])}"') for page in range(3))
    return tag("div", "".join(links), "flex-wrap:nowrap", 'class="nav nav-tabs"')


def _page(style: str, specs: list[dict[str, Any]], rules: Path) -> str:
    shade, accent = random.choice(("light", "light", "dark")), f"hsl({random.randrange(360)} 70% 45%)"
    own = f"@font-face{{font-family:own;src:url({Path(pick_font('latin', 'plain').path).as_uri()})}}"
    own += "*{font-family:own!important;transition:none!important;white-space:nowrap}body{background-image:none}"
    own += f"html{{font-size:{random.randint(12, 17)}px;accent-color:{accent}}}"
    own += f"html{{color-scheme:{shade};background:Canvas}}" * (style == "none")
    cells = (
        tag("div", _control(spec, style), f"position:absolute;left:{spec['x']}px;top:{spec['y']}px") for spec in specs
    )
    head = f'<meta charset="utf-8"><link rel="stylesheet" href="{rules.as_uri()}"><style>{own}</style>'
    return f'<!doctype html><html data-bs-theme="{shade}" data-theme="{shade}">{head}<body>{"".join(cells)}'


def draw(style: str, sheets: list[list[dict[str, Any]]], size: Size, folder: Path) -> None:
    name = next((name for name in OTHER_SHEETS if style in name), f"bootswatch/dist/{style}/bootstrap.min.css")
    rules, page, picture = folder / "rules.css", folder / "sheets.html", folder / "sheets.png"
    # A sheet's own imports would go to the network.
    rules.write_text("" if style == "none" else re.sub(r"@import url\([^)]*\);", "", (NPM / name).read_text()))
    width, height = size
    frame = f'<iframe style="display:block;border:0" width={width} height={height} srcdoc="{{}}"></iframe>'
    frames = "".join(frame.format(html.escape(_page(style, specs, rules))) for specs in sheets)
    page.write_text(f'<meta charset="utf-8"><body style="margin:0">{frames}')
    command = ["chromium", *FLAGS, f"--user-data-dir={folder}/profile", f"--screenshot={picture}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)  # As root it will not start otherwise.
    command += [f"--window-size={width},{height * len(sheets) + 200}", page.as_uri()]
    subprocess.run(command, capture_output=True, check=True, timeout=300)
    whole = Image.open(picture)
    for index in range(len(sheets)):
        whole.crop((0, index * height, width, (index + 1) * height)).save(folder / f"{index}.image", "BMP")
