// The binding to libpipewire, which carries the compositor's pictures. It runs on a thread of its own and never calls
// back: its streams are polled, under its lock.
import { join } from 'node:path';
import koffi from 'koffi';
import type { Env } from '../../../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../../../src/core/errors.ts';
import type { Raster } from '../screen.ts';

const INPUT = 0;
const [AUTOCONNECT, MAP_BUFFERS, DONT_RECONNECT] = [1, 4, 128];
const CORRUPTED = 1;
/** The only state below it is that of an error. */
const UNCONNECTED = 0;
/** From the enums of spa/utils/type.h, spa/param/format.h and spa/param/video/raw.h. */
const POD = { id: 3, object: 15, format: 0x40003, enumFormat: 3 };
const FORMAT = { mediaType: [1, 2], mediaSubtype: [2, 1], bgrx: [0x20001, 8] };

/** The one format that is accepted: raw video, BGRx. Each property is a key, flags, and an id with its size and type. */
function formatPod(): Uint32Array {
  const properties = Object.values(FORMAT).flatMap(([key = 0, id = 0]) => [key, 0, 4, POD.id, id, 0]);
  return new Uint32Array([8 + 4 * properties.length, POD.object, POD.format, POD.enumFormat, ...properties]);
}

function bind() {
  const pw = koffi.load('libpipewire-0.3.so.0');
  pw.func('void pw_init(void *count, void *arguments)')(null, null);
  return {
    newThread: pw.func('void *pw_thread_loop_new(const char *name, void *properties)'),
    loopOf: pw.func('void *pw_thread_loop_get_loop(void *thread)'),
    start: pw.func('int pw_thread_loop_start(void *thread)'),
    stop: pw.func('void pw_thread_loop_stop(void *thread)'),
    lock: pw.func('void pw_thread_loop_lock(void *thread)'),
    unlock: pw.func('void pw_thread_loop_unlock(void *thread)'),
    destroyThread: pw.func('void pw_thread_loop_destroy(void *thread)'),
    properties: pw.func('void *pw_properties_new_string(const char *json)'),
    newContext: pw.func('void *pw_context_new(void *loop, void *properties, size_t spare)'),
    connect: pw.func('void *pw_context_connect(void *context, void *properties, size_t spare)'),
    destroyContext: pw.func('void pw_context_destroy(void *context)'),
    newStream: pw.func('void *pw_stream_new(void *core, const char *name, void *properties)'),
    connectStream: pw.func('int pw_stream_connect(void *stream, int way, uint32_t node, int flags, void *pods, int)'),
    state: pw.func('int pw_stream_get_state(void *stream, void *error)'),
    setActive: pw.func('int pw_stream_set_active(void *stream, bool active)'),
    dequeue: pw.func('void *pw_stream_dequeue_buffer(void *stream)'),
    queue: pw.func('int pw_stream_queue_buffer(void *stream, void *buffer)'),
    destroyStream: pw.func('void pw_stream_destroy(void *stream)'),
  };
}

let bound: ReturnType<typeof bind> | undefined;

const pointerAt = (struct: bigint, offset: number): bigint | null => koffi.decode(struct, offset, 'void *');

/** Copies the picture out of a `pw_buffer`, by way of its `spa_buffer`, that one's first `spa_data` and its chunk. */
function rasterIn(buffer: bigint): Raster | undefined {
  const data = pointerAt(pointerAt(buffer, 0) ?? 0n, 16);
  const [memory, chunk] = data ? [pointerAt(data, 24), pointerAt(data, 32)] : [];
  if (!data || !memory || !chunk) return undefined;
  const [offset = 0, size = 0, stride = 0, flags = 0] = new Int32Array(koffi.view(chunk, 16));
  const room: number = koffi.decode(data, 20, 'uint32_t');
  if (size <= 0 || stride <= 0 || flags & CORRUPTED || offset + size > room) return undefined;
  const pixels = new Int32Array(koffi.view(memory, offset + size), offset, size >> 2).slice();
  return { width: stride / 4, height: Math.floor(size / stride), pixels };
}

export interface Stream {
  /** The newest picture since the last call, if one has come. */
  take(): Raster | undefined;
  hasFailed(): boolean;
  setActive(active: boolean): void;
  close(): void;
}

export interface PipeWire {
  open(node: number): Stream;
  close(): void;
}

const unavailable = (why: string): TapsightError =>
  new TapsightError('NOT_SUPPORTED', `The screen is captured through PipeWire, which ${why}.`, {
    hint: 'sudo apt-get install pipewire wireplumber, then log in again.',
    details: { reason: 'pipewire' },
  });

export function connectPipeWire({ XDG_RUNTIME_DIR = '' }: Env): PipeWire {
  try {
    bound ??= bind();
  } catch (error) {
    throw unavailable(`could not be loaded (${messageOf(error)})`);
  }
  const api = bound;
  const propertiesOf = (values: object): bigint => api.properties(JSON.stringify(values));
  const thread: bigint = api.newThread('tapsight', null);
  const context: bigint | null = api.newContext(api.loopOf(thread), null, 0);
  const core = context && api.connect(context, propertiesOf({ 'remote.name': join(XDG_RUNTIME_DIR, 'pipewire-0') }), 0);

  let isClosed = false;

  function close(): void {
    isClosed = true;
    api.stop(thread);
    if (context) api.destroyContext(context);
    api.destroyThread(thread);
  }

  /** A command may still be under way when the session closes, and must not touch what has been freed. */
  function locked<T>(work: () => T): T | undefined {
    if (isClosed) return undefined;
    api.lock(thread);
    try {
      return work();
    } finally {
      api.unlock(thread);
    }
  }

  function take(stream: bigint): Raster | undefined {
    const buffers: bigint[] = [];
    for (let buffer = api.dequeue(stream); buffer; buffer = api.dequeue(stream)) buffers.push(buffer);
    const newest = buffers.reduceRight<Raster | undefined>((found, buffer) => found ?? rasterIn(buffer), undefined);
    for (const buffer of buffers) api.queue(stream, buffer);
    return newest;
  }

  function open(node: number): Stream {
    const kind = { 'media.type': 'Video', 'media.category': 'Capture', 'media.role': 'Screen' };
    const stream: bigint = locked(() => api.newStream(core, 'tapsight', propertiesOf(kind)));
    const pod = formatPod();
    const pods = new BigUint64Array([koffi.address(pod)]);
    locked(() => api.connectStream(stream, INPUT, node, AUTOCONNECT | MAP_BUFFERS | DONT_RECONNECT, pods, 1));
    return {
      take: () => locked(() => take(stream)),
      hasFailed: () => (locked(() => api.state(stream, null)) ?? UNCONNECTED) <= UNCONNECTED,
      setActive: (active) => locked(() => api.setActive(stream, active)),
      close: () => locked(() => api.destroyStream(stream)),
    };
  }

  if (core && api.start(thread) === 0) return { open, close };
  close();
  throw unavailable('is not running');
}
