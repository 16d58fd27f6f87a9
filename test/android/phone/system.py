"""A stand-in for Android's system server, behind a real adbd.

    system.py FOLDER

Its tools call in at FOLDER/system. It takes orders from FOLDER/control, and logs each call to FOLDER/events.
"""

import contextlib
import os
import queue
import select
import socket
import sys
import tempfile
import threading
import time
from datetime import datetime

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame  # noqa: E402
import tools  # noqa: E402
from apps import Chooser, Fixture, Form, Launcher, LockScreen, Settings  # noqa: E402
from surface import Display, Game  # noqa: E402

SYSTEM_PID, KEYBOARD = 900, pygame.Rect(0, 540, 600, 260)
LAUNCHER = "com.android.launcher3"
APPS = {"com.example.skylark": Game, "com.example.form": Form, "com.android.settings": Settings}
DUBEOLSIK = str.maketrans("qwertyuiopasdfghjklzxcvbnm", "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ")
# What an order may set.
DEFAULTS = {
    "sdk": 35,
    "turned": None,  # a rotation that overrides the app's own
    "secure": False,
    "awake": True,
    "lock_kind": None,  # the lock screen that shows: swipe, or pin
    "folded": False,  # the main display is on the second of two panels
    "foldable": False,
    "splash": 0,  # so many more lists of windows show a splash screen, and not the app's window
    "language": "en",  # of the keyboard app
    "restless": False,  # uiautomator gets no idle state
    "injects": True,  # whether adb may send input
    "display_id": 0,  # the display that the apps are on
    "clipboard": None,
    "encoder": "working",  # or stuck, or broken
    "video_cap": None,  # the longest side that the encoder takes
    "video_lag": 0,  # milliseconds for which each frame is held up
    "doomed": False,  # apps crash as they start
    "stalled": None,  # this tool does its work, and does not return
    "after": None,  # {"tool", "count", "phone", "app"}: orders for when that tool has run so many times
}


