// The binding to what Node lacks of Linux: files in memory, pipes, and sockets that pass descriptors.
import { closeSync } from 'node:fs';
import koffi from 'koffi';

const UNIX = 1;
const [STREAM, NONBLOCK, CLOEXEC] = [1, 0x800, 0x80000];
const MFD_CLOEXEC = 1;
const [SOL_SOCKET, SCM_RIGHTS, SO_PEERCRED] = [1, 1, 17];
const [MSG_NOSIGNAL, MSG_CMSG_CLOEXEC] = [0x4000, 0x40000000];
const EAGAIN = 11;
/** A `cmsghdr` is a length, a level and a type. */
const CONTROL_HEADER = 16;
/** libwayland sends at most 28 descriptors at once. */
const CONTROL_ROOM = CONTROL_HEADER + 4 * 28;
const MAX_PATH = 107;

const libc = koffi.load(null);
const api = {
  memfd: libc.func('int memfd_create(const char *name, unsigned int flags)'),
  pipe: libc.func('int pipe2(int *ends, int flags)'),
  socket: libc.func('int socket(int domain, int type, int protocol)'),
  connect: libc.func('int connect(int fd, void *address, uint32_t length)'),
  option: libc.func('int getsockopt(int fd, int level, int name, void *value, uint32_t *length)'),
  send: libc.func('intptr_t sendmsg(int fd, void *message, int flags)'),
  receive: libc.func('intptr_t recvmsg(int fd, void *message, int flags)'),
};

/** A file in memory, to share with a server. */
export const createMemoryFile = (): number => api.memfd('tapsight', MFD_CLOEXEC);

export function createPipe(): { readEnd: number; writeEnd: number } {
  const ends = new Int32Array(2);
  if (api.pipe(ends, CLOEXEC) !== 0) throw new Error(`No pipe could be made (error ${koffi.errno()}).`);
  return { readEnd: ends[0] ?? -1, writeEnd: ends[1] ?? -1 };
}

export interface UnixSocket {
  readonly peer: { readonly pid: number; readonly uid: number };
  /** False if the other side is gone, or has stopped reading. */
  send(bytes: Buffer, fds: readonly number[]): boolean;
  /** What has arrived, which may be nothing; undefined once the other side is gone. */
  receive(): { bytes: Buffer; fds: number[] } | undefined;
  onReadable(listener: () => void): void;
  close(): void;
}

/** Undefined if nothing listens there. It never blocks. */
export function connectUnix(path: string): UnixSocket | undefined {
  const address = Buffer.concat([Buffer.from([UNIX, 0]), Buffer.from(path)]);
  const fd: number = api.socket(UNIX, STREAM | NONBLOCK | CLOEXEC, 0);
  if (address.length > 2 + MAX_PATH || api.connect(fd, address, address.length) !== 0) return void closeSync(fd);
  const credentials = new Int32Array(3);
  api.option(fd, SOL_SOCKET, SO_PEERCRED, credentials, new Uint32Array([credentials.byteLength]));
  const [inbox, control, vector] = [Buffer.alloc(1 << 14), Buffer.alloc(CONTROL_ROOM), new BigUint64Array(2)];
  let watcher: ReturnType<typeof koffi.node.poll> | undefined;

  /** A `msghdr` with no name and one `iovec`. */
  function messageOf(bytes: Buffer, controlLength: number): BigUint64Array {
    vector.set([koffi.address(bytes), BigInt(bytes.length)]);
    return new BigUint64Array([0n, 0n, koffi.address(vector), 1n, koffi.address(control), BigInt(controlLength), 0n]);
  }

  return {
    peer: { pid: credentials[0] ?? 0, uid: credentials[1] ?? 0 },
    send(bytes, fds) {
      const length = CONTROL_HEADER + 4 * fds.length;
      control.set(new Uint8Array(new Int32Array([length, 0, SOL_SOCKET, SCM_RIGHTS, ...fds]).buffer));
      return api.send(fd, messageOf(bytes, fds.length > 0 ? length : 0), MSG_NOSIGNAL) === bytes.length;
    },
    receive() {
      const length = Number(api.receive(fd, messageOf(inbox, control.fill(0).length), MSG_CMSG_CLOEXEC));
      if (length <= 0) return length < 0 && koffi.errno() === EAGAIN ? { bytes: Buffer.alloc(0), fds: [] } : undefined;
      const count = Math.max(0, control.readUInt32LE(0) - CONTROL_HEADER) / 4;
      const fds = Array.from({ length: count }, (_, index) => control.readInt32LE(CONTROL_HEADER + 4 * index));
      return { bytes: inbox.subarray(0, length), fds };
    },
    onReadable(listener) {
      watcher = koffi.node.poll(fd, { readable: true, disconnect: true }, listener);
    },
    close() {
      watcher?.close();
      closeSync(fd);
    },
  };
}
