"""The flat scenery of casual games. Its plain shapes with clean edges are what a plate is made of, too."""

import math
import random

from PIL import Image, ImageDraw

from drawing.paint import Colour, Size, any_colour, chance, gradient, log_uniform, mix, shade

Disc = tuple[float, float, float, float]


def _lobes(x: float, y: float, reach: float) -> list[Disc]:
    count, squash, spread = random.randint(2, 6), random.uniform(0.55, 1.05), random.uniform(0.45, 1)
    discs = []
    for index in range(count):
        radius = reach * random.uniform(0.55, 1) * (1 if 0 < index < count - 1 else 0.8)
        across, down = x + (index - count / 2) * spread * reach, y - radius * random.uniform(0, 0.6)
        discs.append((across - radius, down - radius * squash, across + radius, down + radius * squash))
    return discs


def puffs(world: Image.Image, colour: Colour, depth: float = 1) -> None:
    """Clouds, bushes or smoke, in the top `depth` of the picture."""
    draw, scale = ImageDraw.Draw(world, "RGBA"), log_uniform(12, 70)
    opacity, rim = random.choice((255, 255, 255, 150)), random.choice((0, 0, 0, 0, 2, 3))
    for _ in range(random.randint(2, 11)):
        discs = _lobes(
            random.uniform(-0.05, 1.05) * world.width,
            random.uniform(-0.03, depth) * world.height,
            scale * log_uniform(0.6, 1.6),
        )
        for left, top, right, bottom in discs if rim else []:
            draw.ellipse((left - rim, top - rim * (rim - 2), right + rim, bottom + rim * 2), shade(colour, -0.15 * rim))
        for disc in discs:
            draw.ellipse(disc, (*colour, opacity))


def _ridge(world: Image.Image, level: float, colour: Colour) -> None:
    swell, length, phase = log_uniform(6, 60), log_uniform(30, 200), random.uniform(0, 7)
    step = random.choice((4, 4, 20, round(length)))
    crest = [(x, level + swell * math.sin(x / length + phase)) for x in range(-step, world.width + step, step)]
    ImageDraw.Draw(world).polygon([(0, world.height), *crest, world.size], colour)


def _trees(world: Image.Image, level: float, leaves: Colour) -> None:
    draw, scale, manner, bark = ImageDraw.Draw(world), log_uniform(8, 45), random.randrange(3), any_colour()
    for _ in range(random.randint(1, 12)):
        x, y = random.uniform(0, world.width), random.uniform(level, world.height)
        reach, colour = scale * log_uniform(0.7, 1.4), shade(leaves, random.uniform(-0.3, 0.2))
        draw.rectangle((x - reach / 6, y - reach * 1.2, x + reach / 6, y), bark)
        if manner == 0:
            draw.circle((x, y - 1.8 * reach), reach, colour)
        elif manner == 1:
            for disc in _lobes(x + reach / 4, y - 1.3 * reach, reach * 0.7):
                draw.ellipse(disc, colour)
        else:
            for tier in range(random.randint(1, 3)):
                foot, half = y - reach * (0.6 + 0.7 * tier), reach * (1 - 0.2 * tier)
                draw.polygon([(x - half, foot), (x + half, foot), (x, foot - 2 * half)], colour)


def landscape(size: Size) -> Image.Image:
    zoom = random.choice((1, 2))  # Drawn large and reduced, its edges are smooth.
    sky = mix(any_colour(), (110, 175, 235), random.choice((0, 0.6, 0.9)))
    horizon = shade(sky, random.uniform(-0.2, 0.6))
    world = gradient((size[0] * zoom, size[1] * zoom), sky, horizon)
    if chance(0.4):
        place = random.uniform(0, world.width), random.uniform(0, world.height / 2)
        ImageDraw.Draw(world).circle(place, log_uniform(14, 60) * zoom, mix((255, 235, 150), any_colour(), 0.3))
    for _ in range(random.choice((0, 1, 1, 1, 2)) * zoom):
        puffs(world, shade(sky, random.uniform(0.35, 1)), random.uniform(0.4, 1))
    land = mix(any_colour(), (70, 150, 80), random.choice((0, 0.7)))
    for level in sorted(random.uniform(0.55, 0.95) * world.height for _ in range(random.randint(0, 3))):
        land = shade(land, random.uniform(-0.3, 0.1))
        _ridge(world, level, land)
        if chance(0.4):
            _trees(world, level, mix(land, any_colour(), 0.4))
    return world.reduce(zoom)
