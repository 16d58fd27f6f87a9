"""One line of text in a style: plain, pixel, outlined, hollow, shadowed, glowing or shaded."""

import random
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage

from drawing.paint import BLACK, Box, Colour, any_colour, chance, coat, contrasting, dilate, faded, gradient, mix, shade
from material.fonts import Font, Kind, face, pick_font
from material.unread_words import needs_shaping
from material.words import Script
from material.world_words import phrase

# Below these sizes, in pixels, a person cannot read the text either.
SMALLEST: dict[Kind, int] = {"plain": 9, "display": 13, "novelty": 18, "pixel": 8}
SMALLEST_CJK = 11
ALPHABETIC: tuple[Script, ...] = ("latin", "accented", "cyrillic", "segments", "greek", "hebrew")


@dataclass(frozen=True)
class TextStyle:
    script: Script
    font: Font
    size: int
    colour: Colour
    zoom: float = 1
    """How much a pixel font is enlarged."""
    smooth: bool = True
    spacing: float = 0
    stretch: float = 1
    heavy: bool = False
    outline: int = 0
    outline_colour: Colour = BLACK
    hollow: bool = False
    shadow: int = 0
    shadow_blur: float = 0
    shadow_colour: Colour = BLACK
    foot_colour: Colour | None = None
    quirks: int = 0
    """The seed of an invented font, some of whose letters come from other fonts or from the other case."""
    wobble: float = 0
    """How far the letters are bent, as a share of their size."""
    fat: float = 0
    """How many pixels the strokes swell by on each side."""
    slant: float = 0
    bounce: float = 0
    """How far each letter strays from the baseline, as a share of its size."""
    depth: int = 0
    """How far the outline is drawn out to one side, as on block letters."""

    @property
    def height(self) -> int:
        return round(self.size * self.zoom) + 2 * self.outline


@dataclass(frozen=True)
class Lettering:
    image: Image.Image
    ink: Box
    """The letters with their outline, without shadow or glow."""
    text: str

    @property
    def width(self) -> int:
        return self.ink[2] - self.ink[0]

    @property
    def height(self) -> int:
        return self.ink[3] - self.ink[1]


def _outlined(style: TextStyle, ground: Colour) -> TextStyle:
    size = style.size * style.zoom
    colour = style.colour if chance(0.5) else any_colour()
    rim = contrasting(colour, 90)
    if chance(0.2):  # The outline alone sets these letters off from what is behind them.
        rim = contrasting(ground, 60)
        colour = mix(ground, any_colour(), random.uniform(0, 0.15))
    width = max(1, round(size * random.uniform(0.03, 0.1)))
    return replace(
        style,
        colour=colour,
        outline=width,
        outline_colour=rim,
        spacing=style.spacing + random.choice((0, 0, width, width, 2 * width)) / style.zoom,
        heavy=size >= 18 and chance(0.3),
        depth=random.randint(1, 1 + width) if chance(0.25) else 0,
    )


def _hollowed(style: TextStyle, ground: Colour) -> TextStyle:
    """Fat letters with a thin line around them, and what is behind showing through."""
    return replace(
        style,
        hollow=True,
        heavy=chance(0.4),
        fat=style.fat or style.size * random.choice((0, random.uniform(0.02, 0.08))),
        outline=max(1, round(style.size * random.uniform(0.02, 0.05))),
        outline_colour=contrasting(ground, 45),
        spacing=style.spacing + random.choice((0, 1, 2, 3)),
        depth=random.choice((0, 0, 1, 1, 2)),
    )


def _with_effects(style: TextStyle, ground: Colour) -> TextStyle:
    size = style.size * style.zoom
    if style.size >= 17 and style.script == "latin" and style.font.kind != "pixel" and chance(0.22):
        style = _hollowed(style, ground)
    elif size >= (13 if style.script in ALPHABETIC else 17) and chance(0.42):
        style = _outlined(style, ground)
    if chance(0.45):
        offset = max(1, round(size * random.uniform(0.02, 0.09)))
        blur = random.choice((0, 0, 0, size * random.uniform(0.04, 0.15)))
        style = replace(
            style,
            shadow=offset,
            shadow_blur=blur,
            shadow_colour=contrasting(style.colour, 80) if chance(0.5) else BLACK,
        )
        if style.hollow:
            style = replace(style, shadow=1, shadow_colour=contrasting(style.outline_colour, 80))
        elif sum(style.colour) < 200 and not style.outline:
            style = replace(style, shadow_colour=shade(ground, 0.5))
    if size >= 15 and chance(0.25):
        style = replace(style, foot_colour=mix(style.colour, any_colour(), random.uniform(0.2, 0.55)))
    return style


