"""The phone's native apps. Like the fixtures of the desktop, each takes orders and logs what it really received."""

import itertools
import json
from pathlib import Path

from views import View, Window

PORTRAIT = (0, 0, 600, 800)
pids = itertools.count(4100)


class Fixture:
    """Obeys each line of FOLDER/control, and logs to FOLDER/events."""

    def __init__(self, folder):
        self.folder = Path(folder)
        (self.folder / "control").touch()
        self.control, self.pending = (self.folder / "control").open(), ""

    def log(self, kind, **facts):
        with (self.folder / "events").open("a") as events:
            events.write(json.dumps({"kind": kind, **facts}) + "\n")

    def obey(self, order):
        for name, value in order.items():
            getattr(self, f"order_{name}")(value)

    def poll(self):
        *lines, self.pending = (self.pending + self.control.read()).split("\n")
        for order in map(json.loads, lines):
            number = order.pop("id")
            self.obey(order)
            self.log("done", id=number)


class App(Fixture):
    rotation = 0
    process_name = None  # by default, the package

    def __init__(self, phone, package, folder):
        super().__init__(folder)
        self.phone, self.package, self.pid = phone, package, next(pids)
        self.windows = []
        self.create()

    def show(self, *views, title="MainActivity"):
        self.windows.append(Window(self, View("FrameLayout", PORTRAIT, children=list(views)), title))

    def button(self, caption, rect, then=None, meaning=None, **more):
        def clicked(view):
            self.log("click", on=meaning or view.text)
            if then:
                then()

        return View("Button", rect, caption, on_click=clicked, **more)

    def ask(self, question):
        """An AlertDialog. This one dims nothing, and lies clear of the game's menu."""
        views = [
            View("TextView", (20, 450, 260, 50), question, "message"),
            self.button("No", (24, 520, 110, 50), self.windows.pop, id="button2"),
            self.button("Yes", (160, 520, 110, 50), self.windows.pop, id="button1"),
        ]
        self.windows.append(Window(self, View("FrameLayout", (10, 440, 280, 150), children=views), kind="APPLICATION"))

    def stop(self):
        self.control.close()


class Launcher(App):
    def create(self):
        self.show(View("TextView", (20, 100, 300, 50), "Home screen"), title="Launcher")


class Chooser(App):
    """ResolverActivity, which asks which app is to open a link."""

    process_name = "system:ui"

    def create(self):
        def chosen():
            self.windows.clear()
            self.phone.start("com.example.form", None)

        self.show(self.button("Open with Form", (20, 400, 300, 50), chosen), title="ResolverActivity")


class LockScreen(App):
    def create(self):
        self.show(View("TextView", (20, 100, 300, 50), "Enter PIN"), title="NotificationShade")
        self.windows[0].kind = "NOTIFICATION_SHADE"


class Form(App):
    def create(self):
        def entry(row, hint, text="", then=None, **more):
            def changed(view):
                self.log("text", on=hint, text=view.text)
                if then:
                    then(view)

            return View("EditText", (20, 80 + 60 * row, 560, 48), text, hint.lower(), hint, on_text=changed, **more)

        def toggle(view):
            view.checked = not view.checked
            self.log("toggle", on=view.text, checked=view.checked)

        status = View("TextView", (20, 460, 300, 40), "Ready", "status")
        self.save = self.button("Save", (20, 390, 120, 50), lambda: setattr(status, "text", "Saved"), id="save")
        self.show(
            entry(0, "Name"),
            entry(1, "Password", password=True),
            entry(2, "Serial", "A-1"),
            entry(3, "Stubborn", "fixed", lambda view: setattr(view, "text", "fixed")),
            View("CheckBox", (20, 325, 200, 48), "Agree", on_click=toggle),
            self.save,
            self.button("Archive", (160, 390, 120, 50), enabled=False),
            self.button("Idle", (300, 390, 120, 50)),
            status,
            self.button("Send", (20, 720, 120, 50)),
        )

    def order_rename(self, caption):
        self.save.text = caption

    def order_slide(self, down):
        self.save.rect = (440, 390 + down, 120, 50)


class Settings(App):
    """A ListView whose rows are recycled, and each open another activity."""

    ROWS, HEIGHT, TOP = 40, 80, 80

    def create(self):
        self.scrolled, self.first = 0, 1
        self.list = View("ListView", (0, self.TOP, 600, 800 - self.TOP), id="list", on_scroll=self.scroll)
        self.show(View("TextView", (0, 20, 600, 50), "Guests"), self.list)
        self.scroll(0)

    def row(self, index):
        name, top = f"Guest {self.first + index}", self.TOP + index * self.HEIGHT - self.scrolled

        def opened(_):
            self.log("click", on=name)
            self.show(View("TextView", (0, 20, 600, 50), f"About {name}"), title="SubSettings")

        label = View("TextView", (10, top + 15, 300, 50), name, "title")
        delete = self.button("Delete", (460, top + 15, 120, 50), meaning=f"Delete {name}", id="delete")
        return View("LinearLayout", (0, top, 600, self.HEIGHT), children=[label, delete], on_click=opened)

    def scroll(self, by):
        self.scrolled = max(0, min(self.scrolled + by, self.ROWS * self.HEIGHT - self.list.rect[3]))
        self.list.children = [self.row(index) for index in range(self.scrolled // self.HEIGHT, self.ROWS)][:11]

    def order_recycle(self, by):
        self.first += by
        self.scroll(0)
