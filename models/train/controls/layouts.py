"""Groups of controls. Each layout draws from the top of its room and returns the height that it used."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace

from PIL import ImageDraw

from controls import fields
from controls.buttons import button, emblem, glyph_button, icon_button, tile
from controls.plates import draw_plate
from controls.theme import Theme, make_theme, text
from drawing.lettering import letter, say, text_style
from drawing.paint import Box, chance, log_uniform, mix
from drawing.scene import EITHER, Scene
from material.words import glyph, number

Layout = Callable[[Scene, Theme, Box], int]


def _grid(room: Box, width: int, height: int, gap: int, rows: int, columns: int = 99) -> list[Box]:
    across = max(1, min(columns, (room[2] - room[0] + gap) // (width + gap)))
    down = min(rows, (room[3] - room[1] + gap) // (height + gap))
    width = min(width, room[2] - room[0])
    left = room[0] + round(random.choice((0, 0.5, 0.5, 1)) * (room[2] - room[0] + gap - across * (width + gap)))
    corners = [
        (left + column * (width + gap), room[1] + row * (height + gap))
        for row in range(down)
        for column in range(across)
    ]
    return [(x, y, x + width, y + height) for x, y in corners]


def _used(room: Box, cells: list[Box]) -> int:
    return cells[-1][3] - room[1] if cells else 0


def _gap(theme: Theme) -> int:
    seamless = theme.plate.edge == "none" and theme.plate.shape == "square"
    return random.choice((*[int(seamless) * 2] * 3, 2, theme.em // 3, theme.em // 2, theme.em))


def _rows(room: Box, pitch: int, most: int) -> Iterator[Box]:
    yield from _grid(room, room[2] - room[0], pitch, 0, random.randint(1, most))


def buttons(scene: Scene, theme: Theme, room: Box) -> int:
    height, gap = round(theme.em * log_uniform(1.15, 3)) + 2 * theme.plate.thickness, _gap(theme)
    columns = max(1, min(random.choice((1, 1, 2, 2, 2, 3, 5)), (room[2] - room[0]) // (4 * theme.em)))
    width = (room[2] - room[0] + gap) // columns - gap
    width = width if chance(0.55) else min(width, max(height, round(theme.em * log_uniform(3, 12))))
    cells, with_icon = _grid(room, width, height, gap, random.randint(1, 6), columns), chance(0.25)
    lift = random.choice((0, 0, 1, theme.em // 3)) if gap == 0 and height > 1.6 * theme.em else 0
    for left, top, right, bottom in cells:
        button(scene, theme, (left, top, right, bottom - lift), with_icon)
    return _used(room, cells)


def icons(scene: Scene, theme: Theme, room: Box, rows: int = 0, plated: bool | None = None) -> int:
    side = min(max(14, round(theme.em * log_uniform(1.2, 4.2))), room[3] - room[1], room[2] - room[0])
    plated = chance(0.72 if theme.playful else 0.35) if plated is None else plated
    gap = _gap(theme) if plated else round(side * log_uniform(0.05, 1.2))
    width = side if chance(0.6) else max(12, round(side * log_uniform(0.55 if plated else 0.85, 1.5)))
    captioned = gap > side / 3 and chance(0.5)
    line = round(theme.prose.height * 1.3) * captioned
    cells = _grid(
        room,
        width,
        side + line,
        gap,
        rows or random.choice((1, 1, 1, 2, 3, 5)),
        random.choice((1, 2, 3, 5, 99, 99, 99)),
    )
    counted, keys = (
        chance(0.5 if theme.swatches else 0.18),
        plated and 1.2 * theme.em < side < 3.5 * theme.em and chance(0.22),
    )
    for left, top, right, bottom in cells:
        if keys:
            glyph_button(scene, theme, (left, top, right, top + side))
        else:
            icon_button(scene, theme, (left, top, right, top + side), plated, counted)
        if captioned and width + gap > 3.5 * theme.prose.height:
            text(
                scene,
                theme.prose,
                (left - gap // 2 + theme.em // 2, top + side, right + gap // 2 - theme.em // 2, bottom),
                0.5,
            )
    return _used(room, cells)


def emblems(scene: Scene, theme: Theme, room: Box, rows: int = 0) -> int:
    side = max(16, min(round(theme.em * log_uniform(2.5, 8)), room[3] - room[1], room[2] - room[0]))
    gap, manner = round(side * log_uniform(0.2, 0.7)), random.randrange(6)
    cells = _grid(room, side, side, gap, rows or random.randint(1, 3))
    for cell in cells:
        emblem(scene, theme, cell, manner)
    return _used(room, cells)


def keypad(scene: Scene, theme: Theme, room: Box) -> int:
    """Bare characters in a grid, as on a dialler or a calendar."""
    height = round(theme.em * log_uniform(1.5, 3))
    cells = _grid(room, round(height * log_uniform(1.3, 3)), height, 0, random.randint(1, 4), 8)
    for left, top, right, bottom in cells:
        mark = letter(glyph(theme.prose.script), theme.prose)
        if mark.text:
            scene.write(mark, (left + right - mark.width) / 2, (top + bottom) / 2)
    return _used(room, cells)


def board(scene: Scene, theme: Theme, room: Box) -> int:
    """The cells of a puzzle, or an inventory: all alike, and most of them blank."""
    side = max(14, min(round(theme.em * log_uniform(1.1, 4)), room[3] - room[1], room[2] - room[0]))
    plate = replace(
        theme.plate,
        shape=random.choice(("square", "square", "rounded")),
        fill=random.choice(("flat", "flat", "shaded")),
        edge=random.choice(("bevel", "bevel", "line")),
        thickness=max(1, round(side * random.uniform(0.04, 0.14))),
        radius=side / 6,
        opacity=1,
        shadow=0,
        fades=False,
    )
    cell_theme, filled = replace(theme, plate=plate, swatches=False), random.choice((0, 0, 0.1, 0.4))
    gap = random.choice((0, 0, 1, side // 8))
    cells = _grid(room, side, side, gap, random.randint(3, 10), random.randint(3, 12))
    maker = glyph_button if side > 1.2 * theme.em and chance(0.5) else icon_button
    for cell in cells:
        if chance(filled):
            maker(scene, cell_theme, cell)
        else:
            draw_plate(scene.image, plate, cell)
            scene.label(cell)
    return _used(room, cells)


def toolbar(scene: Scene, theme: Theme, room: Box) -> int:
    """Controls of several kinds side by side."""
    height, gap, plated = min(round(theme.em * log_uniform(1.4, 2.6)), room[3] - room[1]), _gap(theme), chance(0.6)
    left, top = room[0], room[1]
    while left + height <= room[2]:
        width = round(theme.em * log_uniform(3, 9))
        if chance(0.7) or left + width > room[2]:
            width = height
            icon_button(scene, theme, (left, top, left + height, top + height), plated)
        else:
            maker = random.choice((button, button, fields.drop_down, fields.text_field))
            maker(scene, theme, (left, top, left + width, top + height))
        left += width + gap + chance(0.15) * theme.em
    return height


def table(scene: Scene, theme: Theme, room: Box) -> int:
    """Ruled or striped rows of words and numbers, with much empty room between them."""
    rows, striped = list(_rows(room, round(theme.em * log_uniform(1.3, 3.2)), 7)), chance(0.4)
    columns = min(random.randint(1, 4), 1 + (room[2] - room[0]) // (9 * theme.em))
    width, rule = (room[2] - room[0]) // columns, mix(theme.ground, theme.prose.colour, random.uniform(0.08, 0.3))
    for index, (left, top, right, bottom) in enumerate(rows):
        if not striped or index % 2:
            scene.image.paste(rule, (left, top if striped else bottom - 1, right, bottom))
        text(scene, theme.prose, (left + 4, top, left + width - 2 * theme.em, bottom))
        for column in range(1, columns):
            value = letter(number()[:6], theme.prose) if chance(0.5) else say(theme.prose, 8, width - 2 * theme.em)
            if value.text:
                scene.write(value, left + (column + 1) * width - value.width - 4, (top + bottom) / 2)
    return _used(room, rows)


def tiles(scene: Scene, theme: Theme, room: Box) -> int:
    width = min(room[2] - room[0], round(theme.em * log_uniform(3, 13)), 420)
    height = min(room[3] - room[1], round(width * log_uniform(0.55, 1.4)))
    cells, manner = _grid(room, width, max(24, height), _gap(theme) + 1, random.randint(1, 2)), random.randrange(4)
    for cell in cells:
        tile(scene, theme, cell, manner)
    return _used(room, cells)


def form(scene: Scene, theme: Theme, room: Box) -> int:
    if room[2] - room[0] < 9 * theme.em:
        return choices(scene, theme, room)
    pitch = round(theme.em * log_uniform(1.35, 2.8)) + theme.plate.thickness
    slack, split = (
        round((pitch - theme.em * 1.2) * random.uniform(0, 0.4)),
        round(room[0] + (room[2] - room[0]) * random.uniform(0.35, 0.6)),
    )
    makers = (
        fields.drop_down,
        fields.drop_down,
        fields.text_field,
        fields.slider,
        fields.slider,
        fields.stepper,
        fields.switch,
        button,
        None,
        fields.counter,
    )
    used, rows = random.sample(makers, 3), list(_rows(room, pitch, 8))
    for left, top, right, bottom in rows:
        text(scene, theme.prose, (left, top, split - theme.em, bottom))
        maker, cell = random.choice(used), (split, top + slack, right, bottom - slack)
        if maker:
            maker(scene, theme, cell)
        elif chance(0.6):
            fields.check_box(scene, theme, right - 2 * theme.em, (top + bottom) // 2)
        else:
            text(scene, theme.prose, cell, 1)
    return _used(room, rows)


def settings(scene: Scene, theme: Theme, room: Box) -> int:
    """Rows of one kind close together, their names perhaps on plates that touch them."""
    if room[2] - room[0] < 9 * theme.em:
        return choices(scene, theme, room)
    rows, plated = list(_rows(room, round(theme.em * log_uniform(1.3, 2.3)), 4)), chance(0.4)
    maker, gap = random.choice((fields.slider, fields.slider, fields.stepper, fields.drop_down)), _gap(theme) // 2
    for left, top, right, bottom in rows:
        split = (left + right) // 2
        if plated:
            button(scene, theme, (left, top, split - gap, bottom - gap))
        else:
            text(scene, theme.prose, (left, top, split - theme.em, bottom))
        maker(scene, theme, (split, top, right, bottom - gap))
    return _used(room, rows)


def choices(scene: Scene, theme: Theme, room: Box) -> int:
    rows, space = (
        list(_rows(room, round(theme.em * log_uniform(1.35, 2.4)), 5)),
        round(theme.em * random.uniform(0.3, 1)),
    )
    for left, top, right, bottom in rows:
        box = fields.check_box(scene, theme, left, (top + bottom) // 2)
        text(scene, theme.prose, (box[2] + space, top, right, bottom))
    return _used(room, rows)


def menu(scene: Scene, theme: Theme, room: Box) -> int:
    """Bare lines, as in a title screen or a list, one of them perhaps highlighted."""
    pitch = round(theme.em * log_uniform(1.1, 2.6))
    rows, with_icons, ruled = list(_rows(room, pitch, 9)), chance(0.4), chance(0.2) and pitch > 1.5 * theme.em
    for row in rows:
        left, top, right, bottom = row
        if pitch > 1.25 * theme.em and chance(0.08):
            button(scene, theme, row)
            continue
        if with_icons:
            side = min(pitch, round(theme.em * 2.6))
            icon_button(
                scene, theme, (left, (top + bottom - side) // 2, left + side, (top + bottom + side) // 2), False
            )
            left += side + theme.em // 3
        text(scene, theme.prose, (left, top, right, bottom), 0 if with_icons else theme.align)
        if ruled:
            ImageDraw.Draw(scene.image).line(
                (row[0], bottom - 1, right, bottom - 1), mix(theme.ground, theme.prose.colour, 0.25)
            )
    return _used(room, rows)


def paragraph(scene: Scene, theme: Theme, room: Box) -> int:
    rows = list(_rows(room, round(theme.prose.height * random.uniform(1.05, 1.6)), 4))
    for row in rows:
        wanted = max(4, round((row[2] - row[0]) / (theme.prose.height * 0.5)))
        longest = max(
            (say(theme.prose, wanted, row[2] - row[0]) for _ in range(3)), key=lambda lettering: lettering.width
        )
        scene.write(longest, row[0] + theme.align * (row[2] - row[0] - longest.width), (row[1] + row[3]) / 2)
    return _used(room, rows)


def words_in_a_row(scene: Scene, theme: Theme, room: Box) -> int:
    """A menu bar, tabs or a table's cells."""
    left, space, height = room[0], round(theme.em * log_uniform(1.1, 4)), round(theme.em * 1.5)
    while room[2] - left > 3 * theme.em and room[3] - room[1] >= height:
        left = text(scene, theme.prose, (left, room[1], room[2], room[1] + height), 0, 9)[2] + space
    return height


