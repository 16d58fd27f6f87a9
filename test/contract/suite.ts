// What every adapter must do, seen through the command line and judged by the fixtures' own logs.
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { type Cli, itemIn, namesOf, refIn } from '../rig/cli.ts';
import type { Fixture } from '../rig/fixture.ts';

/** A device, with apps on it that behave as test/fixtures/game.py and form.py do. */
export interface Subject {
  start(): Promise<Cli>;
  /** Each leaves its window as the session's last, and `look` set to a first look at it. */
  game(cli: Cli): Promise<Fixture>;
  form(cli: Cli): Promise<Fixture>;
  /** Ends the app that was started last. */
  quit(cli: Cli): Promise<unknown>;
  /** Frame pixels for each of the game's own. */
  readonly scale?: number;
  /** What must answer NOT_SUPPORTED, and send nothing. */
  readonly lacks?: readonly ('hangul' | 'held keys')[];
}

export function describeContract(name: string, subject: Subject): void {
  const { scale = 1, lacks = [] } = subject;
  let cli: Cli;

  /** A compositor may show a frame some time after the game has drawn it. */
  async function lookShowing(text: string) {
    await cli.ok('wait', '--text', text, '--timeout', 30_000);
    return cli.ok('snapshot');
  }

  describe(`${name} keeps the contract`, () => {
    beforeAll(async () => {
      cli = await subject.start();
    });
    afterAll(() => cli?.close());
    afterEach(() => subject.quit(cli));

    describe('in a game', () => {
      let game: Fixture;
      beforeEach(async () => {
        game = await subject.game(cli);
      });

      test('a look lists regions, and a tap on one lands and is reported', async () => {
        expect(game.look.mode).not.toBe('tree');
        expect(itemIn(game.look, 'Quit')).toMatchObject({ source: 'vision', kind: 'control' });
        const { delivery, via, changes } = await cli.ok('tap', refIn(game.look, 'Quit'));
        expect(await game.hits()).toEqual(['Quit']);
        expect({ delivery, via }).toEqual({ delivery: 'delivered_verified', via: 'pointer' });
        await cli.ok('tap', refIn({ items: changes.appeared }, 'Cancel'));
        expect(await game.hits()).toEqual(['Quit', 'Cancel Leave the game?']);
      });

      test('a point of a downscaled screenshot lands on the same pixel of the game', async () => {
        const whole = await cli.ok('screenshot');
        const half = await cli.ok('screenshot', '--max-size', Math.max(whole.frame.width, whole.frame.height) / 2);
        const play = itemIn(game.look, 'Play').bounds ?? expect.unreachable();
        await cli.ok(
          'tap',
          `@${half.id}:${Math.round((play.x + play.width / 2) / 2)},${Math.round((play.y + play.height / 2) / 2)}`,
        );
        const [press] = await game.received('press');
        expect(press.on).toBe('Play');
        expect(Math.hypot(press.x - 400, press.y - 216)).toBeLessThan(3 + 6 / scale);
      });

      test('an OK under another question is refused, and nothing is sent', async () => {
        await game.order({ question: 'Save the game?' });
        const ok = refIn(await lookShowing('Save the game?'), 'OK');
        await game.order({ question: 'Erase all saves?' });
        await lookShowing('Erase all saves?');
        expect(await cli.refused('tap', ok)).toMatchObject({
          code: 'STALE_FRAME',
          delivery: 'not_delivered',
          details: { check: 'context' },
        });
        expect(await game.hits()).toEqual([]);
      });

      test('a key is down for long enough to be polled', async () => {
        await cli.ok('press', 'Enter', '--no-report');
        await expect.poll(() => game.events('key-down', 'key-up').map(({ key }) => key)).toEqual(['return', 'return']);
      });

      test('a held key stays down until it is released', async () => {
        if (lacks.includes('held keys')) return expect((await cli.refused('key-down', 'w')).code).toBe('NOT_SUPPORTED');
        await cli.ok('key-down', 'w', '--no-report');
        await expect.poll(() => game.events('key-down')).toHaveLength(1);
        expect(await game.received('key-up')).toEqual([]);
        await cli.ok('release');
        await expect.poll(() => game.events('key-up')).toMatchObject([{ key: 'w' }]);
      });

      test('text arrives exactly as it was given', async () => {
        await game.order({ scene: 'name' });
        const text = `a'b "c"; $(d) %s`;
        await cli.ok('type', text, '--no-report');
        await expect.poll(() => game.events('text').at(-1)?.text).toBe(text);
        if (lacks.includes('hangul')) {
          expect(await cli.refused('type', 'x한글')).toMatchObject({
            code: 'NOT_SUPPORTED',
            delivery: 'not_delivered',
          });
          return expect((await game.received('text')).at(-1).text).toBe(text);
        }
        await cli.ok('type', '한글 é😀', '--no-report');
        await expect.poll(() => game.events('text').at(-1)?.text).toBe(`${text}한글 é😀`);
      });

      test('a drag presses at one end and lets go at the other', async () => {
        await game.order({ scene: 'pad' });
        const look = await lookShowing('Card');
        await cli.ok('drag', refIn(look, 'Card'), refIn(look, 'Slot 30'), '--no-report');
        await expect.poll(() => game.events('press', 'release').map(({ on }) => on)).toEqual(['Card', 'Slot 30']);
      });
    });

    describe('in an app with a tree', () => {
      let form: Fixture;
      beforeEach(async () => {
        form = await subject.form(cli);
      });

      test('a look lists elements in the common vocabulary', () => {
        expect(form.look).toMatchObject({ mode: 'tree', complete: true });
        expect(itemIn(form.look, 'Save')).toMatchObject({ source: 'tree', role: 'button' });
        expect(itemIn(form.look, 'Archive').states).toContain('disabled');
        expect(itemIn(form.look, 'Agree', 'checkbox').states).not.toContain('checked');
        expect(itemIn(form.look, 'Serial', 'textbox').value).toBe('A-1');
      });

      test('a click lands, by either route, and its effect is reported', async () => {
        const { changes } = await cli.ok('click', refIn(form.look, 'Save'));
        expect(namesOf([...changes.appeared, ...changes.changed])).toContain('Saved');
        expect((await cli.ok('click', refIn(form.look, 'Idle'), '--via', 'pointer')).via).toBe('pointer');
        expect(await form.hits()).toEqual(['Save', 'Idle']);
      });

      test('a write is read back, and one that the app undoes is an error', async () => {
        const written = await cli.ok('fill', refIn(form.look, 'Name', 'textbox'), 'Ada');
        expect(written).toMatchObject({ value: 'Ada', delivery: 'delivered_verified' });
        expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Name', text: 'Ada' });
        expect((await cli.refused('fill', refIn(form.look, 'Stubborn', 'textbox'), 'x')).code).toBe('WRITE_IGNORED');
      });

      test('checking twice checks once', async () => {
        await cli.ok('check', refIn(form.look, 'Agree', 'checkbox'));
        await cli.ok('check', refIn(form.look, 'Agree', 'checkbox'));
        expect(await form.received('toggle')).toMatchObject([{ checked: true }]);
      });

      test('a renamed element is stale, and a disabled one is not actionable', async () => {
        await form.order({ rename: 'Erase' });
        expect((await cli.refused('click', refIn(form.look, 'Save'))).code).toBe('STALE_REF');
        expect((await cli.refused('click', refIn(form.look, 'Archive'))).code).toBe('NOT_ACTIONABLE');
        expect(await form.hits()).toEqual([]);
      });
    });
  });
}
