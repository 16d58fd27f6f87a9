"""Draws the recogniser's training lines."""

import io
import pickle
import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from drawing.lettering import ALPHABETIC, SMALLEST, TextStyle, letter, say, text_style
from drawing.paint import (
    Box,
    Colour,
    any_colour,
    chance,
    coat,
    contrasting,
    cut,
    fitted,
    gradient,
    log_uniform,
    mean_colour,
    mix,
    textured,
)
from material import words
from material.art import pick_art
from material.assets import CACHE
from material.unread_words import with_stand_ins
from material.words import Script, glyph

LINES = CACHE / "lines"
WORLD_LINES = CACHE / "world-lines"
# The share of each script in each recogniser's lines. None stands for pictures with no text.
MIXES: dict[Path, dict[Script | None, float]] = {
    LINES: {"latin": 51, "hangul": 31.4, "han": 2, "cyrillic": 0.6, None: 15},
    WORLD_LINES: {
        "japanese": 42,
        "traditional": 20,
        "simplified": 9,
        "cyrillic": 12,
        "accented": 16,
        "latin": 7,
        "segments": 3,
        "hangul": 2,
        "greek": 3,
        "hebrew": 1.5,
        "arabic": 1.5,
        "devanagari": 1,
        "thai": 1.5,
        None: 5,
    },
}
LINES_PER_SHARD = 10_000
# Opening a font at a new size takes longer than drawing a line.
LINES_PER_STYLE = 3
# These three are the recogniser's contract with vision/read/own-recogniser.ts.
HEIGHT = 24
PAD_DOWN = 0.1
PAD_ACROSS = 0.25
WIDEST = 320
LENGTHS = (4, 6, 8, 10, 12, 16, 22)

Line = tuple[NDArray[np.uint8], str]


def crop_line(image: Image.Image, ink: Box) -> NDArray[np.uint8]:
    """Cuts a line out as the reader does, after missing its edges about as far as the detector does."""
    height = ink[3] - ink[1]
    slip = (0.4 + 0.045 * height) * random.choice((0.6, 1, 1, 1.5))
    left, right = (
        edge + sign * max(-0.5, PAD_ACROSS * height + random.gauss(0, 1.8 * slip))
        for edge, sign in ((ink[0], -1), (ink[2], 1))
    )
    top, bottom = (
        edge + sign * max(-0.04 * height, PAD_DOWN * height + 0.5 + random.gauss(0, slip))
        for edge, sign in ((ink[1], -1), (ink[3], 1))
    )
    box = (max(0, left), max(0, top), min(image.width, right), min(image.height, bottom))
    width = max(8, round((box[2] - box[0]) * HEIGHT / (box[3] - box[1])))
    return np.asarray(image.resize((width, HEIGHT), Image.Resampling.BILINEAR, box))


def ground_of(size: tuple[int, int], colour: Colour, playful: bool) -> Image.Image:
    roll = random.random() * (1 if playful else 0.5)
    if roll < 0.42:
        return Image.new("RGB", size, colour)
    if roll < 0.6:
        return gradient(
            size, mix(colour, any_colour(), 0.3), colour, mix(colour, any_colour(), 0.3), across=chance(0.2)
        )
    return textured(size, colour, random.uniform(0.1, 0.6))


def worn(image: Image.Image) -> Image.Image:
    """As a scaled or compressed capture would leave it."""
    if chance(0.12):
        image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 0.7)))
    if chance(0.12):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=random.randint(45, 92))
        image = Image.open(file).convert("RGB")
    return image


def beside(image: Image.Image, ink: Box) -> Box:
    """Puts a picture at one end of the line, and returns a box that takes in some of it, as the detector's may."""
    height = ink[3] - ink[1]
    piece = fitted(pick_art(random.choice(("icon", "sprite"))), (2 * height, round(height * random.uniform(1, 2))))
    gap, reach = round(height * random.uniform(0.2, 0.7)), round(height * random.uniform(0.3, 1.8))
    top = (image.height - piece.height) // 2
    if chance(0.5):
        image.paste(piece, (ink[0] - gap - piece.width, top), piece)
        return ink[0] - reach, ink[1], ink[2], ink[3]
    image.paste(piece, (ink[2] + gap, top), piece)
    return ink[0], ink[1], ink[2] + reach, ink[3]


def rescaled(image: Image.Image, factor: float) -> Image.Image:
    """As a game leaves its text when it draws at another size than the window's."""
    small = (max(1, round(image.width * factor)), max(1, round(image.height * factor)))
    filters = (Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.NEAREST)
    return image.resize(small, random.choice(filters[: 2 + (factor > 0.75)])).resize(image.size, random.choice(filters))


