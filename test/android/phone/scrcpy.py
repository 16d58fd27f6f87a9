"""A stand-in for scrcpy's server 3.3, after its source. It speaks the real protocol, and sends real H.264."""

import contextlib
import queue
import socket
import struct
import time
from pathlib import Path

import pygame

CONFIG_FLAG, KEY_FRAME_FLAG, H264 = 1 << 63, 1 << 62, 0x68323634
INJECT_TOUCH, GET_CLIPBOARD, SET_CLIPBOARD = 2, 8, 9
CLIPBOARD, ACK_CLIPBOARD = 0, 1
ACTIONS = {0: "DOWN", 1: "UP", 2: "MOVE"}
MAX_POINTERS = 10
# Android's GraphicBufferSource repeats the last frame so often, and then sends nothing.
REPEATS, REPEAT_AFTER = 10, 0.1
DEFAULTS = {
    **dict.fromkeys(["video", "audio", "control", "cleanup", "power_on", "clipboard_autosync"], "true"),
    **dict.fromkeys(["send_dummy_byte", "send_device_meta", "send_codec_meta", "send_frame_meta"], "true"),
    "tunnel_forward": "false",
    **{"scid": "", "log_level": "debug", "display_id": "0", "video_codec_options": ""},
    **{"video_bit_rate": "8000000", "max_fps": "60"},
}


def video_size(screen, cap):
    """Size.limit, and Size.round8."""
    major, minor = max(screen), min(screen)
    if cap and major > cap:
        major, minor = cap, minor * cap // major
    major &= ~7
    minor = min(major, (minor + 4) & ~7)
    return (major, minor) if screen[0] > screen[1] else (minor, major)


class Server:
    def __init__(self, phone, call, words):
        self.phone, self.call, self.is_over = phone, call, False
        given = dict(word.split("=", 1) for word in words)
        assert given.keys() <= DEFAULTS.keys(), given
        self.options = DEFAULTS | given

    def has(self, option):
        return self.options[option] == "true"

    def run(self):
        phone = self.phone
        assert self.has("tunnel_forward") and not self.has("audio") and self.has("video") != self.has("control")
        kind = "video" if self.has("video") else "control"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"\0scrcpy_{int(self.options['scid'], 16):08x}")
            listener.listen()
            listener.settimeout(60)
            self.peer = listener.accept()[0]
        phone.servers[kind] = self
        phone.log("scrcpy", started=kind, display=int(self.options["display_id"]))
        with self.peer, contextlib.suppress(OSError, struct.error):
            self.peer.sendall(b"\0" * self.has("send_dummy_byte") + b"\0" * 64 * self.has("send_device_meta"))
            getattr(self, kind)()
        self.is_over = True
        phone.log("scrcpy", ended=kind)

    def stop(self):
        self.is_over = True
        with contextlib.suppress(OSError):
            self.peer.shutdown(socket.SHUT_RDWR)

    # Video

    def video(self):
        # FFmpeg's libraries take a while to load, and most tests need no video.
        from encoder import Encoder

        phone, options, fps = self.phone, self.options, int(self.options["max_fps"])
        if phone.encoder == "broken":
            return self.call.write("[server] ERROR: Could not create default video encoder for h264\n", 2)
        codec = dict(pair.split("=") for pair in options["video_codec_options"].split(","))
        assert (codec["profile"], codec["color-standard"]) == ("1", "1") and "level" in codec, codec
        if self.has("send_codec_meta"):
            self.peer.sendall(struct.pack(">III", H264, *video_size(phone.size(), phone.video_cap)))
        outbox = queue.SimpleQueue()
        phone.in_background(self.send, outbox)
        encoder, last, sent_at, repeats, due = None, None, 0, 0, 0
        while not self.is_over and not self.call.has_hung_up(max(0, due - time.monotonic())):
            due = time.monotonic() + 1 / fps
            if phone.encoder == "stuck":
                continue
            with phone.lock:
                now, picture = time.monotonic(), phone.picture(shows_secure=phone.sdk <= 30)
            pixels, size = pygame.image.tostring(picture, "RGBX"), video_size(picture.get_size(), phone.video_cap)
            if not encoder or encoder.size != size:
                interval = int(codec.get("i-frame-interval", 10))
                encoder, last = Encoder(size, int(options["video_bit_rate"]), fps, interval), None
            if pixels == last and (repeats == REPEATS or now - sent_at < REPEAT_AFTER):
                continue
            last, sent_at, repeats = pixels, now, repeats + 1 if pixels == last else 0
            configuration, frame = encoder.encode(pixels, picture.get_size())
            stamp = int(now * 1e6) | KEY_FRAME_FLAG * bool(configuration)
            for flags, data in [(CONFIG_FLAG, configuration), (stamp, frame)]:
                if data:
                    outbox.put((now + phone.video_lag / 1000, struct.pack(">QI", flags, len(data)) + data))

    def send(self, outbox):
        while not self.is_over:
            with contextlib.suppress(queue.Empty, OSError):
                due, packet = outbox.get(timeout=0.2)
                time.sleep(max(0, due - time.monotonic()))
                self.peer.sendall(packet)

    # Control

    def read(self, layout):
        return struct.unpack(layout, self.peer.recv(struct.calcsize(layout), socket.MSG_WAITALL))

    def control(self):
        phone, pointers = self.phone, set()
        while True:
            [kind] = self.read(">B")
            if kind == INJECT_TOUCH:
                action, finger, x, y, _, _, pressure, _, _ = self.read(">BqiiHHHii")
                assert (pressure > 0) == (ACTIONS[action] != "UP"), "a finger presses until it lifts"
                if not phone.injects:
                    self.call.write("[server] ERROR: Injecting input events requires INJECT_EVENTS permission\n", 2)
                elif finger in pointers or len(pointers) < MAX_POINTERS:
                    (pointers.discard if ACTIONS[action] == "UP" else pointers.add)(finger)
                    phone.touch(ACTIONS[action], (x, y), finger)
            elif kind == GET_CLIPBOARD:
                self.read(">B")
                if not self.has("clipboard_autosync") and phone.clipboard is not None:
                    text = phone.clipboard.encode()
                    self.peer.sendall(struct.pack(">BI", CLIPBOARD, len(text)) + text)
            else:
                assert kind == SET_CLIPBOARD, kind
                sequence, pastes, length = self.read(">Q?I")
                phone.clipboard = self.read(f"{length}s")[0].decode()
                phone.log("clipboard", text=phone.clipboard)
                if pastes:
                    phone.keys(["PASTE"], 0)
                if sequence:
                    self.peer.sendall(struct.pack(">BQ", ACK_CLIPBOARD, sequence))


def run_app_process(phone, call, folder, main, version, *words):
    assert (folder, main) == ("/", "com.genymobile.scrcpy.Server"), main
    # A stand-in jar has its version for a second line.
    jar = Path(call.environment()["CLASSPATH"])
    own = jar.read_bytes().split(b"\n")[1].decode(errors="replace")
    if version != own:
        return call.fail(f"[server] ERROR: The server version ({own}) does not match the client ({version})", 1)
    server = Server(phone, call, words)
    if server.has("cleanup"):
        jar.unlink()
    return server.run()
