"""The face of a button or a panel, from flat to ornate."""

import math
import random
from dataclasses import dataclass
from typing import Literal

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from drawing.paint import (
    BLACK,
    WHITE,
    Box,
    Colour,
    Size,
    any_colour,
    chance,
    coat,
    contrasting,
    cut,
    faded,
    fitted,
    gradient,
    log_uniform,
    mean_colour,
    mix,
    shade,
)
from material.art import pick_art

Shape = Literal["square", "rounded", "pill", "chamfered", "pointed", "slanted", "rough"]
Fill = Literal["flat", "shaded", "glossy", "textured"]
Edge = Literal["none", "line", "bevel", "ornate", "lip", "candy"]


@dataclass(frozen=True)
class Plate:
    shape: Shape
    fill: Fill
    edge: Edge
    colour: Colour
    edge_colour: Colour
    thickness: int
    radius: float
    opacity: float = 1
    relief: float = 0.5
    shadow: int = 0
    grain: Image.Image | None = None
    stud: Image.Image | None = None
    """An ornament for the corners or the ends."""
    frame: Image.Image | None = None
    """The wood, stone or metal of an ornate edge."""
    fades: bool = False
    """It thins out towards its ends."""


def plate_style(ground: Colour, scale: float, playful: bool) -> Plate:
    """`scale` is the size of the text that goes with it."""
    shapes: tuple[Shape, ...] = ("square", "rounded", "pill", "chamfered", "pointed", "slanted", "rough")
    fills: tuple[Fill, ...] = ("flat", "shaded", "glossy", "textured")
    edges: tuple[Edge, ...] = ("none", "line", "bevel", "ornate", "lip", "candy")
    shape = random.choices(shapes, (36, 32, 12, 6, 4, 4, 6) if playful else (25, 58, 17, 0, 0, 0, 0))[0]
    fill = random.choices(fills, (38, 24, 18, 20) if playful else (80, 18, 2, 0))[0]
    edge = random.choices(edges, (16, 26, 22, 20, 7, 9) if playful else (42, 48, 8, 0, 2, 0))[0]
    colour = (
        any_colour()
        if chance(0.6 if playful else 0.3)
        else shade(ground, random.choice((-1, 1)) * random.uniform(0, 0.3))
    )
    grain = pick_art("texture") if fill == "textured" else None
    if grain:
        grain = Image.blend(Image.new("RGB", grain.size, colour), grain, random.uniform(0.25, 0.8))
        colour = mean_colour(grain)
    if edge in ("none", "lip") and max(abs(a - b) for a, b in zip(colour, ground, strict=True)) < 14:
        colour = mix(colour, contrasting(ground), random.uniform(0.12, 0.4))
    edge_colour = (
        contrasting(colour, 50)
        if chance(0.5 if playful else 0.25)
        else mix(colour, contrasting(colour, 100), random.uniform(0.2, 0.6))
    )
    thickness = max(
        1, round(scale * random.uniform(0.02, 0.16 if playful else 0.08) * (1.8 if edge == "ornate" else 1))
    )
    return Plate(
        *(shape, fill, edge, colour, edge_colour, thickness, scale * log_uniform(0.15, 0.8)),
        opacity=random.uniform(0.45, 0.9) if playful and chance(0.2) else 1,
        shadow=max(1, round(scale * random.uniform(0.05, 0.2))) if chance(0.25) else 0,
        relief=random.uniform(0.15, 0.65),
        grain=grain,
        stud=pick_art("sprite") if edge == "ornate" and chance(0.3) else None,
        frame=pick_art("texture") if edge == "ornate" and chance(0.4) else None,
        fades=playful and edge in ("none", "line") and chance(0.08),
    )


def _corners(shape: Shape, box: Box, radius: float) -> list[tuple[float, float]]:
    left, top, right, bottom = box
    slope, middle = min(right - left, bottom - top) * 0.28, (top + bottom) / 2
    if shape == "pointed":
        return [
            (left, middle),
            (left + slope, top),
            (right - slope, top),
            (right, middle),
            (right - slope, bottom),
            (left + slope, bottom),
        ]
    if shape == "slanted":
        return [(left + slope, top), (right, top), (right - slope, bottom), (left, bottom)]
    c = min(radius, slope)
    ring = [
        (left + c, top),
        (right - c, top),
        (right, top + c),
        (right, bottom - c),
        (right - c, bottom),
        (left + c, bottom),
        (left, bottom - c),
        (left, top + c),
    ]
    if shape == "chamfered":
        return ring
    sides = zip(ring, ring[1:] + ring[:1], strict=True)
    points = [(a[0] + (b[0] - a[0]) * step / 5, a[1] + (b[1] - a[1]) * step / 5) for a, b in sides for step in range(5)]
    return [
        (x + 0.25 * c * math.sin(7.1 * i * i + right), y + 0.25 * c * math.sin(3.3 * i * i + bottom))
        for i, (x, y) in enumerate(points)
    ]


