"""Icons on and off plates, and the pictures, captions and scenery that must not be taken for them."""

import random
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFilter

from controls import buttons, fields
from controls.plates import draw_plate
from controls.theme import text
from crops.crop import Truth
from crops.stage import Stage, inset, moved, stage, world
from drawing.lettering import letter
from drawing.paint import (
    BLACK,
    Box,
    Colour,
    any_colour,
    chance,
    contrasting,
    dilate,
    faded,
    fitted,
    gradient,
    log_uniform,
    mean_colour,
    mix,
    shade,
)
from drawing.scene import Scene
from material.art import pick_art
from material.meanings import NAMES, NO_MEANING
from material.named_icons import Icon, Split, named_icons
from material.words import glyph

Painted = tuple[Image.Image, Box, Truth]

# These are on most screens, and are drawn in the most ways.
EVERYDAY = {"close": 4, "left": 4, "right": 3, "up": 3, "down": 3, "play": 3, "settings": 3, "add": 2, "remove": 2}
EVERYDAY |= {"check": 2, "pause": 2, "help": 2, "menu": 2}
SIGNS = {"+": "add", "-": "remove", "<": "left", ">": "right", "?": "help", "×": "close", "X": "close", "x": "close"}
TURNS = {"up": Image.Transpose.ROTATE_90, "down": Image.Transpose.ROTATE_270, "left": Image.Transpose.FLIP_LEFT_RIGHT}
# Either way round they mean the same.
MIRRORED = {"search", "tools", "edit", "erase", "chat", "flag", "pin", "attack", "build", "refresh", "shop", "unlock"}


def _polygon(points: list[tuple[float, float]]) -> Icon:
    image = Image.new("RGBA", (64, 64))
    ImageDraw.Draw(image).polygon([(63 * x, 63 * y) for x, y in points], "white")
    return Icon(image.resize((round(64 * log_uniform(0.55, 1.25)), 64)), True)


def stroked(*lines: list[tuple[float, float]]) -> Icon:
    image, width = Image.new("RGBA", (80, 80)), round(log_uniform(4, 18))
    for line in lines:
        ImageDraw.Draw(image).line([(10 + 60 * x, 10 + 60 * y) for x, y in line], "white", width, "curve")
    return Icon(image.crop(image.getbbox()), True)


def cross() -> Icon:
    return stroked([(0, 0), (1, 1)], [(0, 1), (1, 0)])


def tick() -> Icon:
    return stroked([(0, random.uniform(0.35, 0.65)), (random.uniform(0.25, 0.45), 1), (1, random.uniform(0, 0.25))])


def _arrow(meaning: str) -> Icon:
    """The fat arrows and plain triangles of games, which icon sets seldom have."""
    neck, shaft, tail = random.uniform(0.3, 0.6), random.uniform(0.12, 0.3), random.uniform(0.8, 1.2)
    upper = [(0, 0.5 - shaft * tail), (neck, 0.5 - shaft), (neck, 0)]
    if meaning == "play" or (meaning != "right" and chance(0.6)):
        upper = [(0, 0)]
    elif chance(0.3):
        upper = [(neck, 0.5), (0, shaft / 2), (1 - neck - 0.2, 0)]
    icon = _polygon([*upper, (1, 0.5), *((x, 1 - y) for x, y in reversed(upper))])
    if meaning != "play" and chance(0.25):
        icon = stroked([(neck * 2 - 0.6, 0), (1, 0.5), (neck * 2 - 0.6, 1)])
    return Icon(icon.image.transpose(TURNS[meaning]), True) if meaning in TURNS else icon


def pick_icon(meaning: str, split: Split) -> Icon:
    if split == "train" and meaning in (*TURNS, "right", "play") and chance(0.35):
        return _arrow(meaning)
    if split == "train" and meaning in ("close", "check") and chance(0.3):
        return cross() if meaning == "close" else tick()
    icons = named_icons(split)[meaning]
    icon = random.choice(icons)
    icon = random.choice(icons) if icon.tinted and chance(0.5) else icon  # Games have more coloured ones.
    if (meaning in MIRRORED or meaning == NO_MEANING) and chance(0.3):
        return Icon(icon.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT), icon.tinted)
    return icon


