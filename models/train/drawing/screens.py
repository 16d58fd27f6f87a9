"""Draws game and app screens with exact labels."""

import random
from dataclasses import replace

from PIL import Image, ImageDraw

from controls import fields, layouts
from controls.plates import draw_plate, plate_style
from controls.theme import Theme, make_theme
from drawing.lettering import letter, say
from drawing.lines import worn
from drawing.paint import Box, Colour, any_colour, chance, log_uniform, mean_colour, shade
from drawing.scene import Scene, save_shard
from drawing.scenery import scenery
from material.words import Script, number

WIDTH, HEIGHT = 640, 512
SCENES_PER_SHARD = 100
ON_SCENERY: dict[layouts.Layout, int] = {
    layouts.buttons: 6,
    layouts.menu: 4,
    layouts.heading: 2,
    layouts.paragraph: 2,
    layouts.tiles: 2,
    layouts.emblems: 2,
    layouts.form: 1,
    layouts.settings: 2,
    layouts.board: 1,
}


def _theme(ground: Colour, size: float, playful: bool) -> Theme:
    scripts: tuple[Script, ...] = ("latin", "hangul", "han", "cyrillic")
    return make_theme(random.choices(scripts, (72, 17, 9, 2))[0], size, ground, playful)


def _somewhere(width: float, height: float) -> Box:
    width, height = min(WIDTH, round(width)), min(HEIGHT, round(height))
    left, top = (
        random.choice((0, spare, random.randint(0, spare), random.randint(0, spare)))
        for spare in (WIDTH - width, HEIGHT - height)
    )
    return left, top, left + width, top + height


def _is_free(scene: Scene, box: Box) -> bool:
    return all(b[0] >= box[2] or b[2] <= box[0] or b[1] >= box[3] or b[3] <= box[1] for b, _ in scene.labels)


def _panel(scene: Scene, box: Box, size: float, playful: bool) -> None:
    plate = plate_style(mean_colour(scene.image, box), size, playful)
    plate = replace(
        plate,
        shape="rounded" if plate.shape in ("pill", "slanted", "pointed") else plate.shape,
        fill="flat" if plate.fill == "glossy" else plate.fill,
    )
    if not _is_free(scene, box):
        plate = replace(plate, opacity=1)
        scene.cover(box)
    draw_plate(scene.image, plate, box)
    theme, pad = (
        _theme(mean_colour(scene.image, box), size, playful),
        plate.thickness + round(size * log_uniform(0.15, 1.5)),
    )
    left, top, right, bottom = box
    if chance(0.35) and right - left > 8 * theme.em:
        top += layouts.title_bar(scene, theme, box)
    if chance(0.2) and bottom - top > 8 * theme.em:
        right -= theme.em + 4
        fields.scroll_bar(scene, theme, (right, top + pad, right + theme.em + 2, bottom - pad))
    layouts.fill(scene, theme, (left + pad, top + pad, right - pad, bottom - pad))


def _open_list(scene: Scene, size: float, playful: bool) -> None:
    """An open drop-down or a list box, over whatever was there: rows that all but touch, hard against its edge."""
    ground = any_colour()
    style = _theme(ground, size, playful).prose
    pitch = max(letter("Tg", style).height + random.choice((0, 0, 1, 1, 2, 3)), 9)
    pad, count = random.randint(1, 5), random.randint(3, 16)
    left, top, right, bottom = box = _somewhere(style.height * log_uniform(5, 16), count * pitch + 2 * pad)
    scene.cover(box)
    ImageDraw.Draw(scene.image).rectangle(box, ground, shade(ground, random.uniform(-0.7, 0.7)))
    chosen, is_ragged = random.randrange(count), chance(0.85)
    for index, y in enumerate(range(top + pad, bottom - pitch + 1, pitch)):
        ink = style
        if index == chosen:
            scene.image.paste(style.colour, (left + 1, y, right - 1, y + pitch))
            ink = replace(style, colour=ground)
        words = say(ink, random.choice((6, 10, 14, 22)), right - left - 2 * pad).text
        row = letter(words[:1].upper() + words[1:] if is_ragged else number(), ink)
        if row.text and row.width < right - left - pad:
            scene.write(row, left + pad, y + min(pitch, row.height) / 2)


