"""Things that are pressed: buttons, keys, icons and tiles."""

import random
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFilter

from controls.plates import draw_plate
from controls.theme import Theme, draw_arrow, draw_icon, text, varied
from drawing.lettering import letter
from drawing.paint import (
    BLACK,
    WHITE,
    Box,
    chance,
    cut,
    dilate,
    fitted,
    log_uniform,
)
from drawing.scene import Scene
from drawing.scenery import scenery
from material.art import pick_art
from material.words import glyph


def button(scene: Scene, theme: Theme, box: Box, with_icon: bool = False) -> None:
    left, top, right, bottom = box
    draw_plate(scene.image, varied(theme.plate), box)
    scene.label(box)
    height, pad = bottom - top, theme.plate.thickness + 2 + (bottom - top) // 8
    if with_icon and right - left > 2.5 * height:
        first = theme.em % 4 > 0
        draw_icon(
            scene,
            theme,
            (left + pad, top, left + height, bottom) if first else (right - height, top, right - pad, bottom),
            theme.caption.colour,
            0.8,
        )
        left, right = (left + height - pad // 2, right) if first else (left, right - height + pad // 2)
    line = theme.caption.height
    if height > 2.7 * line and chance(0.4):
        for offset in (-0.6, 0.6):
            text(
                scene,
                theme.caption,
                (left + pad, top + round(offset * line), right - pad, bottom + round(offset * line)),
                theme.align,
            )
    else:
        text(scene, theme.caption, (left + pad, top, right - pad, bottom), theme.align, random.choice((0, 0, 0, 3)))
    if theme.playful and chance(0.03):
        badge(scene, theme, box)


def glyph_button(scene: Scene, theme: Theme, box: Box) -> None:
    """A key with one character on it."""
    draw_plate(scene.image, varied(theme.plate), box)
    scene.label(box)
    is_sign = chance(0.35) and theme.caption.script == "latin"
    mark = letter(random.choice("<>+-?×") if is_sign else glyph(theme.caption.script), theme.caption)
    scene.write(mark, (box[0] + box[2] - mark.width) / 2, (box[1] + box[3]) / 2)
    if is_sign or not mark.text:
        scene.labels.pop()


def icon_button(scene: Scene, theme: Theme, box: Box, plated: bool = True, counted: bool = False) -> None:
    if not plated:
        drawn = draw_icon(scene, theme, box, theme.prose.colour, max(0.6, theme.icon_share))
        short = max(
            0,
            (max(drawn[2] - drawn[0], drawn[3] - drawn[1]) * 2 // 3 - min(drawn[2] - drawn[0], drawn[3] - drawn[1]))
            // 2,
        )
        across, down = (short + 1, 1) if drawn[2] - drawn[0] < drawn[3] - drawn[1] else (1, short + 1)
        scene.label((drawn[0] - across, drawn[1] - down, drawn[2] + across, drawn[3] + down))
        return
    if theme.swatches and chance(0.75):
        picture = pick_art("texture") if chance(0.6) else cut(pick_art("backdrop"), (64, 64), log_uniform(0.1, 0.5))
        if theme.em % 3 == 0:  # Washed with the bar's colour, as when it is disabled or cooling down.
            picture = Image.blend(picture, Image.new("RGB", picture.size, theme.plate.colour), 0.45)
        plate = replace(theme.plate, opacity=1)
        if theme.em % 5 < 2:  # Only a thin gap tells these from a wall of tiles.
            plate = replace(plate, edge="none", shape="square", shadow=0, stud=None)
            box = (box[0] + 1, box[1] + 1, box[2] - 1, box[3] - 1)
        draw_plate(scene.image, plate, box, picture)
        if chance(0.3):
            draw_icon(scene, theme, box, theme.caption.colour, 1)
    else:
        draw_plate(scene.image, varied(theme.plate), box)
        if not chance(0.03):  # Or it is an empty slot.
            draw_icon(scene, theme, box, theme.caption.colour, theme.icon_share)
    scene.label(box)
    if theme.playful and box[2] - box[0] > 30 and chance(0.04):
        badge(scene, theme, box)
    if counted and theme.caption.script in ("latin", "hangul"):
        small = theme.caption if theme.caption.font.size else replace(theme.caption, size=max(9, theme.em * 2 // 3))
        small = replace(small, colour=WHITE, shadow=1, shadow_colour=BLACK) if theme.swatches else small
        count = letter(str(random.randrange(10 ** random.randint(1, 3))), small)
        if count.height < 0.6 * (box[3] - box[1]) and count.width < 0.8 * (box[2] - box[0]):
            spare = box[2] - box[0] - count.width - 2
            scene.write(
                count,
                box[0] + spare / (1 + theme.em % 2),
                box[3] - count.height / 2 - 2 - theme.em % 3 * (box[3] - box[1]) // 9,
            )


def arrow_button(scene: Scene, theme: Theme, box: Box, direction: str, plated: bool) -> None:
    x, y, reach = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2, max(2, min(box[2] - box[0], box[3] - box[1]) // 4)
    reach = reach if plated else reach * 3 // 2
    across, down = (reach * 2 // 3 + 1, reach) if direction in ("left", "right") else (reach, reach * 2 // 3)
    if plated:
        draw_plate(scene.image, theme.plate, box)
    draw_arrow(
        scene,
        (x - across, y - down, x + across, y + down),
        (theme.caption if plated else theme.prose).colour,
        direction,
        theme.em % 2 == 0,
    )
    scene.label(box if plated else (x - across - 2, y - down - 2, x + across + 2, y + down + 2))


def tile(scene: Scene, theme: Theme, box: Box, manner: int) -> None:
    """A card, a level's thumbnail, a shop's offer or a map. `manner` is 0 to 3."""
    left, top, right, bottom = box
    width, height, line = right - left, bottom - top, round(theme.caption.height * 1.5)
    captioned = manner > 1 and height > 2.6 * line and width > 2 * line
    foot, pad = bottom - line * captioned, max(2, min(width, height) // (5 + theme.em % 12))
    picture = (
        scenery((width, height))
        if width > 90 and chance(0.25)
        else cut(pick_art("backdrop"), (width, height), log_uniform(0.15, 0.6))
    )
    if manner == 0:
        draw_plate(
            scene.image,
            replace(
                theme.plate,
                opacity=1,
                edge="ornate" if theme.playful else "line",
                thickness=max(2, theme.plate.thickness),
            ),
            box,
            picture,
        )
    else:
        draw_plate(scene.image, varied(theme.plate), box)
        if manner == 3:
            draw_icon(scene, theme, (left, top + pad // 2, right, foot), theme.caption.colour, theme.icon_share)
        else:
            scene.image.paste(
                picture.resize((max(2, width - 2 * pad), max(2, foot - top - pad * (2 - captioned)))),
                (left + pad, top + pad),
            )
    if captioned:
        text(scene, theme.caption, (left + 4, foot - 2, right - 4, bottom - 2), 0.5)
    scene.label(box)


def badge(scene: Scene, theme: Theme, box: Box) -> None:
    """A dot on a corner that asks for attention. It is part of its control."""
    side = max(6, min(box[2] - box[0], box[3] - box[1]) // 3)
    spot = (box[2] - side * 3 // 4, box[1] - side // 4, box[2] + side // 4, box[1] + side * 3 // 4)
    ImageDraw.Draw(scene.image).ellipse(spot, (225, 40, 40), WHITE if theme.em % 2 else None, 1 + side // 14)


def emblem(scene: Scene, theme: Theme, box: Box, manner: int) -> None:
    """A phone game's picture button, whose caption lies across its foot. `manner` is 0 to 5."""
    left, top, right, bottom = box
    side = right - left
    if manner % 2:
        inset = side // 12 * (manner > 1)
        draw_plate(scene.image, theme.plate, (left + inset, top + inset, right - inset, bottom - inset))
    icon = fitted(random.choice(theme.icons), (side * 9 // 10, (bottom - top) * 9 // 10))
    x, y, reach = (left + right - icon.width) // 2, (top + bottom - icon.height) // 2, 1 + side // 30
    shape = icon.getchannel("A").crop((-3 * reach, -3 * reach, icon.width + 3 * reach, icon.height + 3 * reach))
    halo = dilate(shape, reach) if theme.em % 3 else shape.filter(ImageFilter.BoxBlur(reach))
    dark = sum(theme.prose.colour) > 300 if theme.tinted else manner < 4
    scene.image.paste(BLACK if dark else WHITE, (x - 3 * reach, y - 3 * reach + (theme.em % 3 == 0) * reach), halo)
    scene.image.paste(theme.prose.colour if theme.tinted else icon, (x, y), icon.getchannel("A"))
    whole = box if manner % 2 else (x - reach, y - reach, x + icon.width + reach, y + icon.height + reach)
    if theme.em % 4 and side > 2.6 * theme.prose.height:
        foot = whole[3] - theme.prose.height // (2 + theme.em % 2)
        line = text(scene, theme.prose, (left - side // 12, foot, right + side // 12, foot + theme.prose.height), 0.5)
        whole = (min(whole[0], line[0]), whole[1], max(whole[2], line[2]), max(whole[3], line[3]))
    if chance(0.25):
        badge(scene, theme, whole)
    scene.label(whole)