def _text_lines(script: Script) -> list[Line]:
    playful, colour = chance(0.6), any_colour()
    style = text_style(
        script,
        log_uniform(13, 36) if playful and chance(0.6) else log_uniform(9, 30),
        colour,
        playful,
    )
    return [_text_line(style, colour, playful) for _ in range(LINES_PER_STYLE)]


def _text_line(style: TextStyle, colour: Colour, playful: bool) -> Line:
    lettering = (
        letter(glyph(style.script), style)
        if chance(0.08) and style.script in words.CATALOGUES
        else say(style, random.choice(LENGTHS))
    )
    if not lettering.text or lettering.height < 5:
        raise OSError(f"{style.font.path} lacks the character")
    margin = lettering.height // 2 + 4
    has_picture = len(lettering.text) > 2 and chance(0.05)
    side = margin + has_picture * 2 * lettering.height
    image = ground_of((lettering.width + 2 * side, lettering.height + 2 * margin), colour, playful)
    left, top = side - lettering.ink[0], margin - lettering.ink[1]
    ink = (side, margin, image.width - side, image.height - margin)
    gap = random.randint(1, 2 + lettering.height // 4)
    if has_picture:
        ink = beside(image, ink)
    elif chance(0.25):  # The edge of a button.
        sides = random.choice((gap + 1, 100))
        frame = (margin - sides - 1, margin - gap - 1, image.width - margin + sides, image.height - margin + gap)
        ImageDraw.Draw(image).rectangle(frame, outline=any_colour(), width=random.randint(1, gap))
    elif chance(0.22):  # The lines above and below, which in a tight list touch this one.
        for way in random.choice(((-1,), (1,), (-1, 1))):
            place = (left + random.randint(-20, 20), top + way * (lettering.height + gap - chance(0.4)))
            image.paste(lettering.image, place, lettering.image)
    image.paste(lettering.image, (left, top), lettering.image)
    if style.height >= 18 and chance(0.08):
        image = image.rotate(
            random.uniform(-1, 1) * min(4, 10 * lettering.height / lettering.width),
            Image.Resampling.BILINEAR,
            fillcolor=colour,
        )
    least = (SMALLEST[style.font.kind] + 4 * (style.script not in ALPHABETIC) + 2 * style.outline) / (
        style.size * style.zoom
    )
    if least < 0.95 and chance(0.2):
        image = rescaled(image, random.uniform(max(0.5, least), 0.95))
    return crop_line(worn(image), ink), lettering.text


def wordless() -> Image.Image:
    """What the detector may take for text."""
    height = random.randint(10, 40)
    size = (round(height * log_uniform(1, 5)), height)
    if chance(0.3):  # A train, a fence or a row of windows: one small thing over and over.
        image = cut(pick_art(random.choice(("backdrop", "texture"))), size, log_uniform(0.2, 1))
        side = max(4, round(height * random.uniform(0.5, 0.9)))
        piece = fitted(pick_art("sprite"), (round(side * log_uniform(0.6, 5)), side))
        for left in range(2, size[0], piece.width + random.randint(0, 2)):
            image.paste(piece, (left, (height - piece.height) // 2), piece)
    elif chance(0.55):
        image = cut(pick_art(random.choice(("backdrop", "texture"))), size, log_uniform(0.2, 1.5))
    else:
        image = ground_of(size, any_colour(), True).convert("RGBA")
        ink, shelf = contrasting(mean_colour(image)), random.choice((0, 1, 2))
        for left in range(2, size[0] - height // 2, height):
            piece = fitted(
                pick_art("symbol" if shelf == 0 else "icon" if shelf == 1 else "sprite"), (height - 3, height - 3)
            )
            coat(image, piece if shelf else ink, piece.getchannel("A"), (left, 2))
    return image.convert("RGB")


def _wordless_line() -> Line:
    image = wordless()
    return crop_line(image, (2, 2, image.width - 2, image.height - 2)), ""


def _least_width(text: str) -> int:
    """A frame is 2 pixels wide, and CTC needs a blank one between two stand-ins."""
    label = with_stand_ins(text)
    return (3 if label == text else 4) * len(label)


def make_shard(folder: Path, shard: int) -> None:
    random.seed(f"{folder.name} {shard}")
    lines: list[Line] = []
    while len(lines) < LINES_PER_SHARD:
        script = random.choices(list(MIXES[folder]), list(MIXES[folder].values()))[0]
        try:
            drawn = _text_lines(script) if script else [_wordless_line()]
        except OSError:  # FreeType rejects a few glyphs of the novelty fonts.
            continue
        lines += [(pixels, text) for pixels, text in drawn if _least_width(text) <= pixels.shape[1] <= WIDEST]
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{shard}.partial"
    partial.write_bytes(pickle.dumps(lines))
    partial.rename(folder / f"{shard:03}.pickle")
