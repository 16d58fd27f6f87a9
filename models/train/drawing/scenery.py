"""Game worlds with nothing to click in them: the detector's negatives."""

import random

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from drawing.cartoon import landscape, puffs
from drawing.paint import Size, any_colour, chance, cut, fitted, gradient, log_uniform, mix, shade, textured, tiled
from material.art import pick_art, pick_group


def _tile(side: int) -> Image.Image:
    return pick_art("texture").resize((side, side), Image.Resampling.BILINEAR)


def _sky(size: Size) -> Image.Image:
    roll, colour = random.random(), any_colour()
    if roll < 0.45:
        return cut(pick_art("backdrop"), size, log_uniform(0.6, 2))
    if roll < 0.7:
        return tiled(_tile(round(log_uniform(24, 300))), size)
    if roll < 0.8:
        return textured(size, colour, random.uniform(0.1, 0.6))
    return gradient(size, colour, mix(colour, any_colour(), 0.6), mix(colour, any_colour(), 0.8), across=chance(0.2))


def _terrain(world: Image.Image) -> None:
    """Floors and walls seen in perspective."""
    width, height = world.size
    for _ in range(random.randint(1, 4)):
        lean, depth = random.uniform(-0.8, 0.8), random.uniform(0.001, 0.004)
        view = (1, lean, 100, -lean / 2, 2, 300, random.uniform(0, 0.001), depth)
        plane = tiled(_tile(round(log_uniform(16, 120))), (2 * width, 2 * height))
        plane = plane.transform(world.size, Image.Transform.PERSPECTIVE, view, Image.Resampling.NEAREST)
        outline = Image.new("1", world.size)
        corners = [(random.uniform(-0.3, 1.3) * width, random.uniform(0, 1.3) * height) for _ in range(4)]
        ImageDraw.Draw(outline).polygon(corners, 1)
        world.paste(plane.transpose(Image.Transpose.FLIP_TOP_BOTTOM), mask=outline)


def _scatter(world: Image.Image) -> None:
    """From a few large figures to a dense town or wood."""
    group, scale = pick_group("sprite"), log_uniform(14, 220)
    kinds = [random.choice(group) for _ in range(random.randint(2, 25))]
    sprites = [
        fitted(kind, (side, side))
        for kind in kinds
        for side in [round(min(scale * log_uniform(0.6, 1.6), 2 * max(kind.size)))]
    ]
    count = min(1200, round(log_uniform(0.03, 2) * world.width * world.height / scale**2) + 1)
    for y in sorted(random.randrange(-40, world.height) for _ in range(count)):
        sprite = random.choice(sprites)
        world.paste(sprite, (random.randrange(-40, world.width), y), sprite)


def _platforms(world: Image.Image) -> None:
    side = round(log_uniform(16, 64))
    tiles = [_tile(side) for _ in range(3)]
    for _ in range(random.randint(2, 9)):
        size = (side * random.randint(2, 14), side * random.choice((1, 1, 2, 3, 6)))
        world.paste(
            tiled(random.choice(tiles), size),
            (random.randrange(-4, world.width // side) * side, random.randint(0, world.height // side) * side),
        )


def _shapes(world: Image.Image) -> None:
    """Facets, roads, stars and blobs."""
    draw, colour, kind = ImageDraw.Draw(world, "RGBA"), any_colour(), random.randrange(4)
    for _ in range(random.randint(3, 25) * (8 if kind == 2 else 1)):
        x, y, reach = random.randrange(world.width), random.randrange(world.height), log_uniform(30, 400)
        fill = (*shade(colour, random.uniform(-0.6, 0.6)), random.choice((255, 255, 120)))
        if kind == 0:
            corners = [
                (x + random.uniform(-reach, reach), y + random.uniform(-reach, reach))
                for _ in range(random.randint(3, 4))
            ]
            draw.polygon(corners, fill, shade(colour, 0.6) if chance(0.4) else None, random.randint(1, 3))
        elif kind == 1:
            slope = random.choice((0.5, -0.5, random.uniform(-3, 3)))
            for lane in range(random.randint(1, 4)):
                draw.line((x, y + 5 * lane, x + reach, y + 5 * lane + reach * slope), fill, random.randint(1, 4))
        else:
            radius = random.uniform(0.5, 3) if kind == 2 else reach / 2
            draw.ellipse((x - radius, y - radius * 0.7, x + radius, y + radius * 0.7), fill)


def _smoke(world: Image.Image) -> None:
    puffs(world, shade(any_colour(), random.random()))


def scenery(size: Size) -> Image.Image:
    is_cartoon = chance(0.14)
    world = landscape(size) if is_cartoon else _sky(size).convert("RGB")
    layers = ((_terrain, 0.15), (_shapes, 0.3), (_smoke, 0.08), (_platforms, 0.22), (_scatter, 0.65), (_scatter, 0.3))
    for layer, probability in layers:
        if chance(probability / 4 if is_cartoon else probability):
            layer(world)
    if chance(0.07):
        world = world.filter(ImageFilter.BoxBlur(random.uniform(1, 5)))
    if chance(0.3):
        world = ImageEnhance.Brightness(world).enhance(log_uniform(0.35, 1.7))
    return world
