"""Draws the inspector's training lines: cut, overlapping, with boxes for letters, and sound ones that resemble them."""

import pickle
import random
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from drawing.lettering import Lettering, TextStyle, letter, say, text_style
from drawing.lines import beside, ground_of, rescaled, wordless, worn
from drawing.paint import Box, Colour, any_colour, chance, contrasting, log_uniform, mix
from material.assets import CACHE
from material.fonts import face, pick_font
from material.words import Script

FAULTY_LINES = CACHE / "faulty-lines"
LINES_PER_SHARD = 8000
# These four are the inspector's contract with vision/inspect/inspector.ts.
FAULTS = ("cut", "overlap", "boxes")
HEIGHT = 32
PAD_DOWN = 0.2
PAD_ACROSS = 0.9
WIDEST = 384
WHOLE = (0, 10_000)
SCRIPTS: dict[Script, float] = {"latin": 66, "hangul": 12, "japanese": 9, "simplified": 4, "cyrillic": 6, "accented": 3}
# No font has a glyph for this code point.
UNASSIGNED = "\u0378"
SOUND_LOOKALIKES = ("000", "100", "2000", "[]", "[ ]", "DOOD", "00:00", "ODD", "II", "...", "…", "OO", "88", "mm", "||")

Span = tuple[str, float, float]
"""A fault, and the columns that it lies between."""
Sample = tuple[NDArray[np.uint8], list[Span]]


@dataclass
class Sheet:
    """A line on its ground."""

    image: Image.Image
    ink: Box
    spans: list[Span] = field(default_factory=list)
    window: tuple[int, int] = WHOLE
    """The columns that are inside the window."""


def _phrase(style: TextStyle) -> Lettering:
    return say(style, random.choice((4, 6, 8, 10, 12, 16, 20)))


def _put(image: Image.Image, lettering: Lettering, left: int, top: int) -> Box:
    image.paste(lettering.image, (left - lettering.ink[0], top - lettering.ink[1]), lettering.image)
    return left, top, left + lettering.width, top + lettering.height


def _blank(lettering: Lettering, colour: Colour, playful: bool, more: int = 0) -> tuple[Image.Image, int]:
    margin = 3 * lettering.height + 4
    return ground_of((lettering.width + 2 * margin + more, lettering.height + 2 * margin), colour, playful), margin