def text_style(script: Script, size: float, ground: Colour, playful: bool) -> TextStyle:
    """A random style that can be read on `ground`. Games are playful; apps are not."""
    kinds: tuple[Kind, ...] = ("plain", "display", "novelty", "pixel")
    weights: tuple[float, ...] = (20, 44, 16, 20) if playful else (88, 6, 0, 6)
    if script != "latin":
        weights = (weights[0] + 35, weights[1], 0, weights[3] * 0.7)
    kind = random.choices(kinds, weights)[0]
    font = pick_font(script, kind)
    size = max(size, SMALLEST[font.kind], 0 if script in ALPHABETIC else SMALLEST_CJK + 7 * (font.kind == "display"))
    style = TextStyle(script, font, font.size or round(size), contrasting(ground, random.choice((50, 80, 110))))
    if font.size:
        zoom = max(1, size / font.size)
        style = replace(
            style, zoom=round(zoom) if chance(0.75) else zoom, smooth=False, heavy=script == "latin" and chance(0.15)
        )
        style = replace(style, spacing=style.heavy + chance(0.1))
    else:
        style = replace(
            style,
            smooth=size < 11 or not chance(0.25 if script == "hangul" else 0.08),
            stretch=random.uniform(0.8, 1.3) if chance(0.25) else 1,
        )
        style = replace(style, spacing=size * random.uniform(-0.03, 0.14) if chance(0.2) else 0)
    if playful and script == "latin" and font.kind != "pixel" and size >= 15:
        style = replace(
            style,
            quirks=random.randrange(1, 10**9) if chance(0.35) else 0,
            wobble=random.uniform(0.02, 0.06) if chance(0.25) else 0,
            bounce=random.uniform(0.02, 0.08) if chance(0.12) else 0,
            slant=random.uniform(-0.08, 0.3) if chance(0.1) else 0,
        )
    if playful and font.kind != "pixel" and size >= 18 and chance(0.18):
        fat = size * random.uniform(0.02, 0.08 if script == "latin" else 0.04)
        style = replace(style, fat=fat, spacing=style.spacing + fat * random.uniform(0.5, 2))
    return _with_effects(style, ground) if playful else style


@cache
def _letter_height(path: str, letter: str) -> float:
    return max(10, -face(path, 60).getbbox(letter, anchor="ls")[1]) / 60


def _sized(font: Font, model: str, height: float) -> ImageFont.FreeTypeFont:
    """The font at the size where its letter `model` is so high."""
    return face(font.path, max(6, round(height / _letter_height(font.path, model))))


def _glyph(character: str, style: TextStyle) -> tuple[str, ImageFont.FreeTypeFont]:
    own = face(style.font.path, style.size)
    if not style.quirks or not (character.isascii() and character.isalpha()):
        return character, own
    dice = random.Random(f"{style.quirks}{character}")
    font = (
        pick_font("latin", dice.choice(("display", "display", "novelty")), dice) if dice.random() < 0.5 else style.font
    )
    # Display fonts often give a capital the shape of its small letter, or draw a small letter tall.
    shape = character.lower() if character in "AEFGIMNRTUY" and style.quirks % 2 and dice.random() < 0.6 else character
    tall = character.isupper() or (character in "agpqy" and style.quirks % 5 == 0)
    model = shape if tall and shape not in "gpqy" else "x" if shape.islower() else "X"
    if shape not in font.characters:
        return character, own
    height = -own.getbbox("X" if tall and model != "x" else "x", anchor="ls")[1]
    return shape, _sized(font, model, height * (dice.uniform(0.85, 1.15) if style.quirks % 7 < 2 else 1))


def _bent(mask: Image.Image, size: int, reach: float) -> Image.Image:
    ys, xs = np.indices((mask.height, mask.width), np.float32)
    for _ in range(2):
        for axis in (xs, ys):
            axis += (
                reach
                * size
                * 0.7
                * np.sin((xs * random.uniform(-7, 7) + ys * random.uniform(-7, 7)) / size + random.uniform(0, 6))
            )
    return Image.fromarray(ndimage.map_coordinates(np.asarray(mask), (ys, xs), order=1))


