"""Controls that hold a value, painted in more ways than any toolkit draws them."""

import random
from dataclasses import replace

from PIL import Image

from controls import fields
from controls.plates import Plate, Shape, draw_plate
from controls.theme import text
from crops.crop import Truth
from crops.pictures import Painted, cross, draw_symbol, pick_icon, tick
from crops.stage import Stage, inset, moved, stage
from drawing.lettering import letter
from drawing.paint import WHITE, Box, Colour, any_colour, chance, contrasting, log_uniform, mean_colour, mix, shade
from material.named_icons import Icon, Split

BOX_SHAPES: tuple[Shape, ...] = ("square", "square", "rounded", "rounded", "chamfered", "rough")


def _well(place: Stage) -> Plate:
    """A sunken or outlined plate, as a field, a checkbox or a track has."""
    ground, plate = place.theme.ground, replace(place.theme.plate, shadow=0, stud=None, fades=False)
    colour = random.choice((WHITE, ground, shade(ground, -0.6), shade(ground, 0.7), shade(ground, -0.3), any_colour()))
    well = replace(plate, fill="flat", grain=None, colour=colour, edge_colour=contrasting(ground, 40))
    if chance(0.25):
        return replace(well, edge="bevel", relief=-random.uniform(0.4, 0.8), shape="square")
    return replace(well, edge="ornate" if plate.edge == "ornate" else "line")


def _vivid(ground: Colour) -> Colour:
    while True:
        colour = contrasting(ground, 25)
        if max(colour) - min(colour) > 80:
            return colour


def _blob(image: Image.Image, plate: Plate, box: Box, colour: Colour) -> None:
    draw_plate(image, replace(plate, colour=colour, grain=None, opacity=1, stud=None, fades=False), box)