def heading(scene: Scene, theme: Theme, room: Box) -> int:
    style = text_style(theme.prose.script, min(110, theme.em * log_uniform(1.2, 4)), theme.ground, theme.playful)
    height = round(style.height * 1.25)
    if height > room[3] - room[1] or 2.5 * height > room[2] - room[0]:
        return 0
    text(scene, style, (room[0], room[1], room[2], room[1] + height), theme.align)
    return height


def title_bar(scene: Scene, theme: Theme, room: Box) -> int:
    left, top, right, _ = room
    height = round(theme.em * random.uniform(1.2, 2))
    draw_plate(scene.image, replace(theme.plate, shape="square", shadow=0), (left, top, right, top + height))
    scene.label((left + height, top, right - height, top + height), EITHER)
    text(scene, theme.caption, (left + height + 4, top, right - height - 4, top + height), theme.align)
    for x in random.sample((left, right - height), random.randint(1, 2)):
        icon_button(scene, replace(theme, prose=theme.caption), (x, top, x + height, top + height), chance(0.7))
    return height


WEIGHTS: dict[Layout, int] = {
    buttons: 20,
    icons: 20,
    emblems: 6,
    toolbar: 6,
    keypad: 5,
    board: 5,
    settings: 10,
    table: 5,
    tiles: 9,
    form: 19,
    choices: 5,
    menu: 10,
    paragraph: 6,
    words_in_a_row: 3,
    heading: 5,
}


def fill(scene: Scene, theme: Theme, room: Box) -> None:
    top = room[1]
    for _ in range(12):
        if room[3] - top < 1.4 * theme.em or room[2] - room[0] < 3 * theme.em:
            return
        used = random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0](scene, theme, (room[0], top, room[2], room[3]))
        top += used and used + round(theme.em * log_uniform(0.25, 1.6))
        if chance(0.3):
            theme = make_theme(theme.prose.script, theme.prose.size * theme.prose.zoom, theme.ground, theme.playful)
