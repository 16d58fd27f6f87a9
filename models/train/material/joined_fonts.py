"""Fontsource cuts a font into a file for each script. A line of Polish or Russian needs several of them in one."""

import io
from pathlib import Path

from fontTools.merge import Merger
from fontTools.ttLib import TTFont

from material.assets import CACHE

SUBSETS = ("latin-ext", "vietnamese", "cyrillic")
KEPT_TABLES = {"GlyphOrder", "head", "hhea", "maxp", "OS/2", "hmtx", "cmap", "loca", "glyf", "name", "post"}


def _outlines(path: Path) -> io.BytesIO:
    font, file = TTFont(path), io.BytesIO()
    for tag in set(font.keys()) - KEPT_TABLES:
        del font[tag]
    font.flavor = None
    font.save(file)
    file.seek(0)
    return file


def joined(latin: Path) -> Path | None:
    """The font of this Latin file with its other subsets, if it has any."""
    parts = [path for subset in SUBSETS if (path := latin.with_name(latin.name.replace("latin", subset))).exists()]
    target = CACHE / "fonts" / f"{latin.stem}-joined.ttf"
    if not parts or "glyf" not in TTFont(latin, lazy=True):
        return None
    if not target.exists():
        Merger().merge([_outlines(path) for path in (latin, *parts)]).save(target)
    return target
