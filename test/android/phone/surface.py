"""An app that is one SurfaceView: the desktop's SDL game, running on a virtual display, and touched through XTest."""

import ctypes
import json
import mmap
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pygame
from apps import App
from views import View, Window

GAME = Path(__file__).parents[2] / "fixtures" / "game.py"
SIDE, GAME_SIZE = 800, (800, 600)
TETHERED = ["setpriv", "--pdeathsig", "TERM"]
KEYSYMS = {"ENTER": 0xFF0D, "TAB": 0xFF09, "DEL": 0xFF08, "MOVE_END": 0xFF57, "BACK": 0xFF1B, "SHIFT": 0xFFE1}
SHIFTED = '~!@#$%^&*()_+{}|:">?'


class Display:
    def __init__(self, folder):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{SIDE}x{SIDE}x24", "-fbdir", folder, "-nocursor"]
        # With only an abstract socket, the display stays within the network namespace.
        command += ["-noreset", "-nolisten", "tcp", "-nolisten", "unix"]
        self.server = subprocess.Popen([*TETHERED, *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.name = f":{int(self.server.stdout.readline())}"
        with open(f"{folder}/Xvfb_screen0", "rb") as file:
            self.memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self.x, self.test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x.XOpenDisplay.restype = ctypes.c_void_p
        self.connection = ctypes.c_void_p(self.x.XOpenDisplay(self.name.encode()))

    def picture(self):
        picture = pygame.Surface((SIDE, SIDE), 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
        picture.get_buffer().write(self.memory[-4 * SIDE * SIDE :])
        return picture

    def fake(self, kind, *facts):
        getattr(self.test, f"XTestFake{kind}Event")(self.connection, *facts, ctypes.c_ulong(0))
        self.x.XSync(self.connection, False)

    def key(self, keysym, is_down):
        self.fake("Key", self.x.XKeysymToKeycode(self.connection, ctypes.c_ulong(keysym)) & 0xFF, is_down)


class GameWindow(Window):
    def draw(self, surface):
        surface.blit(self.app.display.picture(), (0, 0))

    def touch(self, action, point, finger):
        """SDL makes a mouse of the first finger."""
        game = self.app
        if action == "DOWN" and not self.fingers:
            self.fingers[finger] = point
        if finger not in self.fingers:
            return
        game.display.fake("Motion", -1, *point)
        if action != "MOVE":
            game.handled("press" if action == "DOWN" else "release", "Button", 1, action == "DOWN")
        if action == "UP":
            self.fingers.clear()
            game.display.fake("Motion", -1, SIDE - 1, SIDE - 1)

    def paste(self, _):
        """The game does not know that key."""

    def type(self, text):
        for character in text:
            keysyms = [KEYSYMS["SHIFT"]] * (character.isupper() or character in SHIFTED) + [ord(character)]
            for keysym, is_down in [(each, True) for each in keysyms] + [(each, False) for each in keysyms]:
                self.app.display.key(keysym, is_down)

    def keys(self, codes, _ms):
        x, connection = self.app.display.x, self.app.display.connection
        for code in codes:
            keycode = x.XKeysymToKeycode(connection, ctypes.c_ulong(KEYSYMS.get(code) or ord(code.lower()))) & 0xFF
            self.app.handled("key-down", "Key", keycode, True)
            self.app.handled("key-up", "Key", keycode, False)


class Game(App):
    rotation = 1

    def create(self):
        self.display = self.phone.display
        self.display.fake("Motion", -1, SIDE - 1, SIDE - 1)
        self.said, self.has_spoken = [], threading.Condition()
        self.process = None
        self.phone.in_background(self.run)

    def run(self):
        env = {**os.environ, "DISPLAY": self.display.name, "SDL_VIDEO_WINDOW_POS": "0,0"}
        with (self.folder / "control").open("a") as control:
            control.write(json.dumps({"id": "first frame"}) + "\n")
        with self.phone.lock:
            if self.control.closed:
                return
            command = [*TETHERED, sys.executable, GAME, self.folder]
            self.process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
        events = self.folder / "events"
        while self.process.poll() is None and not (events.exists() and "first frame" in events.read_text()):
            time.sleep(0.02)
        surface = View("View", (0, 0, *GAME_SIZE), id="unitySurfaceView", description="Game view", focused=True)
        self.windows.append(GameWindow(self, View("FrameLayout", surface.rect, children=[surface])))
        for line in self.process.stdout:
            self.phone.logcat(self.pid, "I", "Unity", line.rstrip())
            with self.has_spoken:
                self.said.append(line.split()[0])
                self.has_spoken.notify_all()
        self.phone.died(self)

    def handled(self, answer, *event):
        """Android's injection returns once the app has handled the event, however busy that app is."""
        with self.has_spoken:
            self.said.clear()
            self.display.fake(*event)
            self.has_spoken.wait_for(lambda: answer in self.said or self.process.poll() is not None, timeout=10)

    def poll(self):
        """The game reads its orders itself."""

    def stop(self):
        super().stop()
        if self.process:
            self.process.kill()
            self.process.wait()
