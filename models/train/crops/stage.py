"""The small scene that one painted control stands in."""

import random
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image

from controls.plates import draw_plate, plate_style
from controls.theme import Theme, make_theme
from drawing.paint import Box, Size, any_colour, chance, cut, gradient, log_uniform, mean_colour, shade, textured
from drawing.scene import Scene
from drawing.scenery import scenery

# Scenery is slow to paint, so each piece of it is cut from many times.
WORLDS = 400


@dataclass(frozen=True)
class Stage:
    scene: Scene
    theme: Theme
    box: Box

    @property
    def image(self) -> Image.Image:
        return self.scene.image


@lru_cache(maxsize=WORLDS)
def _world(_: int) -> Image.Image:
    return scenery((384, 256))


def world(size: Size) -> Image.Image:
    return cut(_world(random.randrange(WORLDS)), size, log_uniform(0.8, 1.5))


def stage(width: float, height: float, playful: bool | None = None) -> Stage:
    """A backdrop with room for a control of this size in its middle."""
    width, height = max(5, round(width)), max(5, round(height))
    playful = chance(0.7) if playful is None else playful
    short, long = sorted((width, height))
    reach = round(long * 0.85 if long < 3.6 * short else 0) + 4
    across, down = (max(reach - length // 2, round(short * 0.8 + length * 0.05) + 4) for length in (width, height))
    size, roll, colour = (width + 2 * across, height + 2 * down), random.random(), any_colour()
    if not playful:
        image = Image.new("RGB", size, shade(colour, random.choice((1, 0.95, 0.85, 0.7, -0.85, -0.7, 0))))
    elif roll < 0.3:
        image = world(size)
    elif roll < 0.5:
        image = Image.blend(world(size), Image.new("RGB", size, colour), random.uniform(0.5, 0.9))
    elif roll < 0.65:
        image = textured(size, colour, random.uniform(0.1, 0.6))
    else:
        image = gradient(size, colour, shade(colour, random.uniform(-0.2, 0.2)))
    if playful and chance(0.12):  # The edge of a row or of a panel runs close by.
        gap = random.randint(2, 2 + short // 3)
        row = (random.choice((-9, across - gap)), down - gap, size[0] + 9, down + height + gap)
        draw_plate(image, plate_style(mean_colour(image), short, True), row)
    box = (across, down, across + width, down + height)
    theme = make_theme("latin", min(40, short * random.uniform(0.4, 0.75)), mean_colour(image, box), playful)
    return Stage(Scene(image), theme, box)


def inset(box: Box, across: float, down: float | None = None) -> Box:
    x, y = round(across), round(across if down is None else down)
    return box[0] + x, box[1] + y, max(box[0] + x + 2, box[2] - x), max(box[1] + y + 2, box[3] - y)


def moved(box: Box, across: int, down: int) -> Box:
    return box[0] + across, box[1] + down, box[2] + across, box[3] + down
