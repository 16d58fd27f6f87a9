"""Shards of painted crops."""

import random
from collections.abc import Callable, Iterator

from crops import pictures, values
from crops.crop import Crop, crop, save_shard
from drawing.lines import worn
from material.named_icons import Split

CROPS_PER_SHARD = 10_000
PAINTERS: dict[Callable[[Split], pictures.Painted], float] = {
    pictures.named_icon: 42,
    pictures.other_icon: 11,
    pictures.sprite: 7,
    pictures.swatch: 3,
    pictures.scenery: 3,
    pictures.key: 3,
    pictures.captioned_button: 5,
    pictures.tile: 1.5,
    pictures.readout: 3,
    values.check_box: 15,
    values.switch: 2.5,
    values.slider: 5,
    values.scroll_bar: 1.5,
    values.drop_down: 3,
    values.text_field: 2,
    values.tab: 1.5,
}


def _crops(split: Split) -> Iterator[Crop]:
    made = 0
    while made < CROPS_PER_SHARD:
        try:
            image, box, truth = random.choices(list(PAINTERS), list(PAINTERS.values()))[0](split)
        except OSError:  # FreeType rejects a few glyphs of the novelty fonts.
            continue
        made += 1
        yield crop(worn(image), box, truth)


def make_shard(split: Split, shard: int) -> None:
    random.seed(f"crops {split} {shard}")
    save_shard(f"painted-{split}", shard, _crops(split))
