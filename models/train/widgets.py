"""Single controls, drawn in a theme and labelled."""

import random
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

from art import Shelf, pick_art, pick_group
from lettering import TextStyle, letter, say, text_style
from paint import Box, Colour, any_colour, chance, contrasting, cut, fitted, log_uniform, mix, shade
from plates import Plate, draw_plate, plate_style
from scene import EITHER, Scene
from scenery import scenery
from words import Script, number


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
        icon_share=random.uniform(0.55, 0.92) if playful else random.uniform(0.45, 0.75),
        align=random.choice((0.5, 0.5, 0.5, 0)),
        swatches=playful and chance(0.14),
    )


def _varied(plate: Plate) -> Plate:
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


def button(scene: Scene, theme: Theme, box: Box, with_icon: bool = False) -> None:
    left, top, right, bottom = box
    draw_plate(scene.image, _varied(theme.plate), box)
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
        text(scene, theme.caption, (left + pad, top, right - pad, bottom), theme.align)


def glyph_button(scene: Scene, theme: Theme, box: Box) -> None:
    """A key with one character on it."""
    draw_plate(scene.image, _varied(theme.plate), box)
    scene.label(box)
    sign = random.choice("<>+-?×") if chance(0.6) and theme.caption.script == "latin" else say(theme.caption, 2).text[0]
    glyph = letter(sign, theme.caption)
    scene.write(glyph, (box[0] + box[2] - glyph.width) / 2, (box[1] + box[3]) / 2)
    if not sign.isalnum():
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
        draw_plate(scene.image, replace(theme.plate, opacity=1), box, picture)
    else:
        draw_plate(scene.image, _varied(theme.plate), box)
        draw_icon(scene, theme, box, theme.caption.colour, theme.icon_share)
    scene.label(box)
    if counted and theme.caption.script in ("latin", "hangul"):
        count = letter(str(random.randrange(10 ** random.randint(1, 2))), theme.caption)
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


def stepper(scene: Scene, theme: Theme, box: Box) -> None:
    left, top, right, bottom = box
    side, plated = round((bottom - top) * random.uniform(0.65, 1)), chance(0.55)
    if not plated and chance(0.5):
        value = say(theme.prose, 9, right - left - 2 * side)
        left = right - 2 * side - value.width
        scene.write(value, left + side, (top + bottom) / 2)
        arrow_button(scene, theme, (left, top, left + side, bottom), "left", False)
        arrow_button(scene, theme, (right - side, top, right, bottom), "right", False)
        return
    arrow_button(scene, theme, (left, top, left + side, bottom), "left", plated)
    arrow_button(scene, theme, (right - side, top, right, bottom), "right", plated)
    if right - left - 2 * side > 2 * theme.em:
        if plated and chance(0.5):
            button(scene, replace(theme, align=0.5), (left + side, top, right - side, bottom))
        else:
            text(scene, theme.prose, (left + side + 2, top, right - side - 2, bottom), 0.5)


