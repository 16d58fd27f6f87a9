"""Controls that hold a value."""

import random
from dataclasses import replace

from PIL import ImageDraw

from controls.buttons import arrow_button, button
from controls.plates import draw_plate
from controls.theme import Theme, draw_arrow, draw_icon, text
from drawing.lettering import letter, say
from drawing.paint import (
    Box,
    chance,
    contrasting,
    log_uniform,
    mix,
    shade,
)
from drawing.scene import EITHER, Scene
from material.words import number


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
    if chance(0.6):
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
    middle, half = (top + bottom) // 2, max(4, round((bottom - top) * random.choice((0.5, random.uniform(0.3, 0.5)))))
    at, accent, roll = random.randint(left, max(left, right - 2 * half)), contrasting(theme.ground, 40), random.random()
    plate = replace(theme.plate, shadow=0, stud=None)
    if roll < 0.5:
        step = max(4, round(half * log_uniform(0.4, 2)))
        space, radius = random.choice((0, 1, step // 5)), random.uniform(1, step / 1.5)
        dull = mix(theme.ground, random.choice((accent, contrasting(theme.ground, 25))), random.uniform(0.3, 0.9))
        if chance(0.5):
            draw_plate(scene.image, plate, (left, middle - half, right, middle + half))
        for x in range(left + 2, right - step + 1, step):
            lit = x <= at if roll < 0.25 else x <= at < x + step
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
    plated = chance(0.5)
    arrow_button(scene, theme, (left, top, right, top + side), "up", plated)
    arrow_button(scene, theme, (left, bottom - side, right, bottom), "down", plated)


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
