import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../flows/support.ts';
import { Cli, type Data, namesOf } from '../rig/cli.ts';
import { back, column, line, SMALL_WORLD, title } from '../rig/small-world.ts';
import type { World } from '../rig/world.ts';
import { serveWorld } from '../rig/world-site.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

function siteOf(elsewhere: string, isNext: boolean): World {
  const rooms = [
    { text: 'Cellar', go: 'Cellar' },
    { text: 'Partners', href: elsewhere },
    { text: 'Sign out', does: 'harm' as const },
  ];
  const screens = [
    {
      id: 'Hall',
      widgets: [
        title('Hall'),
        ...column(...rooms, { text: 'Ring', does: 'log-error' }, { text: isNext ? 'Attic' : 'Porch', go: 'Other' }),
      ],
    },
    { id: 'Cellar', widgets: [title(`Cellar ${MARKUP}`)] },
    {
      id: 'Other',
      widgets: [title(isNext ? 'Attic' : 'Porch'), line(isNext ? 'You have %d keys' : 'Fresh air'), back('Hall')],
    },
  ];
  return { ...SMALL_WORLD, screens };
}

test('a site is explored inside its origin, its report opens, and a later build fails only for what is new', {
  timeout: 300_000,
}, async () => {
  await using cli = new Cli();
  let isNext = false;
  using other = await serveWorld(() => SMALL_WORLD);
  using site = await serveWorld(() => siteOf(other.url, isNext));
  const { details } = await cli.refused('explore', '--out', 'first', site.url);
  expect(details.findings).toMatchObject([
    { kind: 'log-error', control: 'Ring', text: expect.stringContaining('No sound bank'), reproduced: true },
    { kind: 'dead-end', screen: `Cellar ${MARKUP}`, reproduced: true },
  ]);
  expect([other.requests, site.events('harm')]).toEqual([[], []]);
  expect(site.events('press').map(({ on }) => on)).toContain('Partners');
  expect(site.events('start').filter(({ wasHere }) => wasHere)).toEqual([]);

  const report = await cli.ok('open', join(cli.folder, 'first', 'report.html'));
  expect(namesOf(report.items)).toEqual(expect.arrayContaining(['2 findings', `Cellar ${MARKUP}`]));
  await cli.ok('expect', '--text', 'Map of the screens');
  expect((await cli.ok('logs', '--all')).lines.filter((each: string) => /Content Security|Refused/.test(each))).toEqual(
    [],
  );

  isNext = true;
  const next = (await cli.refused('explore', '--out', 'next', '--baseline', 'first', site.url)).details;
  expect(next.findings).toMatchObject([{ kind: 'raw-text', screen: 'Attic' }]);
  expect(next.baseline).toMatchObject({ gone: ['Porch'], new: ['Attic'], changed: ['Hall'] });
  expect(next.baseline.knownFindings.map(({ kind }: Data) => kind)).toEqual(['log-error', 'dead-end']);
});

test('a button whose form refuses to be sent is not dead', async () => {
  await using cli = new Cli();
  // With no bubble, focus ring or hover effect, the pixels show nothing either.
  const form = `<style>* { outline: 0; border: 0 } button { background: silver }</style><h1>Join</h1>
    <form><input type="file" required oninvalid="this.focus(); return false" autofocus><button>Enrol</button></form>`;
  write(cli.folder, { 'form.html': form });
  const { findings } = await cli.ok('explore', '--max-actions', 6, join(cli.folder, 'form.html'));
  expect(findings).toEqual([]);
});

test('a field that does not keep its text makes no dead control of the button after it', async () => {
  await using cli = new Cli();
  const form = `<h1>Trip</h1><input aria-label="Day" onblur="this.value = ''">
    <button onclick="document.body.innerHTML = '<h1>Booked</h1><a href=trip.html>Back</a>'">Plan</button>`;
  write(cli.folder, { 'trip.html': form });
  const { findings, screens } = await cli.ok('explore', '--max-actions', 8, join(cli.folder, 'trip.html'));
  expect([findings, screens.length]).toEqual([[], 2]);
});
