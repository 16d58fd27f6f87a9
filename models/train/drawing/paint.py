"""Colours, fills and masks: what lettering, plates and scenery are painted with."""

import colorsys
import math
import random

import numpy as np
from PIL import Image

from material.art import pick_art

Colour = tuple[int, int, int]
Size = tuple[int, int]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)


def chance(probability: float) -> bool:
    return random.random() < probability


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def shade(colour: Colour, amount: float) -> Colour:
    """Lighter for a positive amount, darker for a negative one."""
    return mix(colour, WHITE if amount > 0 else BLACK, abs(amount))


def any_colour() -> Colour:
    saturation = random.choice((0, random.uniform(0, 0.25), random.random(), random.uniform(0.5, 1)))
    value = random.choice((random.uniform(0, 0.3), random.random(), random.uniform(0.5, 1), random.uniform(0.9, 1)))
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(random.random(), saturation, value))
    return red, green, blue


def contrasting(ground: Colour, least: float = 70) -> Colour:
    while True:
        colour = random.choice((WHITE, BLACK, any_colour(), any_colour(), any_colour()))
        if abs(brightness(colour) - brightness(ground)) >= least:
            return colour


def mean_colour(image: Image.Image, box: Box | None = None) -> Colour:
    part = image.crop(box) if box else image
    red, green, blue = part.resize((1, 1), Image.Resampling.BOX).tobytes()[:3]
    return red, green, blue


def gradient(size: Size, *stops: Colour, across: bool = False) -> Image.Image:
    length = size[0] if across else size[1]
    ramp = np.stack(
        [
            np.interp(np.linspace(0, len(stops) - 1, length), range(len(stops)), part)
            for part in zip(*stops, strict=True)
        ],
        1,
    )
    line = ramp.astype(np.uint8)[None] if across else ramp.astype(np.uint8)[:, None]
    return Image.fromarray(line).resize(size, Image.Resampling.NEAREST)


def cut(image: Image.Image, size: Size, zoom: float) -> Image.Image:
    """A random part of the picture, magnified by `zoom` or by as much as it takes to fill `size`."""
    zoom = max(zoom, size[0] / image.width, size[1] / image.height) * 1.001
    width, height = size[0] / zoom, size[1] / zoom
    left, top = random.uniform(0, image.width - width), random.uniform(0, image.height - height)
    return image.resize(size, Image.Resampling.BILINEAR, (left, top, left + width, top + height))


def tiled(tile: Image.Image, size: Size) -> Image.Image:
    repeats = (size[1] // tile.height + 1, size[0] // tile.width + 1, 1)
    return Image.fromarray(np.tile(np.asarray(tile.convert("RGB")), repeats)[: size[1], : size[0]])


def textured(size: Size, colour: Colour, strength: float) -> Image.Image:
    grain = cut(pick_art(random.choice(("texture", "backdrop"))), size, log_uniform(0.5, 2))
    return Image.blend(Image.new("RGB", size, colour), grain, strength)


def dilate(mask: Image.Image, radius: int) -> Image.Image:
    pixels = np.asarray(mask)
    for step in range(radius):
        wide = pixels.copy()
        np.maximum(wide[:, 1:], pixels[:, :-1], out=wide[:, 1:])
        np.maximum(wide[:, :-1], pixels[:, 1:], out=wide[:, :-1])
        source = pixels if step % 2 else wide.copy()  # Squares and diamonds in turn make a rough disc.
        np.maximum(wide[1:], source[:-1], out=wide[1:])
        np.maximum(wide[:-1], source[1:], out=wide[:-1])
        pixels = wide
    return Image.fromarray(pixels)


def faded(mask: Image.Image, opacity: float) -> Image.Image:
    return mask if opacity >= 1 else Image.fromarray((np.asarray(mask) * np.float32(opacity)).astype(np.uint8))


def coat(layer: Image.Image, fill: Colour | Image.Image, mask: Image.Image, offset: Size = (0, 0)) -> None:
    """Paints through a mask onto a transparent layer."""
    top = fill.convert("RGBA") if isinstance(fill, Image.Image) else Image.new("RGBA", mask.size, fill)
    top.putalpha(mask)
    layer.alpha_composite(top, offset)


def fitted(image: Image.Image, size: Size) -> Image.Image:
    factor = min(size[0] / image.width, size[1] / image.height)
    target = (max(2, round(image.width * factor)), max(2, round(image.height * factor)))
    return image.resize(target, Image.Resampling.NEAREST if factor > 1.5 and chance(0.5) else Image.Resampling.BICUBIC)
