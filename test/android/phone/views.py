"""A very small view toolkit: views draw themselves, take touches and keys, and describe themselves as Android's do."""

import itertools
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import Element

import pygame

INK, PAPER, PLATE, GREY = (30, 34, 48), (250, 250, 246), (44, 108, 196), (170, 170, 170)
TOUCH_SLOP = 16
tokens = itertools.count(0xA0C0DE)


@cache
def font():
    pygame.font.init()
    return pygame.font.Font("/usr/share/fonts/truetype/nanum/NanumGothicBold.ttf", 22)


@dataclass(eq=False)
class View:
    kind: str
    rect: tuple
    text: str = ""
    id: str = ""
    hint: str = ""
    description: str = ""
    children: list = field(default_factory=list)
    on_click: object = None
    on_text: object = None
    on_scroll: object = None
    enabled: bool = True
    checked: bool = False
    password: bool = False
    focused: bool = False
    all_selected: bool = False

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def shown_text(self):
        return ("•" * len(self.text) if self.password else self.text) or self.hint

    def set_text(self, text):
        self.text, self.all_selected = text, False
        self.on_text(self)

    def draw(self, surface):
        rect, clip = pygame.Rect(self.rect), surface.get_clip()
        surface.set_clip(rect.clip(clip))
        if self.kind == "Button":
            pygame.draw.rect(surface, PLATE if self.enabled else GREY, rect, border_radius=8)
        elif self.kind == "EditText":
            pygame.draw.rect(surface, PLATE if self.focused else GREY, rect, width=2)
        elif self.kind == "CheckBox":
            pygame.draw.rect(surface, PLATE, (rect.right - 30, rect.centery - 12, 24, 24), 0 if self.checked else 2)
        elif self.kind == "FrameLayout":
            surface.fill(PAPER, rect)
        caption = "".join(each for each in self.shown_text() if ord(each) <= 0xFFFF)
        image = font().render(caption, True, PAPER if self.kind == "Button" else INK if self.text else GREY)
        surface.blit(image, image.get_rect(midleft=(rect.left + 12, rect.centery)))
        for child in self.children:
            child.draw(surface)
        surface.set_clip(clip)

    def node(self, package, clip, index=0, tag=lambda _: "node"):
        """As AccessibilityNodeInfoDumper writes it: cut to what shows, and without the children that do not."""
        shown = pygame.Rect(self.rect).clip(clip)
        name = f"android.{'view' if self.kind == 'View' else 'widget'}.{self.kind}"
        flags = {
            "checkable": self.kind == "CheckBox",
            "checked": self.checked,
            "clickable": bool(self.on_click or self.on_text),
            "enabled": self.enabled,
            "focusable": bool(self.on_click or self.on_text),
            "focused": self.focused,
            "scrollable": bool(self.on_scroll),
            "password": self.password,
        }
        node = Element(tag(name), {flag: str(value).lower() for flag, value in flags.items()})
        node.attrib |= {"index": str(index), "text": self.shown_text(), "hint": self.hint, "class": name}
        node.attrib |= {"resource-id": self.id and f"{package}:id/{self.id}", "content-desc": self.description}
        node.attrib |= {"package": package, "bounds": f"[{shown.left},{shown.top}][{shown.right},{shown.bottom}]"}
        visible = [(at, child) for at, child in enumerate(self.children) if shown.colliderect(child.rect)]
        node.extend(child.node(package, shown, at, tag) for at, child in visible)
        return node


class Window:
    def __init__(self, app, root, title="MainActivity", kind="BASE_APPLICATION"):
        self.app, self.root, self.kind = app, root, kind
        self.title = f"{app.package}/{app.package}.{title}"
        self.token = f"{next(tokens):x}"
        self.fingers = {}
        self.has_keyboard = False

    def draw(self, surface):
        self.root.draw(surface)

    def focused(self):
        return next((view for view in self.root.walk() if view.focused), None)

    def under(self, point, fits):
        views = [view for view in self.root.walk() if fits(view) and pygame.Rect(view.rect).collidepoint(point)]
        return views[-1] if views else None

    def touch(self, action, point, finger):
        """Each finger is a gesture of its own, as in a ViewGroup that splits its events."""
        if action == "DOWN":
            self.fingers[finger] = (point, point, True)
        if finger not in self.fingers:
            return
        landed, last, is_tap = self.fingers[finger]
        is_tap &= pygame.Vector2(point).distance_to(landed) < TOUCH_SLOP
        if not is_tap and (scroller := self.under(landed, lambda view: view.on_scroll)):
            scroller.on_scroll(last[1] - point[1])
            last = point
        self.fingers[finger] = (landed, last, is_tap)
        if action == "UP":
            del self.fingers[finger]
            if is_tap:
                self.tap(point)

    def tap(self, point):
        view = self.under(point, lambda each: each.enabled and (each.on_click or each.on_text))
        if view and view.on_text:
            for other in self.root.walk():
                other.focused = other is view
            self.has_keyboard = True
        elif view:
            view.on_click(view)
        else:
            self.app.log("click", on=None)

    def type(self, text):
        if (view := self.focused()) and view.on_text:
            view.set_text(text if view.all_selected else view.text + text)

    def paste(self, text):
        self.type(text)

    def keys(self, codes, _ms):
        view = self.focused()
        if view and codes == ["CTRL_LEFT", "A"]:
            view.all_selected = True
        elif view and codes == ["DEL"]:
            view.set_text("" if view.all_selected else view.text[:-1])
        elif codes in (["ENTER"], ["TAB"]):
            self.type("\n" if codes == ["ENTER"] else "\t")
