"""The look that the controls of one screen share, and the marks that go on them."""

import random
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

from controls.plates import Plate, plate_style
from drawing.lettering import TextStyle, say, text_style
from drawing.paint import (
    Box,
    Colour,
    any_colour,
    chance,
    fitted,
    mix,
)
from drawing.scene import Scene
from material.art import Shelf, pick_group
from material.words import Script


@dataclass(frozen=True)
class Theme:
    playful: bool
    ground: Colour
    plate: Plate
    caption: TextStyle
    """For text on a plate."""
    prose: TextStyle
    """For text on the ground."""
    icons: list[Image.Image]
    tinted: bool
    """The icons are one-colour symbols."""
    icon_share: float
    align: float
    swatches: bool
    """Icon buttons are filled by their picture, as in a palette of tiles or a bar of spells."""

    @property
    def em(self) -> int:
        return max(self.caption.height, self.prose.height)


def make_theme(script: Script, size: float, ground: Colour, playful: bool) -> Theme:
    plate = plate_style(ground, size, playful)
    caption = text_style(script, size, mix(ground, plate.colour, plate.opacity), playful)
    shelves: tuple[Shelf, ...] = ("symbol", "icon", "sprite")
    shelf = random.choices(shelves, (30, 48, 22) if playful else (72, 28, 0))[0]
    return Theme(
        *(
            playful,
            ground,
            plate,
            caption,
            text_style(script, size, ground, playful),
            pick_group(shelf),
            shelf == "symbol",
        ),
        icon_share=random.uniform(0.55, 1) if playful else random.uniform(0.45, 0.75),
        align=random.choice((0.5, 0.5, 0.5, 0)),
        swatches=playful and chance(0.26),
    )


def varied(plate: Plate) -> Plate:
    """Now and then one is selected, pressed or accented."""
    if chance(0.12) and not plate.grain:
        return replace(plate, colour=mix(plate.colour, any_colour(), random.uniform(0.15, 0.4)))
    return plate


def draw_icon(scene: Scene, theme: Theme, box: Box, ink: Colour, share: float = 1) -> Box:
    room = (max(7, round((box[2] - box[0]) * share)), max(7, round((box[3] - box[1]) * share)))
    icon = fitted(random.choice(theme.icons), room)
    x, y = (box[0] + box[2] - icon.width) // 2, (box[1] + box[3] - icon.height) // 2
    scene.image.paste(ink if theme.tinted else icon, (x, y), icon.getchannel("A"))
    return x, y, x + icon.width, y + icon.height


def draw_arrow(scene: Scene, box: Box, ink: Colour, direction: str, solid: bool) -> None:
    left, top, right, bottom = box
    x, y = (left + right) / 2, (top + bottom) / 2
    points = {
        "left": [(right, top), (left, y), (right, bottom)],
        "right": [(left, top), (right, y), (left, bottom)],
        "up": [(left, bottom), (x, top), (right, bottom)],
        "down": [(left, top), (x, bottom), (right, top)],
    }[direction]
    if solid:
        ImageDraw.Draw(scene.image).polygon(points, ink)
    else:
        ImageDraw.Draw(scene.image).line(points, ink, max(1, round(max(right - left, bottom - top) / 5)), "curve")


def text(scene: Scene, style: TextStyle, box: Box, align: float = 0, length: int = 0) -> Box:
    lettering = say(style, length or random.choice((6, 10, 14, 22)), box[2] - box[0])
    return scene.write(lettering, box[0] + align * (box[2] - box[0] - lettering.width), (box[1] + box[3]) / 2)
