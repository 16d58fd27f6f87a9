"""A stand-in for Appium's UiAutomator2 server 10, after its handlers' source."""

import json
import re
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree.ElementTree import Element, tostring

SERVER = "io.appium.uiautomator2.server"
RUNNER = f"{SERVER}.test"
W3C_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
STEP_MS = 20


class Refusal(Exception):
    """A W3C error code, and its HTTP status."""


def events_of(source):
    """(time, action, point) for one finger, as ActionsTokenizer lays them out."""
    if source["type"] != "pointer" or source["parameters"]["pointerType"] != "touch":
        raise Refusal("invalid argument", 400)
    clock, point, landed = 0, None, None
    for action in source["actions"]:
        if action["type"] == "pointerMove":
            start, point, ms = point, (action["x"], action["y"]), action["duration"]
            for step in [*range(STEP_MS, ms, STEP_MS), ms] if landed is not None else []:
                yield (
                    clock + step,
                    "MOVE",
                    tuple(round(a + (b - a) * step / ms) for a, b in zip(start, point, strict=True)),
                )
        elif action["type"] == "pointerDown" and point and landed is None:
            landed = clock
            yield clock, "DOWN", point
        elif action["type"] == "pointerUp" and landed is not None:
            landed = None
            yield clock, "UP", point
        elif action["type"] != "pause":
            raise Refusal("invalid argument", 400)
        clock += action.get("duration", 0)


class Server(ThreadingHTTPServer):
    def __init__(self, phone):
        super().__init__(("127.0.0.1", 6790), Handler)
        self.phone, self.session, self.settings = phone, None, {}
        phone.server = self
        phone.in_background(self.serve_forever, 0.02)

    def stop(self):
        self.shutdown()
        self.server_close()
        self.phone.server = None

    def answer(self, path, body):
        if path == "/status":
            return {"ready": True, "message": "UiAutomator2 Server is ready to accept commands"}
        if path == "/session":
            if "capabilities" not in body:
                raise Refusal("session not created", 500)
            self.session, self.settings = str(uuid.uuid4()), {"waitForIdleTimeout": 10_000}
            return {"sessionId": self.session, **body}
        session, route = re.fullmatch(r"/session/([^/]+)(.*)", path).groups()
        if session != self.session:
            raise Refusal("invalid session id", 404)
        if route == "/appium/settings":
            return self.settings.update(body["settings"])
        if route == "/actions":
            return self.play([list(events_of(source)) for source in body["actions"]])
        with self.phone.lock:
            return self.source() if route == "/source" else self.element(route, body)

    def source(self):
        phone, front = self.phone, self.phone.front()
        if phone.restless and self.settings["waitForIdleTimeout"] > 0:
            phone.log("idle-wait")
        hierarchy = Element("hierarchy", {"index": "0", "class": "hierarchy", "rotation": str(phone.rotation())})
        hierarchy.append(front.root.node(front.app.package, (0, 0, *phone.size()), tag=lambda name: name))
        return tostring(hierarchy, encoding="unicode", xml_declaration=True)

    def play(self, fingers):
        if len(fingers) > 1:
            return self.phone.log("fingers", paths=[[events[0][2], events[-1][2]] for events in fingers])
        start = time.monotonic()
        for ms, action, point in fingers[0]:
            time.sleep(max(0, start + ms / 1000 - time.monotonic()))
            self.phone.touch(action, point)

    def element(self, route, body):
        view = self.phone.front().focused()
        if not view:
            raise Refusal("no such element", 404)
        if route == "/element/active":
            return {"ELEMENT": str(id(view)), W3C_ELEMENT: str(id(view))}
        command = route.removeprefix(f"/element/{id(view)}/")
        if command == "attribute/password":
            return str(view.password).lower()
        if command == "text":
            return view.shown_text()
        if command != "value" or not view.on_text:
            raise Refusal("invalid element state", 400)
        # SendKeysToElement: a closing backslash and "n" mean Enter, and adding is reading and writing back.
        text, presses_enter = body["text"], body["text"].endswith("\\n")
        before = view.shown_text() if view.text and not body.get("replace") else ""
        view.set_text(before + (text.replace("\\n", "") if presses_enter else text))
        if presses_enter:
            self.phone.keys(["ENTER"], 0)


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        length = int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length)) if length else None
        self.server.phone.log("call", tool="appium", args=[self.command, re.sub(r"^/session/[^/]+", "", self.path)])
        try:
            status, value = 200, self.server.answer(self.path, body)
        except Refusal as refusal:
            status, value = (
                refusal.args[1],
                {"error": refusal.args[0], "message": f"Cannot do {body}", "stacktrace": ""},
            )
        content = json.dumps({"sessionId": self.server.session, "value": value}, ensure_ascii=False).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = respond

    def log_message(self, *_):
        """Each request is in the phone's events."""
