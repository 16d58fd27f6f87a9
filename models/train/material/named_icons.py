"""Icons with a known meaning, from many sets. Some sets are held out, to choose the thresholds and to measure."""

import json
import pickle
import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from PIL import Image

from material.assets import CACHE, DEADLINE_S, HERE, ICON_PACKAGES, NAMED_ICON_PACKAGES, NPM, files_of
from material.meanings import NO_MEANING, meaning_of

Split = Literal["train", "unseen"]

LIBRARY = CACHE / "named-icons.pickle"
SIDE = 64
COLLECTION = NPM / "@iconify" / "json"
# No held-out set is a restyled copy of a set that is trained on.
SETS: dict[Split, list[str]] = {
    "train": """
    material-symbols ic mdi solar tabler boxicons mingcute ri mynaui iconamoon iconoir lucide uil tdesign majesticons gg
    flowbite basil pixelarticons pixel proicons typcn prime fe hugeicons lets-icons mage stash icon-park-solid carbon
    ion ant-design gravity-ui cil bi fluent ph glyphs glyphs-poly teenyicons clarity octicon memory zondicons heroicons
    f7 pepicons-pop pepicons-print pepicons-pencil fa7-solid fa picon dinkie-icons doodle-icons fluent-color icon-park
    streamline-color streamline-plump-color streamline-ultimate-color withicons-skeuo withicons-sticker withicons-retro
    withicons-clay withicons-gothic withicons-glass withicons-soft3d openmoji noto noto-v1 fluent-emoji-flat
    fluent-emoji-high-contrast emojione emojione-monotone emojione-v1 fxemoji game-icons flat-color-icons entypo
    foundation raphael fontisto subway oi wpf el whh si-glyph ls at-icons
    """.split(),  # noqa: SIM905
    "unseen": "akar-icons eva jam vaadin uiw twemoji marketeq radix-icons grommet-icons".split(),  # noqa: SIM905
}
UNSEEN_THEME = "lxde-icon-theme"
# A set with a dozen weights of each icon would crowd out the rest.
MOST_OF_A_MEANING = 6
MOST_WITHOUT_MEANING = 200


@dataclass(frozen=True)
class Icon:
    image: Image.Image
    tinted: bool
    """It has one colour, which the painter chooses."""


def _some[Entry](named: list[tuple[str, Entry]]) -> Iterator[tuple[str, Entry]]:
    grouped: dict[str, list[Entry]] = defaultdict(list)
    for name, entry in named:
        if meaning := meaning_of(name):
            grouped[meaning].append(entry)
    for meaning, entries in grouped.items():
        most = MOST_WITHOUT_MEANING if meaning == NO_MEANING else MOST_OF_A_MEANING
        yield from ((meaning, entry) for entry in random.sample(entries, min(most, len(entries))))


def _vector_icons(name: str) -> Iterator[tuple[str, Icon]]:
    collection = json.loads((COLLECTION / "json" / f"{name}.json").read_text())
    chosen = list(_some([(key, icon) for key, icon in collection["icons"].items() if "skin" not in key]))
    documents = []
    for _, icon in chosen:
        view = {"left": 0, "top": 0, "width": 16, "height": 16} | collection | icon
        documents.append(
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{SIDE}" '
            f'height="{SIDE}" viewBox="{view["left"]} {view["top"]} {view["width"]} {view["height"]}" color="#fff">'
            f"{icon['body']}</svg>"
        )
    command = ["node", "--import", "tsx", "material/rasterise.ts"]
    request = json.dumps(documents).encode()
    pixels = subprocess.run(
        command, input=request, cwd=HERE, capture_output=True, check=True, timeout=DEADLINE_S
    ).stdout
    length = 4 * SIDE * SIDE
    for index, (meaning, _) in enumerate(chosen):
        image = Image.frombytes("RGBA", (SIDE, SIDE), pixels[index * length : (index + 1) * length])
        yield meaning, Icon(image, not collection["info"].get("palette"))


def _theme_icons(package: str) -> Iterator[tuple[str, Icon]]:
    sizes = {"16x16", "22x22", "24x24", "32x32", "48x48", "16", "24", "32", "48"}
    paths = [path for path in files_of([package], ".png") if sizes & set(path.parts) and "animations" not in path.parts]
    for meaning, path in _some([(path.stem, path) for path in paths]):
        yield meaning, Icon(Image.open(path).convert("RGBA"), False)


def _gather(split: Split) -> dict[str, list[Icon]]:
    themes = [name for name in ICON_PACKAGES + NAMED_ICON_PACKAGES if (name == UNSEEN_THEME) == (split == "unseen")]
    icons: dict[str, list[Icon]] = defaultdict(list)
    for source in [*map(_vector_icons, SETS[split]), *map(_theme_icons, themes)]:
        for meaning, icon in source:
            if box := icon.image.getchannel("A").point(lambda alpha: 255 * (alpha > 24)).getbbox():
                icons[meaning].append(Icon(icon.image.crop(box), icon.tinted))
    return dict(icons)


@cache
def named_icons(split: Split) -> dict[str, list[Icon]]:
    """The icons of each meaning."""
    if not LIBRARY.exists():
        state = random.getstate()
        random.seed(0)
        LIBRARY.write_bytes(pickle.dumps({name: _gather(name) for name in SETS}))
        random.setstate(state)
    library: dict[Split, dict[str, list[Icon]]] = pickle.loads(LIBRARY.read_bytes())
    return library[split]