def _swollen(mask: Image.Image, reach: float) -> Image.Image:
    """As in balloon letters: strokes grow, and leave a slit where they would run into each other."""
    pixels = np.asarray(mask)
    distance, nearest = ndimage.distance_transform_edt(pixels < 100, return_indices=True)
    grown = np.clip(reach + 1 - distance, 0, 1)
    across, down = (np.abs(np.diff(nearest, axis=axis)).sum(0) > 2 for axis in (2, 1))
    grown[:, 1:][across & (distance[:, 1:] > 0)] = 0
    grown[1:][down & (distance[1:] > 0)] = 0
    return Image.fromarray(np.maximum(pixels, (255 * grown).astype(np.uint8)))


def _mask(text: str, style: TextStyle) -> Image.Image:
    mask = Image.new("L", (round(len(text) * (style.size * 1.5 + style.spacing)) + style.size, style.size * 3))
    draw = ImageDraw.Draw(mask)
    draw.fontmode = "L" if style.smooth else "1"
    left = style.size / 2
    shaped = needs_shaping(text)
    for part in text if (style.spacing or style.quirks or style.bounce) and not shaped else [text]:
        shape, font = _glyph(part, style) if len(part) == 1 else (part, face(style.font.path, style.size, shaped))
        baseline = 2 * style.size + round(style.bounce * style.size * random.uniform(-1, 1))
        if style.quirks and shape in "gjpqy" and (part.isupper() or style.quirks % 3 == 0):
            baseline -= round(font.getbbox(shape, anchor="ls")[3] * (1 if part.isupper() else 0.7))
        draw.text((round(left), baseline), shape, 255, font, "ls")
        if len(part) == 1:
            left += font.getlength(shape) + style.spacing + (part == " ") * (style.spacing + 0.1 * style.size)
    if style.slant:
        lean = (1, style.slant, -2 * style.size * style.slant, 0, 1, 0)
        mask = mask.transform(mask.size, Image.Transform.AFFINE, lean, Image.Resampling.BILINEAR)
    if style.wobble or style.fat:
        x, y, right, bottom = mask.getbbox() or (0, 0, 2, 2)
        mask = mask.crop((x - 5, y - 5, right + 5, bottom + 5))
        mask = _swollen(mask, style.fat) if style.fat else mask
        mask = _bent(mask, style.size, style.wobble) if style.wobble else mask
    if style.heavy:
        mask = ImageChops.lighter(mask, ImageChops.offset(mask, 1, 0))
    mask = mask.crop(mask.getbbox() or (0, 0, 2, 2))
    size = (max(1, round(mask.width * style.zoom * style.stretch)), round(mask.height * style.zoom))
    crisp = style.stretch == 1 and style.zoom == round(style.zoom)
    return mask.resize(size, Image.Resampling.NEAREST if crisp else Image.Resampling.BILINEAR)


def letter(text: str, style: TextStyle) -> Lettering:
    text = (
        text.upper() if (style.font.capitals_only and "a" in style.font.characters) or style.quirks % 4 == 1 else text
    )
    text = " ".join("".join(c for c in text if c == " " or c in style.font.characters).split())
    letters = _mask(text, style)
    margin = style.outline + style.depth + style.shadow + round(2 * style.shadow_blur)
    mask = Image.new("L", (letters.width + 2 * margin, letters.height + 2 * margin))
    mask.paste(letters, (margin, margin))
    body = dilate(mask, style.outline)
    for _ in range(style.depth):
        body = ImageChops.lighter(body, ImageChops.offset(body, style.size % 3 - 1, 1))
    rim = ImageChops.subtract(body, mask) if style.hollow else body
    image = Image.new("RGBA", mask.size)
    if style.shadow:
        shadow = rim.filter(ImageFilter.GaussianBlur(style.shadow_blur)) if style.shadow_blur else rim
        coat(image, style.shadow_colour, faded(shadow, 0.85), (style.shadow * (style.size % 3 > 0), style.shadow))
    if style.outline:
        coat(image, style.outline_colour, rim)
    if not style.hollow:
        coat(image, gradient(mask.size, style.colour, style.foot_colour) if style.foot_colour else style.colour, mask)
    edge = margin - style.outline
    return Lettering(image, (edge, edge, mask.width - edge, mask.height - edge), text)


def say(style: TextStyle, length: int, room: int = 10_000) -> Lettering:
    """A random phrase, no wider than `room` if it can be helped."""
    length = max(2, min(length, round(room / (style.height * 0.55))))
    for _ in range(40):
        lettering = letter(phrase(style.script, length), style)
        if lettering.text and lettering.height >= 5:
            if length <= 1 or lettering.width <= room:
                return lettering
            length = length * 2 // 3
    raise OSError(f"{style.font.path} draws nothing")
