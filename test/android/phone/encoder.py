"""A stand-in for a phone's H.264 encoder: x264, with the Baseline profile and no delay.

    encoder.py BIT_RATE FPS

As a program it reads frames (width, height and RGBX pixels) and writes each one's H.264 after its length.
"""

import struct
import sys
from fractions import Fraction

import av

PHONE_PIXELS = 1080 * 2400
IDR_SLICE, SEI = b"\0\0\1\x65", b"\0\0\1\x06"


class Encoder:
    """A small screen gets only its share of the bit rate, so that its frames lose as much as those of a phone."""

    def __init__(self, size, bit_rate, fps, key_interval=3600):
        self.size, self.count = size, 0
        self.codec = av.CodecContext.create("libx264", "w")
        self.codec.width, self.codec.height = size
        self.codec.pix_fmt, self.codec.time_base, self.codec.framerate = "yuv420p", Fraction(1, fps), fps
        self.codec.bit_rate = share = bit_rate * size[0] * size[1] // PHONE_PIXELS
        self.codec.thread_count = 1
        limits = f"keyint={key_interval * fps}:scenecut=0:vbv-maxrate={share // 1000}:vbv-bufsize={share // 1000}"
        self.codec.options = {
            "preset": "superfast",
            "tune": "zerolatency",
            "profile": "baseline",
            "x264-params": limits,
        }

    def encode(self, pixels, size):
        """The configuration, which is empty but for a key frame, and the frame."""
        frame = av.VideoFrame(*size, "rgb0")
        frame.planes[0].update(pixels)
        frame = frame.reformat(*self.size, "yuv420p", dst_colorspace="ITU709")
        frame.pts, self.count = self.count, self.count + 1
        [packet] = self.codec.encode(frame)
        data = bytes(packet)
        if not packet.is_keyframe:
            return b"", data
        start = data.index(IDR_SLICE)
        return data[:start].split(SEI)[0], b"\0" + data[start:]


if __name__ == "__main__":
    encoder = None
    while header := sys.stdin.buffer.read(8):
        size = struct.unpack(">II", header)
        encoder = encoder or Encoder(size, *map(int, sys.argv[1:]))
        for part in encoder.encode(sys.stdin.buffer.read(4 * size[0] * size[1]), size):
            sys.stdout.buffer.write(struct.pack(">I", len(part)) + part)
        sys.stdout.buffer.flush()
