// The parts that need no browser.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endpointOf, pageUrl, shownUrl } from '../../adapters/browser/addresses.ts';
import { formatArguments } from '../../adapters/browser/console.ts';
import { keyFor } from '../../adapters/browser/input/keys.ts';
import { boxInFrame, innermost, nested, pointInDocument, probesOf } from '../../adapters/browser/place.ts';
import { NAMED_KEYS } from '../../src/core/act/keys.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { contains, grow, shareInside } from '../../src/core/geometry.ts';

fc.configureGlobal({ seed: 8, numRuns: 200 });

const coordinate = fc.integer({ min: -3000, max: 3000 });
const length = fc.integer({ min: 1, max: 3000 });
const factor = fc.integer({ min: 25, max: 400 }).map((percent) => percent / 100);
const box = fc.record({ x: coordinate, y: coordinate, width: length, height: length });
const scale = fc.record({ x: factor, y: factor });
const place = fc.record({ origin: fc.record({ x: coordinate, y: coordinate }), scale, clip: box });

describe('places', () => {
  test("a point of a nested document is, for the outer one, where the iframe's transform puts it", () => {
    fc.assert(
      fc.property(place, box, scale, box, (outer, content, zoom, target) => {
        const seen = pointInDocument(outer, boxInFrame(nested(outer, content, zoom), target));
        expect(seen.x).toBeCloseTo(content.x + target.x * zoom.x);
        expect(seen.y).toBeCloseTo(content.y + target.y * zoom.y);
      }),
    );
  });

  test('a nested document shows only inside its iframe and inside the outer one', () => {
    fc.assert(
      fc.property(place, box, scale, (outer, content, zoom) => {
        const { clip } = nested(outer, content, zoom);
        for (const limit of clip ? [outer.clip, boxInFrame(outer, content)] : []) {
          expect(clip && shareInside(clip, grow(limit, 1e-6))).toBeCloseTo(1);
        }
      }),
    );
  });

  test('probes lie in their box, and with all of them free the middle is chosen', () => {
    fc.assert(
      fc.property(box, (target) => {
        const probes = probesOf(target);
        expect(probes.every((probe) => contains(target, probe))).toBe(true);
        expect(innermost(probes)).toEqual({ x: target.x + target.width / 2, y: target.y + target.height / 2 });
      }),
    );
  });
});

describe('addresses', () => {
  test('any text is either an address of the right kind or a clear error', () => {
    fc.assert(
      fc.property(
        fc.oneof(
          fc.string(),
          fc.webUrl(),
          fc.string().map((code) => `javascript:${code}`),
        ),
        (text) => {
          for (const [parse, schemes] of [
            [() => endpointOf(`browser:${text}`)?.href, /^(http|ws)s?:/],
            [() => pageUrl(text), /^(https?|file|about|data|chrome):/],
          ] as const) {
            expect(attempt(parse)).toSatisfy(
              (result) => result instanceof TapsightError || schemes.test(String(result)),
            );
          }
        },
      ),
    );
  });

  test('a port, a host with a port and a URL are the same endpoint', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1024, max: 65_535 }), (port) => {
        for (const given of [port, `127.0.0.1:${port}`, `http://127.0.0.1:${port}`]) {
          expect(endpointOf(`browser:${given}`)?.href).toBe(`http://127.0.0.1:${port}/`);
        }
      }),
    );
  });

  test('what is shown of one keeps its place and drops its secrets', () => {
    fc.assert(
      fc.property(fc.webUrl(), (plain) => {
        const url = Object.assign(new URL(plain), {
          username: 'me',
          password: 'SECRET',
          search: 'SECRET',
          hash: 'SECRET',
        });
        expect(shownUrl(url.href)).toBe(url.origin + url.pathname);
      }),
    );
  });
});

function attempt(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

describe('keys', () => {
  test('every named key has a code', () => {
    expect(NAMED_KEYS.filter((name) => !keyFor(name).code)).toEqual([]);
  });

  test('every character types itself, and every printable ASCII one is on a key', () => {
    fc.assert(
      fc.property(
        fc.oneof(...(['grapheme-ascii', 'grapheme'] as const).map((unit) => fc.string({ unit, minLength: 1 }))),
        (text) => {
          for (const character of text) {
            expect(keyFor(character).text).toBe(character);
            expect(keyFor(character).code !== '').toBe(character <= '~');
          }
        },
      ),
    );
  });
});

test("the console's format marks take the values after them, and the rest follow", () => {
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  fc.assert(
    fc.property(fc.array(word), fc.array(word), (filled, rest) => {
      const values = [`%c>${filled.map(() => ' %s').join('')}`, 'color: red', ...filled, ...rest];
      expect(formatArguments(values.map((value) => ({ type: 'string', value })))).toBe(
        ['>', ...filled, ...rest].join(' '),
      );
    }),
  );
});