def draw_symbol(image: Image.Image, icon: Icon, box: Box, playful: bool, ink: Colour | None = None) -> Box:
    """In a game it may be fattened, tilted, outlined, shaded or made of large pixels."""
    source, room = icon.image, (box[2] - box[0], box[3] - box[1])
    if playful and chance(0.3):
        source = source.resize((round(source.width * log_uniform(0.82, 1.22)) + 1, source.height))
        source = source.rotate(random.gauss(0, 4), Image.Resampling.BILINEAR, expand=True)
    if playful and min(room) > 20 and chance(0.08):
        source = fitted(source, (random.randint(12, 20),) * 2)
    source = fitted(source, room)
    if icon.tinted and playful and max(room) < 18 and chance(0.4):
        source.putalpha(source.getchannel("A").point(lambda alpha: 255 * (alpha > 90)))
    x, y, reach = (box[0] + box[2] - source.width) // 2, (box[1] + box[3] - source.height) // 2, 1 + max(room) // 28
    pad = 3 * reach
    source = source.crop((-pad, -pad, source.width + pad, source.height + pad))
    mask, corner = source.getchannel("A"), (x - pad, y - pad)
    outlined = playful and max(room) > 14 and chance(0.4)
    ink = ink or (any_colour() if outlined and chance(0.6) else contrasting(mean_colour(image, box), 60))
    if icon.tinted and playful and max(room) > 24 and chance(0.2):
        mask = dilate(mask, 1)
    if playful and chance(0.25):
        shadow = mask.filter(ImageFilter.BoxBlur(reach * chance(0.5)))
        image.paste(BLACK, (corner[0] + reach, corner[1] + reach), faded(shadow, 0.6))
    if outlined:
        image.paste(contrasting(ink, 70) if icon.tinted else contrasting(ink, 0), corner, dilate(mask, reach))
    if not icon.tinted:
        image.paste(source, corner, mask)
    elif playful and chance(0.4):
        if chance(0.4):
            image.paste(shade(ink, 0.6), (corner[0] - 1, corner[1] - 1), mask)
        image.paste(gradient(mask.size, shade(ink, 0.45), ink, shade(ink, -0.3)), corner, mask)
    else:
        image.paste(ink, corner, mask)
    return x, y, x + source.width - 2 * pad, y + source.height - 2 * pad


def _icon_button(icon: Icon, split: Split, plated: bool) -> tuple[Image.Image, Box]:
    side = log_uniform(12, 72)
    place = stage(side * (log_uniform(0.8, 2.2) if plated and chance(0.3) else 1), side)
    theme, box = place.theme, place.box
    share = random.uniform(max(0.45, 8.5 / side), 0.92) if plated else 1
    cells = [(box, icon)]
    if chance(0.3):
        gap = round(side * random.uniform(0 if plated else 0.15, 0.3))
        step = (box[2] - box[0] + gap, 0) if chance(0.7) else (0, box[3] - box[1] + gap)
        cells += [(moved(box, way * step[0], way * step[1]), pick_icon(NO_MEANING, split)) for way in (-1, 1)]
    for cell, shown in reversed(cells):
        if plated:
            draw_plate(place.image, replace(theme.plate, shape="pill") if side % 1 < 0.2 else theme.plate, cell)
        room = inset(cell, (cell[2] - cell[0]) * (1 - share) / 2, side * (1 - share) / 2)
        drawn = draw_symbol(place.image, shown, room, theme.playful)
    if plated and theme.playful and chance(0.04):
        buttons.badge(place.scene, theme, box)
    width, height = drawn[2] - drawn[0], drawn[3] - drawn[1]
    squared = inset(drawn, min(0, width - height * 2 / 3) / 2 - 1, min(0, height - width * 2 / 3) / 2 - 1)
    return place.image, box if plated else squared


def named_icon(split: Split) -> Painted:
    meanings = [meaning for meaning in NAMES if meaning in named_icons(split)]
    meaning = random.choices(meanings, [EVERYDAY.get(meaning, 1) for meaning in meanings])[0]
    return *_icon_button(pick_icon(meaning, split), split, chance(0.6)), Truth("button", meaning)


def other_icon(split: Split) -> Painted:
    plated = chance(0.6)
    return *_icon_button(pick_icon(NO_MEANING, split), split, plated), Truth("button" if plated else "control")