class Phone(Fixture):
    launchable = APPS

    def __init__(self, folder):
        super().__init__(folder)
        vars(self).update(DEFAULTS)
        self.lock = threading.RLock()
        self.display = Display(folder)
        self.lines, self.readers = [], []
        self.installed, self.servers, self.touched = set(), {}, {}
        self.apps = []  # the one in front is last
        self.settings = {"stay_on_while_plugged_in": "0", "user_rotation": "0"}  # auto-rotate is off
        self.lock_screen = LockScreen(self, "com.android.systemui", tempfile.mkdtemp(dir=folder))
        self.logcat(SYSTEM_PID, "I", "SystemServer", "Entered the Android system server!")
        self.start(LAUNCHER, None)

    def in_background(self, work, *args):
        threading.Thread(target=work, args=args, daemon=True).start()

    # Windows

    def windows(self):
        """From the top: the dialogs of the app in front, and its activity."""
        if self.lock_kind:
            return self.lock_screen.windows
        app = next(app for app in reversed(self.apps) if app.windows)
        activities = [at for at, window in enumerate(app.windows) if window.kind == "BASE_APPLICATION"]
        return app.windows[activities[-1] :][::-1]

    def front(self):
        return self.windows()[0]

    def rotation(self):
        return self.front().app.rotation if self.turned is None else self.turned

    def size(self):
        return (800, 600) if self.rotation() % 2 else (600, 800)

    def keyboard(self):
        return KEYBOARD if self.front().has_keyboard else None

    def picture(self, shows_secure=False):
        surface = pygame.Surface(self.size())
        if self.awake and (shows_secure or not self.secure):
            for window in reversed(self.windows()):
                window.draw(surface)
            if self.keyboard():
                surface.fill((200, 204, 210), KEYBOARD)
        return surface

    # Input

    def touch(self, action, point, finger=0):
        arrived = time.time()
        with self.lock:
            if action == "DOWN":
                self.touched[finger] = None if self.keyboard() and KEYBOARD.collidepoint(point) else self.front()
            self.log("touch", action=action, x=point[0], y=point[1], finger=finger, down=len(self.touched), at=arrived)
            if window := self.touched.get(finger):
                window.touch(action, point, finger)
            if action == "UP":
                self.touched.pop(finger, None)

    def type(self, text):
        """The keyboard app gets the keys first, and composes letters in any field but a password's."""
        window = self.front()
        if self.language == "ko" and window.focused() and not window.focused().password:
            text = text.translate(DUBEOLSIK)
        window.type(text)

    def keys(self, codes, ms):
        with self.lock:
            window = self.front()
            if codes == ["WAKEUP"]:
                self.awake = True
            elif codes == ["PASTE"]:
                window.paste(self.clipboard or "")
            elif codes == ["HOME"]:
                self.start(LAUNCHER, None)
            elif codes == ["BACK"] and window.has_keyboard:
                window.has_keyboard = False
            elif codes == ["BACK"] and len(window.app.windows) > 1:
                window.app.windows.pop()
            else:
                window.keys(codes, ms)

    # Processes, in the words of ActivityManagerService

    def start(self, package, folder):
        app = next((app for app in self.apps if app.package == package), None)
        if app:
            self.apps.remove(app)
        else:
            kind = APPS.get(package, Chooser if package == "android" else Launcher)
            app = kind(self, package, folder or tempfile.mkdtemp(dir=self.folder))
            name = app.process_name or package
            self.announce(f"Start proc {app.pid}:{name}/u0a123 for next-top-activity {{{package}/.MainActivity}}")
        self.apps.append(app)
        if self.doomed:
            self.crash(app, "java")

    def stop(self, package):
        for app in [app for app in self.apps if app.package == package]:
            self.announce(f"Killing {app.pid}:{package}/u0a123 (adj 0): stop {package} due to from pid 77")
            self.apps.remove(app)
            app.stop()

    def died(self, app):
        with self.lock:
            if app in self.apps:
                self.announce(f"Process {app.package} (pid {app.pid}) has died: fg  TOP")
                self.apps.remove(app)
                app.stop()

    def crash(self, app, how):
        if how == "java":
            stack = "java.lang.IllegalStateException: no level 9\n\tat com.example.Levels.load(Levels.java:42)"
            self.logcat(
                app.pid, "E", "AndroidRuntime", f"FATAL EXCEPTION: main\nProcess: {app.package}, PID: {app.pid}"
            )
            self.logcat(app.pid, "E", "AndroidRuntime", stack)
        else:
            self.logcat(app.pid, "F", "libc", f"Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR) in tid {app.pid}")
            self.logcat(7000, "F", "DEBUG", f"pid: {app.pid}, tid: {app.pid}, name: main  >>> {app.package} <<<")
            self.logcat(
                7000, "F", "DEBUG", "backtrace:\n      #00 pc 0000000000a1b2c3  /data/app/lib/arm64/libil2cpp.so"
            )
        self.died(app)

    def announce(self, message, level="I"):
        self.logcat(SYSTEM_PID, level, "ActivityManager", message)

    def logcat(self, pid, level, tag, message):
        stamp = f"{datetime.now():%m-%d %H:%M:%S.%f}"[:-3]
        entry = "".join(f"{stamp} {pid:5} {pid:5} {level} {tag:8}: {line}\n" for line in message.split("\n"))
        self.lines.append((pid, entry))
        for reader in list(self.readers):
            reader.put(entry)

    @contextlib.contextmanager
    def reading_log(self):
        reader = queue.SimpleQueue()
        self.readers.append(reader)
        try:
            yield reader
        finally:
            self.readers.remove(reader)

    # Orders

    def obey(self, order):
        vars(self).update({name: value for name, value in order.items() if name in DEFAULTS})
        super().obey({name: value for name, value in order.items() if name not in DEFAULTS})

    def order_reset(self, _):
        vars(self).update(DEFAULTS)
        self.touched.clear()
        for package in [*APPS, "android"]:
            self.stop(package)

    def order_ask(self, question):
        self.front().app.ask(question)

    def order_crash(self, how):
        self.crash(self.front().app, how)

    def order_hang(self, package):
        self.announce(f"ANR in {package} ({package}/.MainActivity)\nPID: 1\nReason: Input dispatching timed out", "E")

    def order_say(self, text):
        self.logcat(3000, "I", "Bystander", text)
        self.logcat(self.front().app.pid, "I", "App", text)

    def order_sideload(self, _):
        self.installed |= {"io.appium.uiautomator2.server", "io.appium.uiautomator2.server.test"}

    def order_evict(self, kind):
        self.servers[kind].stop()

    # Calls

    def serve(self, caller):
        words, streams, _, _ = socket.recv_fds(caller, 1 << 17, 3)
        tool, *args = words.decode().split("\0")[:-1]
        tool = os.path.basename(tool)
        with caller, tools.Call(streams, caller) as call:
            self.log("call", tool=tool, args=args)
            with contextlib.suppress(ConnectionError):
                status = getattr(tools, f"run_{tool}")(self, call, *args) or 0
                self.finish(tool, call)
                caller.send(bytes([status]))

    def finish(self, tool, call):
        with self.lock:
            if self.after and self.after["tool"] == tool:
                self.after["count"] = self.after.get("count", 1) - 1
            if self.after and self.after.get("count") == 0:
                after, self.after = self.after, None
                self.front().app.obey(after.get("app", {}))
                self.obey(after.get("phone", {}))
        while self.stalled == tool and not call.has_hung_up(0.02):
            pass

    def run(self):
        listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        listener.bind(str(self.folder / "system"))
        (self.folder / "system").chmod(0o666)
        listener.listen()
        while True:
            if select.select([listener], [], [], 0.015)[0]:
                self.in_background(self.serve, listener.accept()[0])
            with self.lock:
                self.poll()
                for app in self.apps:
                    app.poll()


Phone(sys.argv[1]).run()
