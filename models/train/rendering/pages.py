"""Random web pages in real style sheets, with each control and line marked for page-labels.js."""

import html
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from drawing.paint import chance, cut
from material.art import pick_art
from material.assets import CACHE, NPM
from material.fonts import Font, pick_font
from material.words import Script, phrase

PAGES = CACHE / "pages"
CONTROL, EITHER = 'data-label="control"', 'data-label="either"'
TONES = ("primary", "secondary", "success", "danger", "light", "dark", "info", "outline-primary", "outline-secondary")
MANNERS = ("", "", "btn-sm is-small", "rounded-pill is-rounded", "is-primary")
SYMBOL_SETS = ("mdi", "ic", "lucide", "ph", "bi")
OTHER_SHEETS = (
    "bulma/css/bulma.min.css",
    "@picocss/pico/css/pico.min.css",
    "98.css/dist/98.css",
    "7.css/dist/7.css",
    "nes.css/css/nes.min.css",
)


def tag(name: str, content: str = "", style: str = "", attributes: str = "") -> str:
    return f'<{name} {attributes} style="{style}">{content}</{name}>'


def row(parts: list[str], gap: int = 8, style: str = "") -> str:
    return tag("div", "".join(parts), f"display:flex;align-items:center;gap:{gap}px;padding:6px 0;{style}")


def photo(style: str) -> str:
    path = PAGES / f"{random.getrandbits(64)}.jpg"
    cut(pick_art("backdrop"), (320, 160), 0.4).save(path)
    return tag("img", "", f"object-fit:cover;flex:none;{style}", f'{EITHER} src="{path.as_uri()}"')


@cache
def _symbols(name: str) -> list[Path]:
    return sorted((CACHE / "icons" / name).glob("*.png"))