def _overlay(scene: Scene, size: float) -> None:
    """Controls straight on the scenery: a menu, a toolbar, a map, a counter or a lone button."""
    roll = random.random()
    long, short = size * log_uniform(6, 45), size * log_uniform(1.5, 5)
    shape = (
        (long, short)
        if roll < 0.27
        else (short, long)
        if roll < 0.4
        else (size * log_uniform(6, 22), size * log_uniform(2.5, 16))
    )
    box = _somewhere(*shape)
    if not _is_free(scene, box):
        return
    ground, backed = mean_colour(scene.image, box), roll < 0.4 and chance(0.4)
    if backed:
        draw_plate(scene.image, replace(plate_style(ground, size, True), shape="square", edge="none"), box)
        ground = mean_colour(scene.image, box)
    theme = _theme(ground, size, True)
    if not theme.prose.outline:
        behind = shade(ground, -0.8 if sum(theme.prose.colour) > 300 else 0.8)
        theme = replace(theme, prose=replace(theme.prose, shadow=max(1, theme.em // 14), shadow_colour=behind))
    if roll < 0.4 and chance(0.25):
        layouts.emblems(scene, theme, box, 1 if roll < 0.27 else 12)
    elif roll < 0.4:
        layouts.icons(
            scene,
            theme,
            box,
            1 if roll < 0.27 else 12,
            theme.swatches or chance(0.55 if backed or theme.tinted else 0.85),
        )
    elif roll < 0.47:
        fields.counter(scene, theme, (box[0], box[1], box[2], box[1] + round(theme.em * 1.7)))
    else:
        random.choices(list(ON_SCENERY), list(ON_SCENERY.values()))[0](scene, theme, box)


def game_screen() -> Scene:
    scene, size = (
        Scene(scenery((WIDTH, HEIGHT))),
        random.choice((log_uniform(9, 20), log_uniform(11, 30), log_uniform(14, 52))),
    )
    for _ in range(random.choice((0, 0, 1, 1, 1, 2, 2))):
        _panel(
            scene,
            _somewhere(size * log_uniform(12, 50), size * log_uniform(8, 28)),
            size * log_uniform(0.85, 1.15),
            chance(0.88),
        )
    for _ in range(random.randint(3, 12)):
        _overlay(scene, max(9, size * log_uniform(0.7, 1.4)))
    if chance(0.25):
        _open_list(scene, min(size, log_uniform(9, 24)), chance(0.5))
    return scene


def app_screen() -> Scene:
    ground = shade(any_colour(), random.choice((1, 0.95, 0.85, -0.85, -0.7, 0)))
    scene, size = (
        Scene(Image.new("RGB", (WIDTH, HEIGHT), ground)),
        random.choice((log_uniform(11, 17), log_uniform(13, 44))),
    )
    split = random.randint(160, 480) if size < 24 else WIDTH
    layouts.fill(scene, _theme(ground, size, False), (8, 4, split - 8, HEIGHT))
    if split < WIDTH:
        _panel(scene, (split, 0, WIDTH, HEIGHT), size, False)
    if chance(0.2):
        _panel(scene, _somewhere(size * log_uniform(12, 30), size * log_uniform(8, 20)), size, False)
    if chance(0.15):
        _open_list(scene, min(size, log_uniform(9, 20)), False)
    return scene


def make_shard(shard: int) -> None:
    random.seed(f"scenes {shard}")
    scenes: list[Scene] = []
    while len(scenes) < SCENES_PER_SHARD:
        try:
            scene = game_screen() if chance(0.86) else app_screen()
        except OSError:  # FreeType rejects a few glyphs of the novelty fonts.
            continue
        scenes.append(Scene(worn(scene.image), scene.labels))
    save_shard("drawn", shard, [scene.sample() for scene in scenes])