def drop_down(scene: Scene, theme: Theme, box: Box) -> None:
    left, top, right, bottom = box
    side = min(bottom - top, (right - left) // 3)
    draw_plate(scene.image, theme.plate, box)
    if theme.em % 3:
        draw_plate(scene.image, replace(theme.plate, shadow=0), (right - side, top, right, bottom))
    x, y, reach = right - side // 2, (top + bottom) // 2, max(3, side // 5)
    draw_arrow(
        scene,
        (x - reach, y - reach // 2, x + reach, y + reach // 2 + 1),
        theme.caption.colour,
        "down",
        theme.em % 4 > 0,
    )
    scene.label(box)
    text(scene, theme.caption, (left + 3 + side // 6, top, right - side - 1, bottom))


def text_field(scene: Scene, theme: Theme, box: Box) -> None:
    colour = shade(theme.ground, -0.5 if sum(theme.prose.colour) > sum(theme.ground) else 0.8)
    draw_plate(
        scene.image,
        replace(
            theme.plate,
            fill="flat",
            grain=None,
            edge="line",
            colour=colour,
            edge_colour=mix(colour, theme.prose.colour, 0.45),
        ),
        box,
    )
    scene.label(box)
    if chance(0.7):
        text(scene, theme.prose, (box[0] + 3 + theme.em // 3, box[1], box[2] - 4, box[3]))


def check_box(scene: Scene, theme: Theme, left: int, middle: int) -> Box:
    side = max(9, round(theme.em * (0.8 + theme.em % 5 / 10)))
    box, ink = (left, middle - side // 2, left + side, middle - side // 2 + side), theme.caption.colour
    plate = (
        replace(theme.plate, edge="line", edge_colour=mix(theme.ground, theme.prose.colour, 0.75))
        if theme.em % 3
        else theme.plate
    )
    draw_plate(scene.image, replace(plate, shadow=0, radius=side / 6), box)
    if chance(0.5) and plate.shape == "pill":
        ImageDraw.Draw(scene.image).ellipse(
            (box[0] + side // 4, box[1] + side // 4, box[2] - side // 4 - 1, box[3] - side // 4 - 1), ink
        )
    elif chance(0.5):
        tick = [(box[0] + x * side, box[1] + y * side) for x, y in ((0.2, 0.5), (0.42, 0.75), (0.85, 0.2))]
        ImageDraw.Draw(scene.image).line(tick, ink, max(2, side // 7))
    scene.label(box)
    return box


def switch(scene: Scene, theme: Theme, box: Box) -> None:
    left, top, right, bottom = box
    height = min(bottom - top, round(theme.em * 1.4))
    top, left, on = (top + bottom - height) // 2, right - round(height * 1.9), chance(0.5)
    track = replace(
        theme.plate,
        shape="pill" if chance(0.8) else "square",
        colour=contrasting(theme.ground, 25),
        grain=None,
        fill="flat",
    )
    draw_plate(scene.image, track, (left, top, right, top + height))
    knob = right - height if on else left
    draw_plate(
        scene.image,
        replace(track, colour=contrasting(track.colour, 40)),
        (knob + 2, top + 2, knob + height - 2, top + height - 2),
    )
    scene.label((left, top, right, top + height))


def slider(scene: Scene, theme: Theme, box: Box) -> None:
    left, top, right, bottom = box
    middle, half = (top + bottom) // 2, max(4, round((bottom - top) * random.uniform(0.3, 0.5)))
    at, accent, roll = random.randint(left, max(left, right - 2 * half)), contrasting(theme.ground, 40), random.random()
    plate = replace(theme.plate, shadow=0, stud=None)
    if roll < 0.4:
        step = max(4, round(half * log_uniform(0.4, 1.8)))
        space, radius, dull = (
            random.choice((0, 1, step // 5)),
            random.uniform(1, step / 2),
            mix(theme.ground, contrasting(theme.ground), random.uniform(0.2, 0.5)),
        )
        if chance(0.5):
            draw_plate(scene.image, plate, (left, middle - half, right, middle + half))
        for x in range(left + 2, right - step + 1, step):
            lit = x <= at if roll < 0.2 else x <= at < x + step
            cell = replace(
                plate,
                grain=None,
                shape="rounded",
                radius=radius,
                edge="none" if space or radius > 3 else "line",
                colour=accent if lit else dull,
            )
            draw_plate(scene.image, cell, (x, middle - half + 2, x + step - space, middle + half - 2))
    else:
        rail = max(1, round(half * random.uniform(0.12, 0.7)))
        track = replace(
            plate,
            grain=None,
            shape=random.choice(("pill", "square")),
            colour=mix(theme.ground, theme.prose.colour, 0.35),
        )
        draw_plate(scene.image, track, (left, middle - rail, right, middle + rail + 1))
        if chance(0.6):
            draw_plate(scene.image, replace(track, colour=accent), (left, middle - rail, at + half, middle + rail + 1))
        draw_plate(
            scene.image,
            replace(plate, colour=accent, opacity=1),
            (at, middle - half, at + random.choice((1, 2, 2)) * half, middle + half),
        )
    scene.label((left, middle - half, right, middle + half))


def scroll_bar(scene: Scene, theme: Theme, box: Box) -> None:
    left, top, right, bottom = box
    side = right - left
    scene.image.paste(mix(theme.ground, theme.prose.colour, 0.2), box)
    start = random.randint(top + side, (top + bottom) // 2)
    draw_plate(scene.image, theme.plate, (left, start, right, random.randint(start + 4, max(start + 4, bottom - side))))
    scene.label((left, top + side, right, bottom - side), EITHER)
    arrow_button(scene, theme, (left, top, right, top + side), "up", True)
    arrow_button(scene, theme, (left, bottom - side, right, bottom), "down", True)


def tile(scene: Scene, theme: Theme, box: Box, manner: int) -> None:
    """A card, a level's thumbnail, a shop's offer or a map. `manner` is 0 to 3."""
    left, top, right, bottom = box
    width, height, line = right - left, bottom - top, round(theme.caption.height * 1.5)
    captioned = manner > 1 and height > 2.6 * line and width > 2 * line
    foot, pad = bottom - line * captioned, max(2, min(width, height) // (5 + theme.em % 12))
    picture = (
        scenery((width, height))
        if width > 90 and chance(0.4)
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
        draw_plate(scene.image, _varied(theme.plate), box)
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


def counter(scene: Scene, theme: Theme, box: Box) -> None:
    """Coins, lives or health on a bar."""
    left, top, right, bottom = box
    side = bottom - top
    if chance(0.6):
        draw_plate(scene.image, theme.plate, (left + side // 2, top + side // 8, right, bottom - side // 8))
        scene.label(box, EITHER)
    scene.label(draw_icon(scene, theme, (left, top, left + side, bottom), theme.prose.colour), EITHER)
    if theme.caption.script in ("latin", "hangul"):
        scene.write(
            letter(number()[: max(1, (right - left - side) * 3 // (2 * theme.em))], theme.caption),
            left + side * 1.15,
            (top + bottom) / 2,
        )
