"""The library of pictures that scenes are made of, cut from other games' art and from icon themes."""

import pickle
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from scipy import ndimage

from material.assets import ART_PACKAGES, CACHE, ICON_PACKAGES, files_of

Shelf = Literal["backdrop", "texture", "sprite", "icon", "symbol"]

LIBRARY = CACHE / "art.pickle"
# Art with lettering or controls in it would be learnt as scenery.
INTERFACE = re.compile(
    r"gui|button|btn|font|menu|logo|icon|title|interface|theme[s]?/gui|/ui|hud|help|credit|intro|sign|flag|letter|"
    r"char|editor|frontend|preview|screenshot|doc/|cursor|number|text[^u]|brief|demo|locale|mask|map\.png|tutorial|poster|paper|list",
    re.IGNORECASE,
)
COLOURED_SETS = {"noto", "fluent-emoji-flat", "flat-color-icons", "fluent-color", "fluent-emoji", "emojione-v1"}
# Keeps a package with thousands of animation frames from crowding out the rest.
FILES_PER_PACKAGE = 700
SPRITES_PER_FILE = 40


def _pieces(image: Image.Image) -> Iterator[Image.Image]:
    """The separate figures of a sprite sheet."""
    labels, _ = ndimage.label(np.asarray(image.getchannel("A")) > 40)
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    boxes = [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) >= 14]
    for box in random.sample(boxes, min(len(boxes), SPRITES_PER_FILE)):
        piece = image.crop(box)
        piece.thumbnail((400, 400))
        yield piece


def _open(path: Path) -> Image.Image | None:
    try:
        return Image.open(path).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        return None


def _scenery(package: str) -> Iterator[tuple[Shelf, Image.Image]]:
    paths = [
        path for path in files_of([package], ".png", ".jpg") if not INTERFACE.search(str(path).split(package, 1)[1])
    ]
    large = [path for path in paths if path.stat().st_size > 60_000][:250]
    for path in sorted({*large, *random.sample(paths, min(len(paths), FILES_PER_PACKAGE))}):
        image = _open(path)
        if image is None or min(image.size) < 16:
            continue
        if np.asarray(image.getchannel("A")).mean() < 245:
            yield from (("sprite", piece) for piece in _pieces(image))
        elif np.asarray(image.convert("L")).std() > 4:
            image.thumbnail((1100, 1100))
            yield "backdrop" if min(image.size) >= 380 else "texture", image.convert("RGB")


def _icons() -> Iterator[tuple[Shelf, str, Image.Image]]:
    themed = [path for path in files_of(ICON_PACKAGES, ".png") if re.search(r"silk|/(22x22|32x32|64x64)/", str(path))]
    games = [
        path
        for path in files_of(ART_PACKAGES, ".png")
        if re.search(r"icons/|/buildings/|/it_|/Hats/|/outfit/|/goods/", str(path))
    ]
    rendered = sorted((CACHE / "icons").glob("*/*.png"))
    for group, paths in (
        ("themes", random.sample(themed, 2000)),
        ("games", random.sample(games, min(1500, len(games)))),
        ("", rendered),
    ):
        for path in paths:
            image = _open(path)
            if image is None or not image.getbbox():
                continue
            image = image.crop(image.getbbox())
            image.thumbnail((128, 128))
            if min(image.size) >= 10 and max(image.size) <= 2.6 * min(image.size):
                yield (
                    "icon" if group or path.parent.name in COLOURED_SETS else "symbol",
                    group or path.parent.name,
                    image,
                )


@cache
def _library() -> dict[Shelf, list[list[Image.Image]]]:
    if not LIBRARY.exists():
        state = random.getstate()
        random.seed(0)
        shelves: dict[Shelf, dict[str, list[Image.Image]]] = defaultdict(lambda: defaultdict(list))
        for package in ART_PACKAGES:
            for shelf, image in _scenery(package):
                shelves[shelf][package].append(image)
        for shelf, group, image in _icons():
            shelves[shelf][group].append(image)
        LIBRARY.write_bytes(pickle.dumps({shelf: list(groups.values()) for shelf, groups in shelves.items()}))
        random.setstate(state)
    library: dict[Shelf, list[list[Image.Image]]] = pickle.loads(LIBRARY.read_bytes())
    return library


def pick_group(shelf: Shelf) -> list[Image.Image]:
    """Pictures from one source, which therefore share a style."""
    groups = _library()[shelf]
    return random.choices(groups, [len(group) ** 0.5 for group in groups])[0]


def pick_art(shelf: Shelf) -> Image.Image:
    return random.choice(pick_group(shelf))
