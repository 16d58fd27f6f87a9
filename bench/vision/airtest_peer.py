"""Times Airtest's image matching for airtest.ts. It opens no device.

Each line of input names a screen's file and a template's file. Each line of output says where the template was
found, if anywhere, and how long that took.
"""

import json
import logging
import sys
import time

from airtest import aircv
from airtest.core.cv import Template


def search(screen_file: str, template_file: str) -> dict[str, object]:
    screen = aircv.imread(screen_file)
    wall, cpu = time.perf_counter(), time.process_time()
    place = Template(template_file).match_in(screen)
    return {
        "wallMs": 1000 * (time.perf_counter() - wall),
        "cpuMs": 1000 * (time.process_time() - cpu),
        "places": [{"x": int(place[0]), "y": int(place[1])}] if place else [],
    }


def main() -> None:
    logging.getLogger("airtest").setLevel(logging.ERROR)
    for line in sys.stdin:
        print(json.dumps(search(*json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