@dataclass
class Page:
    script: Script
    font: Font
    symbols: list[Path]

    def marked(self, text: str) -> str:
        drawable = "".join(character for character in text if character.isascii() or character in self.font.characters)
        return f'<span class="words">{html.escape(drawable.strip() or "OK")}</span>'

    def words(self, length: int) -> str:
        return self.marked(phrase(self.script, length))

    def heading(self) -> str:
        return tag("h2", self.words(18))

    def prose(self) -> str:
        sentence = " ".join(phrase(self.script, 50) for _ in range(random.randint(1, 4)))
        return tag("p", self.marked(sentence), "margin:.5em 0")

    def icon(self, label: str = "", size: int = 0) -> str:
        size = size or random.choice((16, 18, 20, 24))
        place = f"display:inline-block;flex:none;width:{size}px;height:{size}px;vertical-align:middle"
        mask = f"mask:url({random.choice(self.symbols).as_uri()}) center/contain;background:currentColor"
        return tag("i", "", f"{place};{mask}", label)

    def button(self, content: str = "") -> str:
        classes = f"btn btn-{random.choice(TONES)} button nes-btn {random.choice(MANNERS)}"
        content = content or (self.icon() + "&ensp;") * chance(0.25) + self.words(12)
        return tag("button", content, "width:auto;min-width:0;white-space:nowrap", f'{CONTROL} class="{classes}"')

    def buttons(self) -> str:
        pictorial = chance(0.3)
        parts = [self.button(self.icon() * pictorial) for _ in range(random.randint(1, 4 + 3 * pictorial))]
        return row(parts, random.choice((1, 4, 8, 16)), "flex-wrap:wrap")

    def toolbar(self) -> str:
        size = random.choice((16, 18, 20, 24, 28))
        parts = [self.icon(CONTROL, size) for _ in range(random.randint(2, 8))]
        if chance(0.5):
            parts[1:-1] = [tag("b", self.words(16), "flex:1;font-size:1.2em"), self.icon(CONTROL, size)]
        coloured = f"background:hsl({random.randrange(360)} 60% 35%);color:#fff"
        colours = random.choice(("", "", coloured, "background:#8882"))
        return row(parts, random.randint(8, 28), f"padding:12px;{colours}")

    def tab_bar(self) -> str:
        tabs = [
            tag("div", f"{self.icon(CONTROL, 24)}<br>{self.words(7)}", "text-align:center;font-size:.8em")
            for _ in range(random.randint(3, 5))
        ]
        return row(tabs, 16, "justify-content:space-around;border-top:1px solid #8884")

    def field(self) -> str:
        kind = random.choice(("input", "select", "range"))
        if kind == "range":
            slider = tag("input", "", "flex:1;margin:0", f'{CONTROL} type="range" value="{random.randrange(100)}"')
            return row([self.words(10), slider], 16)
        classes = 'class="form-select"' if kind == "select" else 'class="form-control input nes-input" type="text"'
        inner = tag(kind, "", "width:100%;margin:0;display:block", classes)
        # The browser does not tell where a field's own text lies, so the text is laid over it.
        place = f"position:absolute;left:12px;top:50%;translate:0 -50%;opacity:{random.choice((0.55, 1))}"
        over = tag("span", self.words(14), place) * chance(0.7)
        return row([self.words(12), tag("div", inner + over, "position:relative;flex:1;display:flex", CONTROL)], 20)

    def choices(self) -> str:
        kind, switch = random.choice(("checkbox", "radio")), chance(0.35)

        def choice() -> str:
            state = f'type="{kind}" {"role=switch" * switch} {"checked" * chance(0.5)}'
            style = "position:static;opacity:1;margin:0;float:none;flex:none"
            box = tag("input", "", style, f'{CONTROL} class="form-check-input" {state}')
            box = tag("span", box, "padding:0;display:flex", 'class="form-switch"' * switch)
            if switch:
                return row([self.words(24), box], 8, "justify-content:space-between")
            return row([box, self.words(24)])

        return "".join(choice() for _ in range(random.randint(1, 4)))

    def listing(self) -> str:
        lead, trail, detailed = random.randrange(3), chance(0.5), chance(0.5)
        rule = random.choice(("", "border-bottom:1px solid #8884"))

        def entry() -> str:
            first = photo("width:40px;height:40px;border-radius:50%") if lead == 2 else self.icon(CONTROL, 24) * lead
            detail = f"<br>{tag('small', self.words(36), 'opacity:.65')}" * detailed
            return row([first, tag("div", self.words(26) + detail, "flex:1"), self.icon(CONTROL, 20) * trail], 16, rule)

        return "".join(entry() for _ in range(random.randint(2, 6)))

    def table(self) -> str:
        columns = random.randint(2, 4)
        style = f"padding:3px 12px;white-space:nowrap;{'border:1px solid #8886' * chance(0.5)}"
        rows = "".join(
            tag("tr", "".join(tag("td", self.words(9), style) for _ in range(columns)))
            for _ in range(random.randint(2, 6))
        )
        return tag("table", rows, "width:100%", f'class="table {"table-striped is-striped" * chance(0.5)}"')

    def card(self) -> str:
        parts = [photo("width:100%;height:110px") * chance(0.5), tag("h4", self.words(20)), self.prose()]
        return tag("div", "".join(parts) + self.buttons(), "padding:12px;margin:8px 0", 'class="card box"')

    def links(self) -> str:
        links = [tag("a", self.words(9), "white-space:nowrap", 'href="#"') for _ in range(random.randint(2, 5))]
        return row(links, random.randint(18, 36))

    def column(self) -> str:
        common = (self.buttons, self.toolbar, self.field, self.listing)
        rare = (self.tab_bar, self.choices, self.table, self.card, self.links, self.prose, self.heading)
        return tag("div", "".join(random.choice(common * 2 + rare)() for _ in range(12)), "flex:1;min-width:0")


def _style_sheet() -> Path:
    """A copy without the sheet's own imports, which would go to the network."""
    themes = sorted(NPM.glob("bootswatch/dist/*/bootstrap.min.css"))
    sheet = random.choice(themes) if chance(0.65) else NPM / random.choice(OTHER_SHEETS)
    local = PAGES / f"{sheet.parent.name}-{sheet.name}"
    local.write_text(re.sub(r"@import url\([^)]*\);", "", sheet.read_text()))
    return local


def random_page(columns: int) -> str:
    PAGES.mkdir(parents=True, exist_ok=True)
    scripts: tuple[Script, ...] = ("latin", "hangul", "han")
    script = random.choices(scripts, (72, 16, 12))[0]
    page = Page(script, pick_font(script, "plain"), _symbols(random.choice(SYMBOL_SETS)))
    shade = random.choice(("light", "light", "dark"))
    rules = [
        f"@font-face{{font-family:{name};src:url({Path(font.path).as_uri()})}}"
        for name, font in (("own", page.font), ("spare", pick_font("latin", "plain")))
    ]
    rules.append("*{font-family:own,spare!important;text-transform:none!important;transition:none!important}")
    rules.append(f"html{{overflow:hidden;font-size:{random.randint(12, 17)}px}}")
    head = f'<meta charset="utf-8"><link rel="stylesheet" href="{_style_sheet().as_uri()}">'
    body = tag(
        "body", "".join(page.column() for _ in range(columns)), "display:flex;gap:32px;margin:0;padding:4px 12px"
    )
    root = f'<html data-bs-theme="{shade}" data-theme="{shade}">'
    return f"<!doctype html>{root}{head}<style>{''.join(rules)}</style>{body}"
