// Small dumps in the shapes that real apps give, as the looks that they become.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unclip } from '../../../adapters/android/tree/clipping.ts';
import { elementsOf } from '../../../adapters/android/tree/elements.ts';
import { MAX_NODES, parseHierarchy } from '../../../adapters/android/tree/hierarchy.ts';
import { contains, type Rect, whole } from '../../../src/core/geometry.ts';
import { freePartOf } from '../../../src/core/layout/free-part.ts';
import { findSilence } from '../../../src/core/look/fallback.ts';
import { flatten } from '../../../src/core/look/flatten.ts';
import type { Item } from '../../../src/core/look/look.ts';
import { merge } from '../../../src/core/look/merge.ts';

fc.configureGlobal({ seed: 6 });

const size = { width: 1000, height: 2000 };
const ALL = '0,0,1000,2000';

/** `facts` are attributes, of which a bare word is a flag that is set. */
function node(kind: string, box: string, facts = '', ...children: string[]): string {
  const attributes = facts.replace(/([\w-]+)(="[^"]*")?/g, (all, name, value) => (value ? all : `${name}="true"`));
  const bounds = box.replace(/(\d+,\d+),(\d+,\d+)/, '[$1][$2]');
  return `<node class="android.widget.${kind}" enabled="true" bounds="${bounds}" ${attributes}>${children.join('')}</node>`;
}

const dump = (...nodes: string[]): string =>
  `<hierarchy rotation="0">${node('FrameLayout', ALL, '', ...nodes)}</hierarchy>`;

function itemsOf(xml: string, keyboard: Rect[] = []): Item[] {
  const roots = [elementsOf(parseHierarchy(xml)?.views ?? expect.unreachable(), { size, keyboard })];
  const silence = findSilence({ kind: 'known', roots }, whole(size), () => false);
  return flatten(roots, whole(size), new Set(silence.kind === 'leaves' ? silence.leaves : []));
}

const linesOf = (items: readonly Item[]): string[] =>
  items.map(({ role, name, value, states }) =>
    [role, name, value && `= ${value}`, ...states].filter(Boolean).join(' '),
  );
const lookOf = (...nodes: string[]): string[] => linesOf(itemsOf(dump(...nodes)));
const label = (text: string, box = '10,10,200,60'): string => node('TextView', box, `text="${text}"`);

test("a view's id is its resource id without the package", () => {
  const items = itemsOf(
    dump(node('Button', '0,0,200,100', 'clickable text="OK" resource-id="a.b:id/send"'), label('Hi')),
  );
  expect(items.map(({ id }) => id)).toEqual(['send', undefined]);
});

describe('pixels are read', () => {
  test.each([
    ['Unity', node('View', ALL, 'resource-id="g:id/unitySurfaceView" content-desc="Game view"'), 'canvas Game view'],
    ['a native engine', node('View', ALL, 'focusable'), 'canvas'],
    ['an empty web page', node('WebView', '0,100,1000,2000', 'clickable'), 'canvas'],
  ])('in %s', (_, view, line) => {
    expect(lookOf(view)).toEqual([line]);
  });

  const day = { kind: 'control', text: '22', bounds: { x: 400, y: 900, width: 60, height: 60 }, score: 1 } as const;

  test("in a calendar's month, although that lies in a row", () => {
    const month = '0,500,1000,1200';
    const row = node('FrameLayout', month, 'clickable', label('April'), node('View', month, 'clickable'));
    const items = itemsOf(dump(node('ListView', month, 'scrollable', row)));
    expect(linesOf(merge(items, [day]))).toEqual(['list scrollable', 'listitem April', 'canvas', 'control 22']);
  });

  test('over elements that a web page may hide', () => {
    const items = itemsOf(dump(node('WebView', ALL), node('Button', '0,800,1000,1000', 'clickable text="Share"')));
    expect(linesOf(merge(items, [day]))).toEqual(['canvas', 'control 22', 'button Share doubtful']);
  });
});

describe('controls', () => {
  const box = '0,100,400,200';

  test.each([
    ['Compose', node('View', box, 'clickable', label('Load', box), node('Button', box)), ['button Load']],
    ['a Compose switch', node('View', box, 'clickable checkable checked', node('Switch', box)), ['switch checked']],
    ['a Flutter tile', node('View', box, 'clickable scrollable content-desc="lib"'), ['button lib scrollable']],
    ['an icon', node('ImageButton', box, 'clickable resource-id="a.b:id/btn_close"'), ['button btn_close']],
    ['a hint', node('EditText', box, 'text="Email" hint="Email"'), ['textbox Email editable']],
    ['a filled field', node('EditText', box, 'text="a@b" hint="Email"'), ['textbox Email = a@b editable']],
    ['a password', node('EditText', box, 'password text="•••2" hint="PIN"'), ['textbox PIN editable password']],
    [
      'rows that their list takes the taps for',
      node('ListView', ALL, 'clickable', node('LinearLayout', box, '', label('Alarms'))),
      ['list', 'listitem Alarms'],
    ],
    [
      'a home screen',
      node('ViewGroup', ALL, 'clickable', node('TextView', box, 'clickable text="Camera"')),
      ['button Camera'],
    ],
  ])('%s', (_, view, lines) => {
    expect(lookOf(view)).toEqual(lines);
  });

  test('are cut to what the keyboard leaves of them', () => {
    const buttons = ['0,1100,400,1300', '0,1500,400,1600'].map((place) => node('Button', place, 'clickable text="Go"'));
    const items = itemsOf(dump(...buttons), [{ x: 0, y: 1200, width: 1000, height: 800 }]);
    expect(items.map(({ visible }) => visible)).toEqual([{ x: 0, y: 1100, width: 400, height: 100 }]);
  });

  test('a scrim is pressed beside its dialog, and a row beside its own button', () => {
    const dialog = node('ScrollView', '100,600,900,1400', 'scrollable');
    const row = node('View', '0,0,1000,200', 'clickable', node('Button', '400,0,700,200', 'clickable text="Buy"'));
    for (const views of [[node('View', ALL, 'clickable content-desc="Scrim"'), dialog], [row]]) {
      const items = itemsOf(dump(...views));
      const [outer, inner] = items;
      if (!outer?.visible || !inner?.visible) return expect.unreachable();
      const point = freePartOf(outer, outer.visible, items);
      expect([contains(outer.visible, point), contains(inner.visible, point)]).toEqual([true, false]);
    }
  });
});

describe('a dump that is clipped to the app area', () => {
  const appSize = { width: 1000, height: 1800 };
  const bar = { x: 0, y: 1900, width: 1000, height: 100 };
  const bottomsOf = (rootBox: string, navigationBar: Rect[], ...nodes: string[]): string[] => {
    const views = parseHierarchy(dump(...nodes).replace('[1000,2000]', rootBox))?.views ?? expect.unreachable();
    const [root, ...strips] = unclip(views, whole(size), { size, appSize, navigationBar });
    return [...(root?.children ?? []), ...strips].map(
      ({ kind, bounds }) => `${kind} ${bounds && bounds.y + bounds.height}`,
    );
  };
  const game = node('SurfaceView', '0,0,1000,1800');

  test('has its canvas extended, as far as a bar that shows, and not its controls', () => {
    const button = node('Button', '0,1750,400,1800', 'clickable');
    expect(bottomsOf('[1000,1800]', [], game, button)).toEqual(['SurfaceView 2000', 'Button 1800']);
    expect(bottomsOf('[1000,1800]', [bar], game)).toEqual(['SurfaceView 1900']);
    expect(bottomsOf('[1000,2000]', [], game)).toEqual(['SurfaceView 1800']);
  });

  test('has its edge read from pixels if a control has lost its bounds', () => {
    const tab = node('Button', '0,0,0,0', 'clickable text="Home"');
    expect(bottomsOf('[1000,1800]', [bar], tab)).toEqual(['Button undefined', 'SurfaceView 1900']);
  });
});

describe('handles', () => {
  const row = (name: string): string =>
    node('LinearLayout', ALL, 'clickable', label(name), node('Button', ALL, 'clickable text="Delete"'));
  const handlesByRow = (names: string[]): (string | undefined)[] =>
    itemsOf(dump(node('RecyclerView', ALL, 'scrollable', ...names.map(row))))
      .filter(({ role }) => role === 'button')
      .map(({ handle }) => handle);

  test('are all different, and go with their row wherever it has scrolled to', () => {
    fc.assert(
      fc.property(fc.shuffledSubarray(['A', 'B', 'C', 'D', 'E'], { minLength: 1 }), (names) => {
        expect(handlesByRow(names)).toEqual(names.flatMap((name) => handlesByRow([name])));
        expect(new Set(handlesByRow([...names, ...names])).size).toBe(2 * names.length);
      }),
    );
  });
});

describe('the XML', () => {
  const referenced = (units: number[]): string => units.map((code) => `&#${code};`).join('');

  test('gives back any text, whether an emoji is one reference or two', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...'a<&"\n한😀'), minLength: 1 }),
        fc.boolean(),
        (text, isSplit) => {
          const codes = (isSplit ? text.split('') : [...text]).map((unit) => unit.codePointAt(0) ?? 0);
          expect(parseHierarchy(dump(label(referenced(codes))))?.views[0]?.children[0]?.text).toBe(text);
        },
      ),
    );
  });

  test('survives characters that XML forbids', () => {
    expect(lookOf(label(`a${referenced([0, 0xd83d])}\u0007b`, ALL))).toEqual(['text a\ufffd\ufffd\ufffdb']);
  });

  test('is never taken for a smaller tree when it is cut short', () => {
    const xml = dump(label('One'), label('Two'));
    fc.assert(fc.property(fc.nat(xml.length - 1), (length) => parseHierarchy(xml.slice(0, length)) === undefined));
    expect(parseHierarchy(dump('<node/>'.repeat(MAX_NODES)))?.isCut).toBe(true);
    expect(parseHierarchy(xml)?.isCut).toBe(false);
  });
});