def _plate(image: Image.Image, box: Box, colour: Colour) -> None:
    """Leaves `box` as it is, and draws another ground and perhaps a border around it."""
    outside = mix(colour, any_colour(), random.uniform(0.1, 1)) if chance(0.8) else colour
    radius = random.choice((0, 0, (box[3] - box[1]) // random.randint(3, 8)))
    mask = Image.new("L", image.size, 255)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius, 0)
    image.paste(ground_of(image.size, outside, chance(0.3)), mask=mask)
    if outside == colour or chance(0.6):
        width = random.randint(1, 3)
        border = (box[0] - width, box[1] - width, box[2] + width, box[3] + width)
        ImageDraw.Draw(image).rounded_rectangle(border, radius, None, contrasting(colour, 40), width)


def _around(ink: Box, left: int, right: int) -> Box:
    down = random.randint(1, 2 + ink[3] - ink[1])
    return ink[0] - left, ink[1] - down, ink[2] - 1 + right, ink[3] + down


def _square_beside(sheet: Sheet, style: TextStyle) -> None:
    """A checkbox or a bullet."""
    left, top, right, bottom = sheet.ink
    side = round((bottom - top) * random.uniform(0.7, 1.3))
    gap = round(side * random.uniform(0.35, 0.9))
    x, y = (left - gap - side if chance(0.75) else right + gap), (top + bottom - side) // 2
    fill = random.choice((None, None, any_colour()))
    ImageDraw.Draw(sheet.image).rectangle((x, y, x + side, y + side), fill, style.colour, random.randint(1, 2))
    if chance(0.5):
        sheet.ink = (min(left, x), top, max(right, x + side), bottom)


def _decorate(sheet: Sheet, style: TextStyle) -> None:
    """What may stand on or beside a sound line."""
    draw = ImageDraw.Draw(sheet.image)
    left, top, right, bottom = sheet.ink
    height, roll = bottom - top, random.random()
    if roll < 0.07:
        sheet.ink = beside(sheet.image, sheet.ink)
    elif roll < 0.14:
        _square_beside(sheet, style)
    elif roll < 0.2:  # An underline, or a line through it.
        y = bottom - random.choice((0, 0, height // 5, height // 2))
        draw.line((left, y, right, y), style.colour, 1 + height // 20)
    elif roll < 0.23:  # A caret.
        x = right + random.randint(0, 2)
        draw.line((x, top - 2, x, bottom + 2), style.colour)
    elif roll < 0.27:  # A pointer that the game draws.
        x, y, size = random.randint(left, right), random.randint(top - 4, bottom), random.randint(10, 28)
        draw.polygon(((x, y), (x, y + size), (x + 0.7 * size, y + 0.7 * size)), any_colour(), any_colour())
    elif roll < 0.45:  # The lines above and below, which in a tight list touch this one.
        for way in random.choice(((-1,), (1,), (-1, 1))):
            other, gap = _phrase(style), random.randint(-1, 2 + height // 3)
            _put(
                sheet.image, other, left + random.randint(-9, 9), bottom + gap if way > 0 else top - gap - other.height
            )
            if chance(0.08):
                sheet.ink = (
                    left,
                    min(top, top + way * (height + gap)),
                    right,
                    max(bottom, bottom + way * (height + gap)),
                )
    elif roll < 0.53:  # The next words, which the detector has left out.
        other, gap = _phrase(style), round(height * random.uniform(0.1, 0.8))
        _put(sheet.image, other, right + gap if chance(0.5) else left - gap - other.width, top)


def _sound(style: TextStyle, colour: Colour, playful: bool) -> Sheet:
    lettering = _phrase(style)
    if chance(0.1):
        extra = random.choice(SOUND_LOOKALIKES + ("ㅁ", "口", "ロ", "回", "마음"))
        lettering = letter(random.choice((extra, f"{lettering.text} {extra}", lettering.text + extra)), style)
    if lettering.height < 5:
        raise OSError("nothing was drawn")
    image, margin = _blank(lettering, colour, playful)
    if chance(0.05):  # The screen behind a dialog shows through faintly.
        faint = replace(style, colour=mix(colour, style.colour, random.uniform(0.04, 0.15)), outline=0, shadow=0)
        _put(image, _phrase(faint), margin + random.randint(-20, 20), margin + random.randint(-8, 8))
    ground = image.copy()
    sheet = Sheet(image, _put(image, lettering, margin, margin))
    if chance(0.04):  # A row that scrolling has half hidden.
        seam = margin + round(lettering.height * random.uniform(0.3, 0.7))
        hidden = (0, seam, image.width, image.height) if chance(0.5) else (0, 0, image.width, seam)
        image.paste(ground.crop(hidden), hidden[:2])
    _decorate(sheet, style)
    gaps = [random.choice((1, 2, 3, random.randint(1, 2 * lettering.height))) for _ in range(2)]
    if chance(0.45):
        _plate(image, _around(sheet.ink, *gaps), colour)
    elif chance(0.2):
        sheet.window = (sheet.ink[0] - gaps[0], WHOLE[1]) if chance(0.5) else (0, sheet.ink[2] + gaps[1])
    return sheet


def _seam_in_glyph(lettering: Lettering, shares: tuple[float, float], depth: int) -> int:
    """A column with at least `depth` columns of ink on each side of it."""
    inked = (np.asarray(lettering.image.crop(lettering.ink).getchannel("A")) > 128).any(0)
    for _ in range(30):
        seam = round(lettering.width * random.uniform(*shares))
        if depth <= seam <= len(inked) - depth and inked[seam - depth : seam + depth].all():
            return seam
    raise OSError("no glyph is wide enough to cut")


def _cut(style: TextStyle, colour: Colour, playful: bool) -> Sheet:
    lettering = say(style, random.choice((8, 12, 16, 22)))
    height = lettering.height
    image, margin = _blank(lettering, colour, playful)
    ground = image.copy()
    left, top, right, bottom = _put(image, lettering, margin, margin)
    by = random.choices(("plate", "padding", "window"), (5, 3, 2))[0]
    # With no edge to be seen, only a large part of a letter shows that there was a cut.
    depth = max(2, round(0.17 * height)) if by == "padding" else 1
    cuts_left, cuts_right = random.choice(((False, True), (False, True), (True, False), (by != "window", True)))
    if cuts_left:
        left += _seam_in_glyph(lettering, (0.03, 0.3), depth)
    if cuts_right:
        right = margin + _seam_in_glyph(lettering, (0.65, 0.97), depth)
    ground.paste(image.crop((left, 0, right, image.height)), (left, 0))
    ends = [end for end, is_cut in ((left, cuts_left), (right, cuts_right)) if is_cut]
    sheet = Sheet(ground, (left, top, right, bottom), [("cut", end - height / 2, end + height / 2) for end in ends])
    if by == "window":
        sheet.window = (left, WHOLE[1]) if cuts_left else (0, right)
    elif by == "plate" or chance(0.8):
        padding = random.randint(2, height) if by == "padding" else 0
        free = random.randint(2, height)
        _plate(ground, _around(sheet.ink, padding if cuts_left else free, padding if cuts_right else free), colour)
    return sheet


def _overlap(style: TextStyle, colour: Colour, playful: bool) -> Sheet:
    first, roll = _phrase(style), random.random()
    if roll < 0.3:
        other = replace(style, colour=contrasting(colour, 70))
    else:
        other = (
            style if roll < 0.75 else text_style(style.script, style.height * log_uniform(0.6, 1.6), colour, playful)
        )
    second = _phrase(other)
    least = 1.3 * max(first.height, second.height)
    if min(first.width, second.width) < least or first.text == second.text:
        raise OSError("too short to overlap")
    image, margin = _blank(first, colour, playful, 2 * second.width)
    across = random.choice(
        (0, (first.width - second.width) // 2, round(random.uniform(least - second.width, first.width - least)))
    )
    down = random.choice((0, 1, 1)) * random.uniform(-0.62, 0.62) * (first.height + second.height) / 2
    a = _put(image, first, margin + second.width, margin)
    b = _put(image, second, a[0] + across, round(margin + (first.height - second.height) / 2 + down))
    both = (min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))
    if chance(0.25):
        _plate(image, _around(both, random.randint(2, 30), random.randint(2, 30)), colour)
    ink = random.choice((both, both, a, b, (both[0], a[1], both[2], a[3])))
    return Sheet(image, ink, [("overlap", max(a[0], b[0]), min(a[2], b[2]))])


def _drawn_boxes(style: TextStyle, height: int, count: int) -> Lettering:
    """As text renderers draw them with no help from the font: empty, crossed, or with a sign or a code inside."""
    inside = random.choices(("nothing", "cross", "?", "code", "diamond"), (10, 2, 1, 2, 1))[0]
    width = max(
        4, round(height * (random.uniform(0.8, 1) if inside in ("code", "diamond") else random.uniform(0.42, 0.9)))
    )
    step = width + max(1, round(height * random.uniform(0.06, 0.3)))
    stroke = max(1, round(height * random.uniform(0.03, 0.11)))
    image = Image.new("RGBA", (step * (count - 1) + width, height))
    draw, path = ImageDraw.Draw(image), pick_font("latin", "plain").path
    for left in range(0, image.width, step):
        right, bottom, middle = left + width - 1, height - 1, (left + width / 2, height / 2)
        if inside == "diamond":
            corners = ((left, height / 2), (middle[0], 0), (right, height / 2), (middle[0], bottom))
            draw.polygon(corners, style.colour)
            draw.text(middle, "?", contrasting(style.colour, 110), face(path, max(5, height * 2 // 3)), "mm")
            continue
        draw.rectangle((left, 0, right, bottom), None, style.colour, stroke)
        if inside == "cross":
            draw.line((left, 0, right, bottom), style.colour)
            draw.line((left, bottom, right, 0), style.colour)
        elif inside != "nothing":
            code = "\n".join(f"{random.randrange(256):02X}" for _ in range(2))
            text, size = ("?", height * 3 // 4) if inside == "?" else (code, height * 2 // 5)
            draw.multiline_text(middle, text, style.colour, face(path, max(4, size)), "mm", spacing=0)
    return Lettering(image, (0, 0, image.width, height), "")


def _font_boxes(style: TextStyle, count: int) -> Lettering:
    font = replace(style.font, characters=style.font.characters | {UNASSIGNED})
    drawn = face(font.path, 30).getmask
    _, top, _, bottom = drawn(UNASSIGNED).getbbox() or (0, 0, 0, 0)
    if bottom - top < 15 or bytes(drawn(UNASSIGNED)) == bytes(drawn("?")) or font.kind != "plain":
        raise OSError("the font has no box")
    return letter(UNASSIGNED * count, replace(style, font=font))


def _boxes(style: TextStyle, colour: Colour, playful: bool) -> Sheet:
    words = [say(style, random.choice((3, 5, 8))) for _ in range(2)]
    count = random.choice((1, 1, 2, 2, 3, 4, 5, 7))
    height = max(7, round(style.height * random.uniform(0.65, 1)))
    boxes = _font_boxes(style, count) if chance(0.5) else _drawn_boxes(style, height, count)
    # One box on its own is a checkbox, and so is one that stands apart from its words.
    orders = [[words[0], boxes], [boxes, words[1]], [words[0], boxes, words[1]]] + [[boxes], [boxes, boxes]] * (
        count > 1
    )
    parts = random.choice(orders)
    gap = max(1, round(height * random.choice((0.1, 0.4 if count > 1 or len(parts) == 3 else 0.1))))
    image, margin = _blank(boxes, colour, playful, sum(part.width + gap for part in parts))
    left, bottom, spans = margin, margin + boxes.height, []
    for part in parts:
        _put(image, part, left, bottom - part.height + random.randint(0, height // 5) * (part is not boxes))
        spans += [("boxes", float(left), float(left + part.width))] * (part is boxes)
        left += part.width + gap
    ink = (margin, bottom - max(part.height for part in parts), left - gap, bottom)
    if chance(0.3):
        _plate(image, _around(ink, random.randint(3, 30), random.randint(3, 30)), colour)
    return Sheet(image, ink, spans)


def _wordless(_style: TextStyle, _colour: Colour, _playful: bool) -> Sheet:
    image = wordless()
    width, height = image.size
    return Sheet(image, (height, 3, max(height + 4, width - height), height - 3))


def _sample_of(sheet: Sheet) -> Sample:
    """Cuts the line out as the product does. A fourth channel says what lies outside the window."""
    left, top, right, bottom = sheet.ink
    height = bottom - top
    slip = (0.4 + 0.045 * height) * random.choice((0.6, 1, 1, 1.5))
    left, right = (
        round(x + way * PAD_ACROSS * height + random.gauss(0, 2.5 * slip)) for x, way in ((left, -1), (right, 1))
    )
    top, bottom = (round(y + way * PAD_DOWN * height + random.gauss(0, slip)) for y, way in ((top, -1), (bottom, 1)))
    image = worn(rescaled(sheet.image, random.uniform(0.7, 0.95)) if height > 13 and chance(0.1) else sheet.image)
    columns = np.arange(left, right)
    inside = columns.clip(max(0, sheet.window[0]), min(image.width, sheet.window[1]) - 1)
    pixels = np.asarray(image)[np.arange(top, bottom).clip(0, image.height - 1)][:, inside]
    if min(pixels.shape[:2]) < 5:
        raise OSError("the line is too small")
    scale = HEIGHT / len(pixels)
    width = max(8, round(len(columns) * scale))
    colours = np.asarray(Image.fromarray(pixels).resize((width, HEIGHT), Image.Resampling.BILINEAR))
    outside = (columns != inside)[((np.arange(width) + 0.5) * len(columns) / width).astype(int)]
    marks = np.broadcast_to((outside * (sheet.window != WHOLE))[None, :, None], (HEIGHT, width, 1))
    spans = [(fault, (start - left) * scale, (end - left) * scale) for fault, start, end in sheet.spans]
    return np.concatenate((colours, marks.astype(np.uint8)), 2), spans


def _samples() -> list[Sample]:
    playful, colour = chance(0.5), any_colour()
    script = random.choices(list(SCRIPTS), list(SCRIPTS.values()))[0]
    style = text_style(script, log_uniform(13, 36) if playful else log_uniform(10, 30), colour, playful)
    samples = []
    for draw in (_sound, _sound, _sound, _cut, _overlap, _boxes, _wordless)[: 6 + chance(0.1)]:
        try:
            samples.append(_sample_of(draw(style, colour, playful)))
        except OSError:
            continue
    return samples


def make_shard(shard: int) -> None:
    random.seed(f"{FAULTY_LINES.name} {shard}")
    samples: list[Sample] = []
    while len(samples) < LINES_PER_SHARD:
        samples += [sample for sample in _samples() if sample[0].shape[1] <= WIDEST]
    FAULTY_LINES.mkdir(parents=True, exist_ok=True)
    partial = FAULTY_LINES / f"{shard}.partial"
    partial.write_bytes(pickle.dumps(samples))
    partial.rename(FAULTY_LINES / f"{shard:03}.pickle")
