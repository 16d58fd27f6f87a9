"""Android's stock tools, as far as tapsight uses them. Each follows its source in AOSP, faults included."""

import os
import queue
import select
import socket
import struct
import time
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import pygame
from scrcpy import run_app_process  # noqa: F401

RELEASES = {28: "9", 30: "11", 35: "15"}
LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# The inner and the outer screen of a foldable.
PANELS = ("4619827677550801152", "4619827677550801153")
# What the hidden bars and the cutout take from the screen's longer side.
INSETS = 30
IME, SUBTYPES = "com.example.ime/.Ime", {"en": -921088104, "ko": 1906255757}
SECURE_FOLDER = 150


class Call:
    """The standard streams of one run of a tool."""

    def __init__(self, streams, caller):
        self.streams, self.caller = streams, caller

    def has_hung_up(self, wait):
        return bool(select.select([self.caller], [], [], wait)[0])

    def environment(self):
        pid, _, _ = struct.unpack("3i", self.caller.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
        return dict(entry.split("=", 1) for entry in Path(f"/proc/{pid}/environ").read_text().split("\0")[:-1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for stream in self.streams:
            os.close(stream)

    def write(self, data, stream=1):
        with open(self.streams[stream], "wb", closefd=False) as output:
            output.write(data if isinstance(data, bytes) else data.encode())

    def fail(self, message, status=255):
        self.write(f"{message}\n", 2)
        return status


def run_getprop(phone, call, name):
    facts = {"sdk": phone.sdk, "release": RELEASES[phone.sdk], "model": "Stand-in", "locale": "en-US"}
    call.write(f"{facts[name.split('.')[-1]]}\n")


def run_ps(phone, call, *args):
    """Secure Folder runs its own copies of the form and of Settings."""
    assert args == ("-A", "-o", "PID,UID,NAME"), args
    rows = [(1, 0, "init"), (phone.lock_screen.pid, 10088, "com.android.systemui")]
    rows += [(3100, SECURE_FOLDER * 100_000 + 10123, "com.example.form")]
    rows += [(app.pid, 10123, app.process_name or app.package) for app in list(phone.apps)]
    rows += [(31000, SECURE_FOLDER * 100_000 + 1000, "com.android.settings")]
    call.write("  PID   UID NAME\n" + "".join(f"{pid:5} {uid:5} {name:27}\n" for pid, uid, name in rows))


def run_settings(phone, call, *args):
    assert args[:2] == ("--user", "current"), args
    verb, _, name, *value = args[2:]
    keyboard = {"default_input_method": IME, "selected_input_method_subtype": SUBTYPES[phone.language]}
    if verb == "get":
        return call.write(f"{(phone.settings | keyboard).get(name, 'null')}\n")
    phone.settings[name] = value[0]
    phone.log("setting", name=name, value=value[0])


def run_wm(phone, call, command):
    assert command == "dismiss-keyguard", command
    if phone.lock_kind == "swipe":
        phone.lock_kind = None


def run_screencap(phone, call, option=None, panel=PANELS[0]):
    assert option in (None, "-d"), option
    with phone.lock:
        if phone.secure and phone.sdk <= 30:
            return 1
        picture = phone.picture() if panel == PANELS[phone.folded] else pygame.Surface(phone.size())
    if phone.foldable and not option:
        call.write("[Warning] Multiple displays were found, but no display id was specified!\n", 2)
    call.write(struct.pack("<4I", *picture.get_size(), 1, 1) + pygame.image.tostring(picture, "RGBX"))


def describe_window(token, title, app, kind, flags, rect, visible=True, more=""):
    frame = "[{},{}][{},{}]".format(*rect[:2], rect[0] + rect[2], rect[1] + rect[3])
    return f""" Window{{{token} u0 {title}}}:
    mDisplayId=0 rootTaskId=1 mSession=Session{{5e55 {app[0]}:u0a10123}} mClient=android.os.BinderProxy@1
    mOwnerUid=10123 showForAllUsers=false package={app[1]} appop=NONE
    mAttrs={{(0,0)(fillxfill) sim={{adjust=pan}} ty={kind} fmt=TRANSLUCENT
      fl={flags} HARDWARE_ACCELERATED
      pfl=NO_MOVE_ANIMATION}}{more}
    Frames: parent={frame} display={frame} frame={frame} last={frame} insetsChanged=false
    isOnScreen={str(visible).lower()}
    isVisible={str(visible).lower()}
"""


def app_size(phone):
    width, height = phone.size()
    return (width - INSETS, height) if width > height else (width, height - INSETS)


def describe_panels(phone):
    viewport = f"type=INTERNAL, valid=true, isActive=true, displayId=0, uniqueId='local:{PANELS[phone.folded]}'"
    devices = [f'  DisplayDeviceInfo{{"Built-in Screen": uniqueId="local:{panel}"}}\n' for panel in PANELS]
    return f"  mViewports=[DisplayViewport{{{viewport}}}]\n" + "".join(devices[: 1 + phone.foldable])


def describe_ime(phone):
    field = phone.front().focused()
    kind = 0 if not field or field.kind != "EditText" else 0x81 if field.password else 1
    subtypes = "".join(f"    mSubtypeLocale={tag} mSubtypeHashCode={code}\n" for tag, code in SUBTYPES.items())
    return f"  mId={IME} mSettingsActivityName=null\n{subtypes}    inputType={kind:#x} imeOptions=0x0 fieldId=0x1\n"


def run_dumpsys(phone, call, service, section=None):
    if service != "window":
        return call.write({"display": describe_panels, "input_method": describe_ime}[service](phone))
    if section == "policy":
        showing = str(bool(phone.lock_kind)).lower()
        return call.write(f"    KeyguardServiceDelegate\n      showing={showing}\n      occluded=false\n")
    with phone.lock:
        (width, height), front, keys = phone.size(), phone.front(), phone.keyboard()
        if section == "displays":
            text = f"""WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)
  Display: mDisplayId={phone.display_id} (organized)
    init=600x800 160dpi cur={width}x{height} app={app_size(phone)[0]}x{app_size(phone)[1]} rng=600x600-800x800
  mCurrentFocus=Window{{{front.token} u0 {front.title}}}
  DisplayPolicy
    mAwake={str(phone.awake).lower()} mScreenOnEarly=true
  DisplayRotation
    mRotation={phone.rotation()} mDeferredRotationPauseCount=0
"""
        else:
            screen, flags = (0, 0, width, height), "LAYOUT_IN_SCREEN" + " SECURE" * phone.secure
            region = f"\n    touchable region=SkRegion((0,{keys.top},{keys.right},{keys.bottom}))" if keys else ""
            blocks = [
                describe_window("ba2", "StatusBar", (950, "com.android.systemui"), "STATUS_BAR", "", (0, 0, width, 9)),
                describe_window(
                    "1e", "InputMethod", (960, "com.example.ime"), "INPUT_METHOD", "", screen, bool(keys), region
                ),
            ]
            if phone.splash and front.app.package in phone.launchable:
                phone.splash -= 1
                name = front.app.package
                facts = ("APPLICATION_STARTING", "NOT_FOCUSABLE", screen)
                blocks.append(describe_window("5b1", f"Splash Screen {name}", (950, name), *facts))
                phone.log("splash", left=phone.splash)
            for app in [phone.lock_screen, *reversed(phone.apps)]:
                for each in reversed(app.windows):
                    facts = (each.kind, flags, each.root.rect, each in phone.windows())
                    blocks.append(describe_window(each.token, each.title, (app.pid, app.package), *facts))
            numbered = "".join(f"  Window #{at}{block}" for at, block in enumerate(blocks))
            text = f"WINDOW MANAGER WINDOWS (dumpsys window windows)\n{numbered}"
            text = text.replace("mDisplayId=0", f"mDisplayId={phone.display_id}")
    call.write(text)


def run_uiautomator(phone, call, command, file):
    assert command == "dump", command
    if phone.restless:
        return call.fail("ERROR: could not get idle state.", 0)
    with phone.lock:
        front, hierarchy = phone.front(), Element("hierarchy", rotation=str(phone.rotation()))
        hierarchy.append(front.root.node(front.app.package, (0, 0, *app_size(phone))))
        # UiAutomationConnection ends by freezing the rotation as it is, since auto-rotate is off.
        if phone.settings["user_rotation"] != str(phone.rotation()):
            phone.settings["user_rotation"] = str(phone.rotation())
            phone.log("setting", name="user_rotation", value=str(phone.rotation()))
    Path(file).write_bytes(tostring(hierarchy, encoding="UTF-8", xml_declaration=True))
    call.write(f"UI hierchary dumped to: {file}\n")


def swipe(phone, x1, y1, x2, y2, ms):
    phone.touch("DOWN", (x1, y1))
    start = time.monotonic()
    while (share := 1000 * (time.monotonic() - start) / max(ms, 1)) < 1:
        phone.touch("MOVE", (round(x1 + share * (x2 - x1)), round(y1 + share * (y2 - y1))))
        time.sleep(0.016)
    phone.touch("UP", (x2, y2))


def run_input(phone, call, command, *args):
    if not phone.injects:
        return call.fail("java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission.")
    if command == "-d" and phone.sdk >= 29:
        display, command, *args = args
        assert int(display) == phone.display_id, display
    if command == "swipe":
        swipe(phone, *map(int, args))
    elif command == "motionevent" and phone.sdk >= 29:
        phone.touch(args[0], (int(args[1]), int(args[2])))
    elif command == "text":
        # Only the first word counts, and KeyCharacterMap has no events for the rest of Unicode.
        if not args[0].isascii():
            return call.fail("java.lang.NullPointerException: Attempt to get length of null array")
        with phone.lock:
            phone.type(args[0].replace("%s", " "))
    elif (command, args[0]) == ("keycombination", "-t") and phone.sdk >= 33:
        phone.keys([code.removeprefix("KEYCODE_") for code in args[2:]], int(args[1]))
    elif command == "keyevent":
        ms, codes = (int(args[1]), args[2:]) if args[0] == "--duration" and phone.sdk >= 35 else (0, args)
        for code in codes:
            phone.keys([code.removeprefix("KEYCODE_")], ms)
    else:
        return call.fail(f"Error: Unknown command: {command}", 0)


def run_logcat(phone, call, *args):
    assert args[:2] == ("-v", "threadtime"), args
    if "-d" in args:
        return call.write("".join(entry for pid, entry in phone.lines if f"--pid={pid}" in args))
    with phone.reading_log() as reader:
        call.write(f"--------- beginning of main\n{phone.lines[-1][1]}")
        while not call.has_hung_up(0):
            try:
                call.write(reader.get(timeout=0.2))
            except queue.Empty:
                pass


def run_am(phone, call, command, *args):
    def option(name):
        return args[args.index(name) + 1] if name in args else None

    with phone.lock:
        if command == "force-stop":
            phone.log("stopped", package=args[-1], user=option("--user") or "all")
            if option("--user") != str(SECURE_FOLDER):
                phone.stop(args[-1])
        elif (option("-d") or "").startswith("https:"):
            phone.start("android", None)
            call.write("Status: ok\nActivity: android/com.android.internal.app.ResolverActivity\nComplete\n")
        elif option("-d") and not option("-d").startswith("form:"):
            call.write("Error: Activity not started, unable to resolve Intent { act=android.intent.action.VIEW }\n")
        elif option("-d"):
            phone.start("com.example.form", None)
            call.write("Status: ok\nLaunchState: COLD\nActivity: com.example.form/.MainActivity\nComplete\n")
        elif option("-n") in [f"{package}/.MainActivity" for package in phone.launchable]:
            if "-S" in args:
                phone.stop(option("-n").split("/")[0])
            phone.start(option("-n").split("/")[0], option("folder"))
        else:
            return call.fail(f"Error type 3\nError: Activity class {{{option('-n')}}} does not exist.", 0)


def run_cmd(phone, call, service, command, *args):
    if (service, command) == ("activity", "get-current-user"):
        return call.write("0\n")
    assert service == "package", service
    if command == "query-activities":
        assert args == ("--brief", *LAUNCHER_INTENT), args
        call.write(f"{len(phone.launchable)} activities found:\n")
        for at, package in enumerate(phone.launchable):
            call.write(
                f"  Activity #{at}:\n    priority=0 match=0x108000 isDefault=true\n    {package}/.MainActivity\n"
            )
    elif command == "uninstall":
        phone.installed.remove(args[0])
        call.write("Success\n")
    else:
        assert (command, args[0]) == ("list", "packages"), command
        if "--user" not in args:
            return call.fail("java.lang.SecurityException: Shell does not have permission to access user 150")
        call.write("".join(f"package:{package}\n" for package in phone.installed if args[-1] in package))
