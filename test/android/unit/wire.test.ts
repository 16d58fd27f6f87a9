// What goes to the device and what comes back, byte for byte.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sh } from '../../../adapters/android/adb/script.ts';
import { AdbServer, faultOf, parseDevices, serverAddress } from '../../../adapters/android/adb/server.ts';
import { chordScript, piecesOf } from '../../../adapters/android/input/keyboard.ts';
import { decodeScreencap } from '../../../adapters/android/screen/screencap.ts';
import { NAMED_KEYS } from '../../../src/core/act/keys.ts';

fc.configureGlobal({ seed: 6 });

const awkward = fc.string({ unit: fc.constantFrom(...`'"\\$()\`;&|<>*?!#%sn \n\ta한😀`), maxLength: 80, size: 'max' });

describe('text', () => {
  test('is one word to a real shell, whatever it holds', () => {
    const words = fc.sample(awkward, 300);
    const echoed = execFileSync('sh', ['-c', sh`printf '%s\\0' ${words}`.source], { encoding: 'utf8' });
    expect(echoed.split('\0').slice(0, -1)).toEqual(words);
  });

  test('goes in pieces that neither `input text` nor the server reads anything into', () => {
    fc.assert(
      fc.property(awkward, (text) => {
        const pieces = piecesOf(text);
        expect(pieces.join('')).toBe(text);
        for (const piece of pieces) {
          expect(piece).not.toMatch(/^[ -~]*$/.test(piece) ? /^$|%s|.{33}/ : /.[\t\n]|[\t\n]./s);
        }
      }),
    );
  });
});

describe('keys', () => {
  test('every named key has a code', () => {
    for (const key of NAMED_KEYS) expect(chordScript([key], 60, 30).source).toMatch(/^input keyevent 'KEYCODE_\w+'$/);
  });

  test.each([
    [['Numpad7'], 60, 35, "input keyevent --duration 60 'KEYCODE_NUMPAD_7'"],
    [['?'], 60, 35, "input text '?'"],
    [['Control', 'a'], 60, 33, "input keycombination -t 60 'KEYCODE_CTRL_LEFT' 'KEYCODE_A'"],
  ])('%j for %i ms on API %i', (keys, ms, sdk, source) => {
    expect(chordScript(keys, ms, sdk).source).toBe(source);
  });

  test.each([
    [['w'], 2000, 34],
    [['Control', 'a'], 60, 32],
    [['é'], 60, 35],
  ])('%j for %i ms on API %i is refused', (keys, ms, sdk) => {
    expect(() => chordScript(keys, ms, sdk)).toThrow(expect.objectContaining({ code: 'NOT_SUPPORTED' }));
  });
});

describe('a raw capture', () => {
  const raw = (header: number[], pixels: ArrayLike<number>): Buffer =>
    Buffer.concat([new Uint8Array(Uint32Array.from(header).buffer), Uint8Array.from(pixels)]);
  const side = fc.integer({ min: 1, max: 9 });

  test('is decoded with either header, made opaque, and refused if it is cut short', () => {
    fc.assert(
      fc.property(side, side, fc.boolean(), fc.integer({ min: 5, max: 15 }), (width, height, hasSpace, lost) => {
        const pixels = Array.from({ length: 4 * width * height }, (_, at) => (at * 37) % 256);
        const bytes = raw([width, height, 1, ...(hasSpace ? [1] : [])], pixels);
        const data = Uint8Array.from(pixels, (value, at) => (at % 4 === 3 ? 255 : value));
        expect(decodeScreencap(bytes)).toEqual({ width, height, data });
        expect(decodeScreencap(bytes.subarray(0, -lost))).toBeTypeOf('string');
      }),
    );
  });

  test.each([
    ['RGB_888', 3, [255, 0, 8]],
    ['RGB_565', 4, [0x01, 0xf8]],
    ['BGRA_8888', 5, [8, 0, 255, 7]],
  ])('in %s', (_, format, pixel) => {
    expect(decodeScreencap(raw([1, 1, format, 0], pixel))).toMatchObject({ data: Uint8Array.of(255, 0, 8, 255) });
  });
});

describe('the adb server', () => {
  test.each([
    [{}, { host: '127.0.0.1', port: 5037 }],
    [
      { ANDROID_ADB_SERVER_ADDRESS: 'lab.example', ANDROID_ADB_SERVER_PORT: '5038' },
      { host: 'lab.example', port: 5038 },
    ],
    [
      { ADB_SERVER_SOCKET: 'tcp:6000', ANDROID_ADB_SERVER_PORT: '1' },
      { host: '127.0.0.1', port: 6000 },
    ],
    [{ ADB_SERVER_SOCKET: 'tcp:[::1]:6000' }, { host: '::1', port: 6000 }],
    [{ ADB_SERVER_SOCKET: 'localfilesystem:/run/adb' }, { path: '/run/adb' }],
  ])('with %j is at %j', (env, socket) => {
    expect(serverAddress(env).socket).toEqual(socket);
  });

  test.each(['tcp:99999', 'tcp:host', 'vsock:2:5037'])('is not at %s', (ADB_SERVER_SOCKET) => {
    expect(() => serverAddress({ ADB_SERVER_SOCKET })).toThrow(expect.objectContaining({ code: 'INVALID_ARGS' }));
  });

  test('is reached over TCP', async () => {
    const listing = 'R5CT1 device transport_id:4\n';
    const answer = `OKAY${listing.length.toString(16).padStart(4, '0')}${listing}`;
    const server = createServer((client) => client.on('error', () => {}).once('data', () => client.end(answer)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const ANDROID_ADB_SERVER_PORT = String((server.address() as AddressInfo).port);
    const devices = await new AdbServer({ ANDROID_ADB_SERVER_PORT }).devices().finally(() => server.close());
    expect(devices).toMatchObject([{ serial: 'R5CT1' }]);
  });

  test('lists devices in any state', () => {
    const devices = parseDevices(
      [
        'R5CT1                  device usb:1-2 product:a5 model:SM_A536N device:a53x transport_id:4',
        'adb-R5-x (2)._adb-tls-connect._tcp device product:a5 model:Pixel_8 device:s transport_id:5',
        '0123                   no permissions (user in plugdev group; are your udev rules wrong?) usb:1-1 transport_id:6',
        'emulator-5554          recovery transport_id:7',
      ].join('\n'),
    );
    expect(devices.map((device) => [device.serial, device.model, faultOf(device)?.details.reason])).toEqual([
      ['R5CT1', 'SM A536N', undefined],
      ['adb-R5-x (2)._adb-tls-connect._tcp', 'Pixel 8', undefined],
      ['0123', undefined, 'usb-permission'],
      ['emulator-5554', undefined, 'offline'],
    ]);
  });
});
