"""Windows drawn by GTK 3 in real themes, on a display of their own."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from drawing.scene import Sample, save_shard
from material.assets import CACHE, DEBIAN, ICON_PACKAGES, THEME_PACKAGES, files_of
from material.words import Script, phrase

SIDE = 512
WINDOWS_PER_SHARD = 50
THEMES = ("Adwaita", "Adwaita", "HighContrast", "Breeze", "Greybird", "Materia-compact", "Numix", "Yaru")
FAMILIES = ("Cantarell", "Noto Sans", "Ubuntu", "Open Sans", "Arimo", "Inter", "Carlito")


def environment(folder: str) -> dict[str, str]:
    """GTK sees the unpacked themes and our fonts, and none of the system's."""
    fonts = Path(folder, "fonts")
    fonts.mkdir()
    for family in (*FAMILIES, "Gothic A1"):
        for path in (CACHE / "fonts").glob(f"{family.lower().replace(' ', '-')}-[lk]*-400-normal.ttf"):
            (fonts / path.name).symlink_to(path)
    settings = Path(folder, "fonts.conf")
    settings.write_text(f"<fontconfig><dir>{fonts}</dir><cachedir>{folder}</cachedir></fontconfig>")
    shared = ":".join([*(str(DEBIAN / package / "usr/share") for package in THEME_PACKAGES), "/usr/share"])
    return {"PATH": os.environ["PATH"], "FONTCONFIG_FILE": str(settings), "XDG_DATA_DIRS": shared, "NO_AT_BRIDGE": "1"}


def _style(icon_sets: list[list[str]]) -> dict[str, object]:
    return {
        "icons": random.sample(random.choice(icon_sets), 60),
        "gtk_theme_name": random.choice(THEMES),
        "gtk_application_prefer_dark_theme": random.random() < 0.3,
        "gtk_font_name": f"{random.choice(FAMILIES)} {random.randint(8, 12)}",
        "gtk_xft_rgba": random.choice(("none", "rgb")),
        "gtk_xft_hintstyle": random.choice(("hintslight", "hintfull")),
    }


def make_shard(shard: int) -> None:
    random.seed(f"toolkit {shard}")
    script: Script = "hangul" if shard % 6 == 5 else "latin"
    icon_sets = [
        [str(path) for path in files_of([package], ".png") if path.parent.parent.name in ("32x32", "16x16", "silk")]
        for package in ICON_PACKAGES
    ]
    samples: list[Sample] = []
    with tempfile.TemporaryDirectory() as folder:
        request = {
            "seed": shard,
            "folder": folder,
            "side": SIDE,
            "short": [phrase(script, 12) for _ in range(500)],
            "long": [phrase(script, 30) for _ in range(500)],
            "styles": [_style([paths for paths in icon_sets if len(paths) >= 60]) for _ in range(WINDOWS_PER_SHARD)],
        }
        command = ["xvfb-run", "-a", "/usr/bin/python3", str(Path(__file__).with_name("toolkit_windows.py"))]
        subprocess.run(command, input=json.dumps(request), text=True, env=environment(folder), check=True, timeout=600)
        for index in range(WINDOWS_PER_SHARD):
            labels = np.array(json.loads(Path(folder, f"{index}.json").read_text()), np.float32).reshape(-1, 5)
            samples.append((np.asarray(Image.open(f"{folder}/{index}.png").convert("RGB")), labels))
    save_shard("toolkit", shard, samples)
