// The binding to libxcb, which carries requests and replies. Unlike Xlib, it survives an X error and a dead server.
// Extensions are spoken directly (see requests.ts), so no other X library has to be installed.
import { promisify } from 'node:util';
import koffi from 'koffi';

export interface Answer {
  /** Empty for a request that has no reply. */
  readonly reply: Buffer;
  readonly errorCode: number | undefined;
}

export interface Xcb {
  /** The server's connection setup block. */
  readonly setup: Buffer;
  readonly screenNumber: number;
  newId(): number;
  /** Returns the sequence number. Takes ownership of `fd`. */
  send(request: Buffer, hasReply: boolean, fd?: number): number;
  flush(): void;
  answer(sequence: number): Answer | undefined;
  nextEvent(): Buffer | undefined;
  isBroken(): boolean;
  onReadable(listener: () => void): void;
  close(): void;
}

const CHECKED = 1;

function bind() {
  const xcb = koffi.load('libxcb.so.1');
  const libc = koffi.load(null);
  return {
    connect: xcb.func('void *xcb_connect(const char *display, _Out_ int *screen)'),
    disconnect: xcb.func('void xcb_disconnect(void *c)'),
    hasError: xcb.func('int xcb_connection_has_error(void *c)'),
    setup: xcb.func('void *xcb_get_setup(void *c)'),
    descriptor: xcb.func('int xcb_get_file_descriptor(void *c)'),
    newId: xcb.func('uint32_t xcb_generate_id(void *c)'),
    flush: xcb.func('int xcb_flush(void *c)'),
    send: xcb.func(
      'uint32_t xcb_send_request_with_fds(void *c, int flags, void *vector, void *request, uint32_t count, int *fds)',
    ),
    pollReply: xcb.func('int xcb_poll_for_reply(void *c, uint32_t sequence, _Out_ void **reply, _Out_ void **error)'),
    pollEvent: xcb.func('void *xcb_poll_for_event(void *c)'),
    free: libc.func('void free(void *memory)'),
  };
}

let bound: ReturnType<typeof bind> | undefined;
const library = (): ReturnType<typeof bind> => (bound ??= bind());

const copy = (pointer: bigint, length: number): Buffer => Buffer.from(new Uint8Array(koffi.view(pointer, length)));

/** Copies what libxcb allocated, and frees it. */
function take(pointer: bigint, length: number): Buffer {
  const bytes = copy(pointer, length);
  library().free(pointer);
  return bytes;
}

/** Resolves to undefined if the display refuses. Connecting blocks, so it runs on one of Node's few worker threads. */
export async function connectXcb(display: string): Promise<Xcb | undefined> {
  const api = library();
  const screen = [0];
  const connection: bigint = await promisify(api.connect.async)(display, screen);
  if (api.hasError(connection)) return void api.disconnect(connection);
  const setup: bigint = api.setup(connection);
  let watcher: ReturnType<typeof koffi.node.poll> | undefined;

  return {
    setup: copy(setup, 8 + 4 * copy(setup, 8).readUInt16LE(6)),
    screenNumber: screen[0] ?? 0,
    newId: () => api.newId(connection),
    send(request, hasReply, fd) {
      // libxcb writes into the two iovecs before the first one that it is given.
      const vector = new BigUint64Array([0n, 0n, 0n, 0n, koffi.address(request), BigInt(request.length)]);
      // xcb_protocol_request_t: one iovec, no extension, the opcode, and whether it is void.
      const kind = new BigUint64Array([1n, 0n, BigInt(request.readUInt8(0) | (hasReply ? 0 : 0x100))]);
      const fds = fd === undefined ? [] : [fd];
      return api.send(connection, CHECKED, vector.subarray(4), kind, fds.length, fds);
    },
    flush: () => api.flush(connection),
    answer(sequence) {
      const [reply, error]: [[bigint | null], [bigint | null]] = [[null], [null]];
      if (!api.pollReply(connection, sequence, reply, error)) return undefined;
      return {
        reply: reply[0] ? take(reply[0], 32 + 4 * copy(reply[0], 8).readUInt32LE(4)) : Buffer.alloc(0),
        errorCode: error[0] ? take(error[0], 2).readUInt8(1) : undefined,
      };
    },
    nextEvent() {
      const event: bigint | null = api.pollEvent(connection);
      return event ? take(event, 32) : undefined;
    },
    isBroken: () => api.hasError(connection) !== 0,
    onReadable(listener) {
      watcher = koffi.node.poll(api.descriptor(connection), { readable: true, disconnect: true }, listener);
    },
    close() {
      watcher?.close();
      api.disconnect(connection);
    },
  };
}