def _draw_box(place: Stage, plate: Plate, box: Box, mark: str | None) -> None:
    side, playful = box[3] - box[1], place.theme.playful
    # A box that is only lit up looks like an empty one of that colour, and the network must learn to doubt both.
    if mark == "lamp" or (mark in ("tick", "dot") and chance(0.3)):
        plate = replace(plate, colour=_vivid(place.theme.ground), grain=None, edge=random.choice((plate.edge, "none")))
    draw_plate(place.image, plate, box)
    ink = contrasting(mean_colour(place.image, inset(box, side / 4)), 55)
    ink = _vivid(plate.colour) if playful and chance(0.4) else ink
    if mark == "dot":
        dot = replace(plate, edge="none", shadow=0, fill=random.choice(("flat", "flat", "shaded", "glossy")))
        _blob(place.image, dot, inset(box, max(2, side * random.uniform(0.17, 0.32))), ink)
    elif mark == "cross":
        draw_symbol(place.image, cross(), inset(box, side * random.uniform(0.05, 0.22)), playful, ink)
    elif mark == "tick":
        room = inset(box, side * random.uniform(0.08, 0.24))
        if chance(0.4 if playful else 0.1):
            room = moved(inset(box, side * random.uniform(-0.12, 0.05)), side // 8, -side // 8)
        draw_symbol(place.image, tick(), room, playful, ink)
    elif mark is None and playful and chance(0.15):  # A sheen is no mark.
        sheen = replace(plate, edge="none", shadow=0, fill="shaded")
        _blob(
            place.image,
            sheen,
            inset(box, side * random.uniform(0.1, 0.2)),
            shade(plate.colour, random.uniform(-0.2, 0.2)),
        )


def check_box(_: Split) -> Painted:
    """Or a radio button. The box may take in the caption, or the whole row."""
    side, is_round, checked, roll = round(log_uniform(11, 44)), chance(0.33), chance(0.5), random.random()
    is_row = roll < 0.15
    place = stage(side * log_uniform(3.5, 12), side * random.uniform(1, 1.5)) if is_row else stage(side, side)
    theme, whole = place.theme, place.box
    plate = _well(place) if chance(0.7) else replace(theme.plate, stud=None, fades=False)
    plate = replace(plate, shape="pill" if is_round else random.choice(BOX_SHAPES), radius=side / 5)
    plate = replace(plate, thickness=max(plate.thickness, round(side / 8 * random.random() ** 2)))
    marks = ("lamp",) * 2 + (("dot",) * 5 + ("tick",) * 3 if is_round else ("tick",) * 7 + ("dot", "cross"))
    mark, top, is_last = random.choice(marks), (whole[1] + whole[3] - side) // 2, chance(0.3)
    left = whole[2] - side if is_last else whole[0]
    box, space = (left, top, left + side, top + side), round(side * random.uniform(0.25, 0.7))
    if chance(0.4):
        pitch = round(side * random.uniform(1.2, 1.7))
        for way in (-1, 1):
            _draw_box(place, plate, moved(box, 0, way * pitch), mark if chance(0.5) else None)
    _draw_box(place, plate, box, mark if checked else None)
    if is_row:
        room = (whole[0], top, left - space, top + side) if is_last else (box[2] + space, top, whole[2], top + side)
        written = text(place.scene, theme.prose, room, 0, 22)
        whole = whole if is_last else (whole[0], whole[1], written[2] + 2, whole[3])
    elif not is_last and chance(0.5):
        text(place.scene, theme.prose, (box[2] + space, top, box[2] + 6 * side, top + side), 0, 4)
    return place.image, whole, Truth("radio" if is_round else "checkbox", None if not is_row else "none", checked)


def switch(_: Split) -> Painted:
    height, checked = round(log_uniform(14, 46)), chance(0.5)
    place = stage(height * random.uniform(1.6, 2.8), height)
    theme, (left, top, right, bottom) = place.theme, place.box
    dull = mix(theme.ground, random.choice(((40, 40, 40), (128, 128, 128), (215, 215, 215))), random.uniform(0.6, 1))
    colour = _vivid(theme.ground) if chance(0.85 if checked else 0.08) else dull
    track = replace(theme.plate, shape=random.choice(("pill",) * 4 + ("rounded", "square")), shadow=0)
    is_thin, worded = chance(0.2), right - left > 2.1 * height and chance(0.5)
    _blob(place.image, track, inset(place.box, 1, height / 5) if is_thin else place.box, colour)
    length = height if track.shape == "pill" or chance(0.5) else (right - left) // 2
    knob = (right - length, top, right, bottom) if checked else (left, top, left + length, bottom)
    if worded and not is_thin:
        word = letter("ON" if checked else "OFF", replace(theme.caption, colour=contrasting(colour, 60)))
        middle = (left + knob[0] if checked else knob[2] + right) / 2
        if word.width < right - left - length:
            place.scene.write(word, middle - word.width / 2, (top + bottom) / 2)
    # A knob that is as dark as a hole would make the other half look like the knob.
    ink = shade(colour, random.uniform(0.6, 1)) if sum(colour) < 600 else mix(colour, (90, 90, 90), 0.7)
    _blob(place.image, track, inset(knob, 0 if is_thin else height * random.uniform(0, 0.16)), ink)
    return place.image, place.box, Truth("switch", checked=checked)


def _upright(image: Image.Image, box: Box) -> tuple[Image.Image, Box]:
    return image.transpose(Image.Transpose.TRANSPOSE), (box[1], box[0], box[3], box[2])


def _cells(place: Stage, position: float) -> float:
    """A row of cells that are lit up to the value, or of which one is."""
    left, top, right, bottom = place.box
    count, lit = random.randint(8, 20), _vivid(place.theme.ground)
    step, last = (right - left) / count, max(1, min(count - 1, round(position * count)))
    dull, gap = mix(place.theme.ground, (128, 128, 128), random.uniform(0.4, 0.8)), random.randint(1, 3)
    cell = replace(place.theme.plate, shadow=0, shape=random.choice(("square", "rounded")))
    is_single, gap = chance(0.4), gap * chance(0.7)
    last = round(position * (count - 1)) if is_single else last
    for index in range(count):
        spot = (round(left + index * step), top, round(left + (index + 1) * step) - gap, bottom)
        _blob(place.image, cell, spot, lit if (index == last if is_single else index < last) else dull)
    return last / (count - is_single)


def slider(split: Split) -> Painted:
    height = round(log_uniform(10, 40))
    place = stage(min(480, height * log_uniform(3.8, 22)), height)
    theme, (left, top, right, bottom) = place.theme, place.box
    position = min(1, max(0, random.uniform(-0.08, 1.08)))
    if chance(0.18):
        return place.image, place.box, Truth("slider", position=_cells(place, position))
    length = max(5, round(height * random.choice((1, 1, random.uniform(0.25, 1.5)))))
    start, accent = left + round(position * (right - left - length)), contrasting(theme.ground, 35)
    rail = inset(place.box, random.choice((0, length / 2)), height * random.choice((0, 0.1, 0.25, 0.33, 0.4, 0.44)))
    plain = replace(theme.plate, colour=mix(theme.ground, contrasting(theme.ground), random.uniform(0.25, 0.8)))
    track = _well(place) if chance(0.4) else replace(plain, grain=None, shadow=0, stud=None)
    draw_plate(place.image, track, rail)
    if chance(0.5) and start > rail[0]:
        _blob(place.image, track, (rail[0], rail[1], start + length // 2, rail[3]), _vivid(track.colour))
    if chance(0.15):
        for step in range(count := random.randint(5, 11)):
            x = left + length // 2 + step * (right - left - length) // (count - 1)
            place.image.paste(accent, (x, bottom - height // 4, x + 1, bottom))
    thumb = (start, top, start + length, bottom)
    if theme.playful and chance(0.1):
        draw_symbol(place.image, pick_icon("none", split), thumb, True)
    else:
        _blob(place.image, replace(theme.plate, shape="pill") if chance(0.45) else theme.plate, thumb, accent)
    shown = _upright(place.image, place.box) if chance(0.08) else (place.image, place.box)
    return *shown, Truth("slider", position=position)


def scroll_bar(split: Split) -> Painted:
    height = round(log_uniform(9, 26))
    place = stage(min(480, height * log_uniform(6, 30)), height)
    theme, (left, top, right, bottom) = place.theme, place.box
    position, end = min(1, max(0, random.uniform(-0.3, 1.1))), height * chance(0.6)
    colour = mix(theme.ground, contrasting(theme.ground), random.uniform(0.1, 0.35))
    plate = replace(theme.plate, shadow=0)
    _blob(place.image, replace(plate, fill="flat", edge=random.choice(("none", "line"))), place.box, colour)
    room = right - left - 2 * end
    length = max(2 * height, round(room * random.uniform(0.1, 0.45)))
    start = left + end + round(position * (room - length))
    thumb = inset((start, top, start + length, bottom), 0, random.choice((0, 0, 1, height / 5)))
    _blob(place.image, replace(plate, edge=random.choice(("bevel", plate.edge))), thumb, contrasting(colour, 30))
    arrow, plated = pick_icon("left", split), chance(0.6)
    for x in (left, right - end) if end else ():
        if plated:
            draw_plate(place.image, plate, (x, top, x + end, bottom))
        draw_symbol(place.image, arrow, inset((x, top, x + end, bottom), height / 4), False)
        arrow = Icon(arrow.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT), arrow.tinted)
    shown = _upright(place.image, place.box) if chance(0.75) else (place.image, place.box)
    return *shown, Truth("scrollbar", position=position if end else None)


def _field() -> Stage:
    height = log_uniform(14, 48)
    return stage(min(520, height * log_uniform(2.4, 16)), height)


def drop_down(split: Split) -> Painted:
    place = _field()
    theme, box = place.theme, place.box
    if chance(0.3):
        fields.drop_down(place.scene, theme, box)
        return place.image, box, Truth("combobox")
    side = box[3] - box[1]
    draw_plate(place.image, _well(place) if chance(0.4) else theme.plate, box)
    end = (box[2] - round(side * random.uniform(0.65, 1.1)), box[1], box[2], box[3])
    if chance(0.5):
        draw_plate(place.image, replace(theme.plate, shadow=0, stud=None), inset(end, random.choice((0, 0, 2))))
    style = replace(theme.caption, colour=contrasting(mean_colour(place.image, box)))
    draw_symbol(place.image, pick_icon("down", split), inset(end, side * random.uniform(0.14, 0.3)), False)
    text(place.scene, style, (box[0] + 3 + side // 6, box[1], end[0] - 2, box[3]), 0.5 * chance(0.25))
    return place.image, box, Truth("combobox")


def text_field(_: Split) -> Painted:
    place = _field()
    theme, box, well = place.theme, place.box, _well(place)
    draw_plate(place.image, replace(well, shape=random.choice(("square", "square", "rounded"))), box)
    ink, side = contrasting(well.colour), box[3] - box[1]
    end = box[0] + 3 + side // 6
    if chance(0.65):
        style = replace(theme.caption, colour=mix(ink, well.colour, 0.4 * chance(0.3)), outline=0, hollow=False)
        end = text(place.scene, style, (end, box[1], box[2] - side, box[3]))[2] + 1
    if chance(0.3):
        place.image.paste(ink, (end, box[1] + side // 5, end + 1 + side // 30, box[3] - side // 5))
    return place.image, box, Truth("textbox")


def tab(_: Split) -> Painted:
    """Tabs stand on their page, and the selected one is open to it."""
    height = round(log_uniform(18, 48))
    place = stage(height * log_uniform(1.8, 6), height)
    theme, box, selected = place.theme, place.box, chance(0.4)
    front = replace(theme.plate, shape=random.choice(("rounded", "chamfered", "square")), opacity=1, shadow=0)
    front = replace(front, fill="flat", grain=None, stud=None, fades=False)
    back = replace(front, colour=mix(front.colour, random.choice((theme.ground, (0, 0, 0))), random.uniform(0.3, 0.6)))
    step, drop = box[2] - box[0] + random.choice((-1, 0, 2, 4)), random.choice((0, 2, height // 6))
    for way in (*random.sample((-1, 1), random.randint(1, 2)), 0):
        cell, is_front = moved(box, way * step, 0), selected and way == 0
        cell = (cell[0], cell[1] + drop * (not is_front), cell[2], cell[3])
        draw_plate(place.image, front if is_front else back, (*cell[:3], cell[3] + height))
        text(place.scene, theme.caption, inset(cell, 4, 0), 0.5, 9)
    page = (-height, box[3], place.image.width + height, place.image.height + height)
    draw_plate(place.image, replace(front, shape="square"), page)
    if selected:
        edge = front.thickness + 1
        place.image.paste(front.colour, (box[0] + edge, box[3] - 1, box[2] - edge, box[3] + 3 * edge))
    return place.image, (box[0], box[1] + drop * (not selected), box[2], box[3]), Truth("tab", selected=selected)
