"""A device that the real adb server lists and cannot use.

    unready.py offline|unauthorized PORT

An offline one never answers. An unauthorised one rejects each signature, and then waits for a person who never comes.
"""

import socket
import struct
import sys

AUTH, TOKEN, PUBLIC_KEY = int.from_bytes(b"AUTH", "little"), 1, 3
HEADER = struct.Struct("<6I")

listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
print("listening", flush=True)
while True:
    with listener.accept()[0] as server:
        while header := server.recv(HEADER.size, socket.MSG_WAITALL):
            command, kind, _, length, _, _ = HEADER.unpack(header)
            server.recv(length, socket.MSG_WAITALL)
            if sys.argv[1] == "unauthorized" and (command, kind) != (AUTH, PUBLIC_KEY):
                server.sendall(HEADER.pack(AUTH, TOKEN, 0, 20, 0, AUTH ^ 0xFFFFFFFF) + bytes(20))
