"""Renders web pages in Chromium, which gives exact labels."""

import html
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from drawing.scene import Sample, save_shard
from rendering.pages import random_page

SIDE = 768
PAGES_PER_RUN = 10
# Desktops, and phones as the reader sees them once it has halved them.
PIXEL_RATIOS = (1, 1, 1, 1.5, 2)
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--allow-file-access-from-files",
    "--virtual-time-budget=5000",
    "--dump-dom",
]


def render(ratio: float) -> Iterator[Sample]:
    side = round(SIDE / ratio)
    frame = f'<iframe style="display:block;border:0" width={side} height={side} srcdoc="{{}}"></iframe>'
    frames = "".join(frame.format(html.escape(random_page(2 if ratio == 1 else 1))) for _ in range(PAGES_PER_RUN))
    with tempfile.TemporaryDirectory() as name:
        sheet, picture = Path(name, "sheet.html"), Path(name, "sheet.png")
        script = f'<script src="{Path(__file__).with_name("page-labels.js").as_uri()}"></script>'
        sheet.write_text(f'<meta charset="utf-8">{script}<body style="margin:0">{frames}')
        command = ["chromium", *FLAGS, f"--user-data-dir={name}/profile", f"--screenshot={picture}"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)  # As root it will not start otherwise.
        command += [f"--window-size={max(side, 500)},{side * PAGES_PER_RUN + 200}"]
        command += [f"--force-device-scale-factor={ratio}", sheet.as_uri()]
        dump = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
        pixels = np.asarray(Image.open(picture).convert("RGB"))
    for index, labels in enumerate(json.loads(re.findall("<title>(.*?)</title>", dump)[0])):
        boxes = np.array(labels, np.float32).reshape(-1, 5) * np.float32((ratio, ratio, ratio, ratio, 1))
        yield (
            pixels[index * SIDE : (index + 1) * SIDE, :SIDE].copy(),
            boxes[(boxes[:, 1] < SIDE) & (boxes[:, 0] < SIDE)],
        )


def make_shard(shard: int) -> None:
    random.seed(f"pages {shard}")
    save_shard("pages", shard, [sample for ratio in PIXEL_RATIOS for sample in render(ratio)])