def sprite(split: Split) -> Painted:
    plated, picture = chance(0.4), pick_art("sprite")
    return *_icon_button(Icon(picture, False), split, plated), Truth("button" if plated else "control")


def swatch(_: Split) -> Painted:
    """A plate that a texture fills, as in a palette of tiles. A round one is a gem or a planet."""
    side = log_uniform(14, 64)
    place = stage(side * log_uniform(0.9, 1.3), side, True)
    picture = pick_art("texture") if chance(0.5) else world((48, 48))
    draw_plate(place.image, replace(place.theme.plate, opacity=1), place.box, picture)
    return place.image, place.box, Truth("button" if chance(0.5) else "control")


def scenery(_: Split) -> Painted:
    short = log_uniform(10, 90)
    size = (short * random.choice((log_uniform(1, 2), log_uniform(1, 12))), short)
    place = stage(*(size if chance(0.75) else size[::-1]))
    return world(place.image.size), place.box, Truth("control")


def key(_: Split) -> Painted:
    """One character on a plate, or a cell of a board."""
    side = log_uniform(16, 60)
    place = stage(side * log_uniform(0.85, 1.4), side)
    theme, box, is_blank = place.theme, place.box, chance(0.25)
    gap = random.choice((0, 0, 1, 2, round(side / 12)))
    around = range(-1, 2) if is_blank or chance(0.3) else range(1)
    for across in around:
        for down in around:
            cell = moved(box, across * (box[2] - box[0] + gap), down * (box[3] - box[1] + gap))
            draw_plate(place.image, theme.plate, cell)
    if is_blank:
        return place.image, box, Truth("button")
    mark = letter(random.choice(list(SIGNS)) if chance(0.3) else glyph("latin"), theme.caption)
    if not mark.text or mark.text in "IlivVOo0":
        raise OSError("This character could be a symbol too")
    place.scene.write(mark, (box[0] + box[2] - mark.width) / 2, (box[1] + box[3]) / 2)
    return place.image, box, Truth("button", SIGNS.get(mark.text, NO_MEANING))


def _bar(height: float) -> Stage:
    return stage(min(520, height * log_uniform(1.6, 14)), height)


def captioned_button(_: Split) -> Painted:
    place = _bar(log_uniform(14, 60))
    theme, box = place.theme, place.box
    if chance(0.4):
        gap = random.choice((0, 1, 2, 5))
        step = (box[2] - box[0] + gap, 0) if chance(0.4) else (0, box[3] - box[1] + gap)
        for way in random.sample((-1, 1), random.randint(1, 2)):
            buttons.button(place.scene, theme, moved(box, way * step[0], way * step[1]))
    buttons.button(place.scene, theme, box, chance(0.2))
    return place.image, box, Truth("button")


def tile(_: Split) -> Painted:
    side = log_uniform(30, 130)
    place = stage(side * log_uniform(0.7, 1.8), side, True)
    buttons.tile(place.scene, place.theme, place.box, random.randrange(3))
    return place.image, place.box, Truth("button" if chance(0.5) else "control")


def readout(_: Split) -> Painted:
    """A stepper, bare text, a counter or a progress bar."""
    place = _bar(log_uniform(12, 40))
    theme, box, roll = place.theme, place.box, random.random()
    if roll < 0.2:
        side = box[3] - box[1]
        if chance(0.5):
            draw_plate(place.image, theme.plate, box)
        for direction, left in (("left", box[0]), ("right", box[2] - side)):
            buttons.arrow_button(place.scene, theme, (left, box[1], left + side, box[3]), direction, roll < 0.1)
        text(place.scene, theme.prose, inset(box, side, 0), 0.5)
    elif roll < 0.4:
        box = inset(text(Scene(place.image), theme.prose, box), -2)
    elif roll < 0.6:
        fields.counter(place.scene, theme, box)
    else:
        track = replace(theme.plate, colour=mix(theme.ground, contrasting(theme.ground), 0.3), grain=None)
        draw_plate(place.image, track, box)
        filled = inset((box[0], box[1], random.randint(box[0] + 6, box[2]), box[3]), random.randrange(3))
        draw_plate(place.image, replace(track, colour=contrasting(track.colour, 35), edge="none", shadow=0), filled)
        if chance(0.4):
            text(place.scene, theme.caption, box, 0.5, 6)
    return place.image, box, Truth("control")