def _silhouette(plate: Plate, size: Size, inset: int) -> Image.Image:
    zoom = 1 if plate.shape == "square" or min(size) > 150 else 2
    mask = Image.new("L", (size[0] * zoom, size[1] * zoom))
    inset = min(inset, (min(size) - 2) // 2) * zoom
    box, draw = (inset, inset, mask.width - 1 - inset, mask.height - 1 - inset), ImageDraw.Draw(mask)
    if plate.shape == "square":
        draw.rectangle(box, 255)
    elif plate.shape in ("rounded", "pill"):
        radius = min(size) / 2 if plate.shape == "pill" else min(plate.radius, min(size) / 3)
        draw.rounded_rectangle(box, max(0, int(radius * zoom - inset - 1)), 255)
    else:
        draw.polygon(_corners(plate.shape, box, plate.radius * zoom), 255)
    return mask.reduce(zoom)


def _face(plate: Plate, size: Size) -> Image.Image:
    colour = plate.colour
    if plate.grain:
        return cut(plate.grain, size, 1)
    if plate.fill == "shaded":
        return gradient(size, shade(colour, 0.25), colour, shade(colour, -0.2))
    if plate.fill == "glossy":
        return gradient(size, *(shade(colour, amount) for amount in (0.6, 0.45, 0.35, 0.3, -0.1, -0.05, 0, 0.15)))
    return Image.new("RGB", size, colour)


def _draw_edge(layer: Image.Image, plate: Plate, outer: Image.Image) -> None:
    size = layer.size
    thickness = min(plate.thickness, max(1, min(size) // 7))

    def rim(across: int, down: int) -> Image.Image:
        return ImageChops.subtract(outer, outer.crop((-across, -down, size[0] - across, size[1] - down)))

    def ring(width: int) -> Image.Image:
        return ImageChops.subtract(outer, _silhouette(plate, size, width))

    if plate.edge == "bevel":
        coat(layer, shade(plate.colour, plate.relief), rim(thickness, thickness))
        coat(layer, shade(plate.colour, -plate.relief), rim(-thickness, -thickness))
    elif plate.edge == "lip":
        coat(layer, shade(plate.colour, -0.4), rim(0, -2 * thickness))
    elif plate.edge == "line":
        coat(layer, plate.edge_colour, ring(thickness))
    elif plate.edge == "candy":
        coat(layer, shade(plate.colour, -0.35), rim(0, -3 * thickness))
        coat(layer, shade(plate.colour, 0.55), rim(0, 2 * thickness))
        coat(layer, plate.edge_colour if plate.shadow else shade(plate.colour, -0.8), ring(thickness))
        unit = min(size) / 10
        ImageDraw.Draw(layer).ellipse((2 * unit, 1.6 * unit, 3.5 * unit, 2.6 * unit), shade(plate.colour, 0.85))
    elif plate.edge == "ornate":
        metal = gradient(size, shade(plate.edge_colour, 0.5), plate.edge_colour, shade(plate.edge_colour, -0.4))
        coat(layer, BLACK if plate.thickness % 2 else WHITE, faded(ring(thickness + 1 + thickness // 3), 0.6))
        coat(layer, Image.blend(metal, cut(plate.frame, size, 1), 0.6) if plate.frame else metal, ring(thickness))
        coat(layer, shade(plate.edge_colour, -0.7), ring(1))


def draw_plate(image: Image.Image, plate: Plate, box: Box, picture: Image.Image | None = None) -> None:
    size = (max(3, box[2] - box[0]), max(3, box[3] - box[1]))
    outer, layer = _silhouette(plate, size, 0), Image.new("RGBA", size)
    if plate.shadow and plate.opacity == 1:
        reach = plate.shadow
        shadow = outer.crop((-2 * reach, -2 * reach, size[0] + 2 * reach, size[1] + 2 * reach))
        corner = (box[0] - 2 * reach + reach // 2, box[1] - reach)
        image.paste(BLACK, corner, faded(shadow.filter(ImageFilter.BoxBlur(reach)), 0.45))
    coat(layer, picture.resize(size) if picture else _face(plate, size), faded(outer, plate.opacity))
    _draw_edge(layer, plate, outer)
    if plate.fades and size[0] > 3 * size[1]:
        ramp = gradient(size, (70, 70, 70), WHITE, WHITE, WHITE, (70, 70, 70), across=True).convert("L")
        layer.putalpha(ImageChops.multiply(layer.getchannel("A"), ramp))
    image.paste(layer, box[:2], layer)
    if plate.stud and min(size) > 24:
        at_ends = plate.thickness % 2 == 0 and size[0] > 3 * size[1] and size[1] < 90
        stud = fitted(plate.stud, (size[1] // 2, size[1]) if at_ends else (min(size[1] // 3, 40),) * 2)
        heights = [(box[1] + box[3] - stud.height) // 2] if at_ends else [box[1] - 2, box[3] - stud.height + 2]
        for x in (box[0] - 2, box[2] - stud.width + 2):
            for y in heights:
                image.paste(stud, (x, y), stud)
