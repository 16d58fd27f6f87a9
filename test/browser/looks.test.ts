// What a look at a page lists.
import { describe, expect, test } from 'vitest';
import type { ItemData, LookData } from '../../src/core/look/published.ts';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { pageFile, useBrowser } from './support/site.ts';

const bench = useBrowser();
const { open } = bench;

const linesOf = ({ items }: LookData): string[] =>
  items.map(({ role, name, value, states }: ItemData) =>
    [role, name && `"${name}"`, value && `= ${value}`, ...states].filter(Boolean).join(' '),
  );

const times = (count: number, html: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => html(index + 1)).join('');

describe('roles and names', () => {
  test('controls stand among the visible text, under their accessible names', async () => {
    const { look } = await open(`<title>Shop</title><h1>Basket</h1>
      <p>Read <code style="display: inline-block">the</code> <a href="terms">terms</a> first<span hidden> secretly</span>
      <p><label for="a">Email</label> <input id="a" value="a@b.c"> <input placeholder="Coupon">
      <p><span id="b">Count</span> <input type="number" aria-labelledby="b" value="2">
      <p><label><input type="checkbox" checked> Gift</label> <input type="submit" disabled>
      <p><button aria-label="Close">×</button> <button><svg width="9" height="9"><title>Share</title></svg></button>
      <div role="switch" aria-checked="true">Dark</div>
      <details><summary>More</summary>Folded</details>
      <div contenteditable aria-label="Notes"><p>One</p><p>Two</p></div>
      <p style="visibility: hidden">Invisible <button>Never</button>
      <p style="height: 0; overflow: hidden"><button>Collapsed</button>
      <form><input name="labels" aria-label="Clobbers"></form>`);
    expect(look).toMatchObject({ mode: 'tree', complete: true, window: { title: 'Shop' } });
    expect(linesOf(look)).toEqual([
      'heading "Basket"',
      'text "Read the"',
      'link "terms"',
      'text "first"',
      'textbox "Email" = a@b.c',
      'textbox "Coupon"',
      'text "Count"',
      'spinbutton "Count" = 2',
      'checkbox "Gift" checked',
      'button "Submit" disabled',
      'button "Close"',
      'button "Share"',
      'switch "Dark" checked',
      'button "More" collapsed',
      'textbox "Notes" = One\nTwo',
      'textbox "Clobbers"',
    ]);
  });

  test('a box is a button if it has a handler, a listener or a hand, and not if it only delegates', async () => {
    const { look } = await open(`<div id="app">
      <div onclick="">Handler</div><div id="late">Listener</div><div style="cursor: pointer"><span>Hand</span></div>
      <div>Plain</div><ul id="list"><li>Apple<li>Pear</ul></div>
      <script>for (const box of [app, late, list]) box.addEventListener('click', () => {})</script>`);
    expect(linesOf(look)).toEqual([
      ...['button "Handler"', 'button "Listener"', 'button "Hand"', 'text "Plain"'],
      ...['list', 'button "Apple"', 'button "Pear"'],
    ]);
  });

  test('shadow roots are read and clicked, open or closed, with slots in their place', async () => {
    const page = await open(`<x-card id="card">Slotted</x-card><div id="shut"></div><script>
      card.attachShadow({ mode: 'open' }).innerHTML = '<p>Before</p><button id="inner"><slot></slot></button>';
      shut.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="log(\\'click\\', { on: \\'closed\\' })">Closed</button>';
      </script>`);
    expect(linesOf(page.look)).toEqual(['text "Before"', 'button "Slotted"', 'button "Closed"']);
    for (const name of ['Slotted', 'Closed']) await bench.cli.ok('click', refIn(page.look, name), '--no-report');
    expect(await page.hits()).toEqual(['inner', 'shut', 'closed']);
  });

  test("a page's scripts cannot alter how it is read, and reading does not wear it out", async () => {
    const page = await open(`<button onclick="">True</button><iframe srcdoc="<p onclick=''>Inner"></iframe><script>
      Element.prototype.getBoundingClientRect = document.elementFromPoint = window.getComputedStyle = null</script>`);
    expect((await bench.cli.run(['batch'], 'snapshot\n'.repeat(30))).status).toBe(0);
    expect(namesOf((await bench.cli.ok('snapshot')).items)).toEqual(['True', 'Inner']);
    expect(await page.run('return typeof tapsight')).toBe('undefined');
  });

  test('a password is in no output, even once the page shows it or puts it in the address', async () => {
    const page = await open(pageFile('form.html'));
    const said = [await bench.cli.text('fill', refIn(page.look, 'Password'), 'hunter2')];
    expect((await page.received('text')).at(-1)).toMatchObject({ on: 'Password', text: 'hunter2' });
    await page.run(`document.querySelector('[type=password]').type = 'text';
      history.pushState(0, '', '?password=hunter2'); return fetch('nowhere?password=hunter2').then(() => 0)`);
    for (const words of [['snapshot', '--json'], ['list-windows'], ['logs']]) said.push(await bench.cli.text(...words));
    expect(said.at(-1)).toContain('/nowhere');
    expect(said.join()).not.toContain('hunter2');
  });
});

describe('iframes', () => {
  test('stand in their place, whatever their origin, and take clicks and keys through a transform', async () => {
    const page = await open(
      `<p>Top</p><iframe src="OTHER_SITE/outer" style="width: 600px; height: 400px; border: 9px solid; padding: 7px; scale: 0.6"></iframe><p>Bottom`,
      {
        outer: '<p>Outer</p><iframe src="inner" style="margin-left: 200px"></iframe><button id="far">Far</button>',
        inner: `<button id="deep">Deep</button><input aria-label="Card" oninput="log('text', { text: this.value })">`,
      },
    );
    expect(namesOf(page.look.items)).toEqual(['Top', 'Outer', 'Deep', 'Card', 'Far', 'Bottom']);
    for (const name of ['Deep', 'Far']) await bench.cli.ok('click', refIn(page.look, name), '--no-report');
    expect((await bench.cli.ok('fill', refIn(page.look, 'Card'), '42')).value).toBe('42');
    expect(await page.hits()).toEqual(['deep', 'far']);
    expect(page.events('text').at(-1).text).toBe('42');
  });

  test('are scrolled to when they are below the fold, and have their canvases read', async () => {
    const page = await open(
      '<p style="height: 2000px">Top</p><iframe src="OTHER_SITE/game" width="820" height="660"></iframe>',
      {
        game: `<button id="start">Start</button>${pageFile('game.html')}`,
      },
    );
    const { changes } = await bench.cli.ok('click', refIn(page.look, 'Start'));
    expect(await page.hits()).toEqual(['start']);
    await bench.cli.ok('tap', refIn({ items: changes.appeared }, 'Play'), '--no-report');
    await expect.poll(() => page.events('press')).toMatchObject([{ on: 'Play' }]);
  });

  test("are not cut off by a long page's budget, and are covered by what the outer page lays over them", async () => {
    const page = await open(
      `<iframe src="OTHER_SITE/pay"></iframe>${times(400, (n) => `<p><a href="${n}">Link ${n}</a>`)}
      <div id="tip" hidden style="position: absolute; inset: 0 0 auto; height: 60px; background: red">Tip</div>`,
      { pay: '<button id="pay">Pay</button><p style="margin-top: 70px">Total' },
    );
    await page.run('tip.hidden = false');
    const refusal = await bench.cli.refused('click', refIn(page.look, 'Pay'));
    expect(refusal).toMatchObject({ code: 'TARGET_COVERED', details: { cover: 'div#tip "Tip"' } });
    expect(namesOf(refusal.details.look.items).slice(0, 2)).toEqual(['Total', 'Link 1']);
    expect(await page.hits()).toEqual([]);
  });
});

describe('what is out of sight', () => {
  const BEHIND = '<button>Behind</button><p>Prose<p style="margin-top: 2000px"><button>Below</button></p>';

  test.each([
    ['a backdrop', '<div style="position: fixed; inset: 0; background: #0008"><button>Accept</button></div>'],
    ['a modal dialog', '<dialog id="d"><button>Accept</button></dialog><script>d.showModal()</script>'],
    [
      'a backdrop that turns off the pointer behind it',
      `<style>body { pointer-events: none }</style>
      <div style="position: fixed; inset: 0; background: #0008; pointer-events: auto"><button>Accept</button></div>`,
    ],
  ])('under %s is left out, off screen or not', async (_, cover) => {
    expect(namesOf((await open(BEHIND + cover)).look.items)).toEqual(['Accept']);
  });

  test('off screen is marked, found and scrolled to, also under a bar that it can scroll out from', async () => {
    const page =
      await open(`<div style="height: 80px; overflow: auto"><p style="height: 300px">Pane</p><button id="pane">Deep</button></div>
      <button id="barred" style="position: absolute; top: 680px">Barred</button>
      <p style="margin-top: 3000px"><button id="end">End</button>
      <div style="position: fixed; inset: auto 0 0; height: 90px; background: #ddd">Cookies</div>`);
    for (const name of ['Deep', 'Barred', 'End']) expect(itemIn(page.look, name).states).toContain('offscreen');
    expect(namesOf((await bench.cli.ok('find', 'End')).items)).toEqual(['End']);
    for (const name of ['Deep', 'Barred']) await bench.cli.ok('click', refIn(page.look, name), '--no-report');
    expect(await page.hits()).toEqual(['pane', 'barred']);
  });
});

test("a framework's root, which listens for everything, is no button", async () => {
  const { look } = await open(`<div id="root">Loading</div><script>
    for (const key in root) if (key.startsWith('on')) root.addEventListener(key.slice(2), () => {})</script>`);
  expect(linesOf(look)).toEqual(['text "Loading"']);
});

test('5,000 links stay within the budget, and a calendar and search results after them stay whole', async () => {
  const { look } = await open(`<div style="font-size: 8px">${times(5000, (n) => `<a href="${n}">${n}</a> `)}</div>
    <table>${times(5, (week) => `<tr>${times(6, (day) => `<td><button>May ${6 * week + day - 6}</button>`)}`)}</table>
    <ol>${times(20, (n) => `<li><a href="r${n}">Cheap flights, offer ${n}</a>`)}</ol>`);
  expect(look.complete).toBe(false);
  const text = await bench.cli.text('snapshot');
  expect(text.length).toBeLessThan(12_000);
  expect(text).toMatch(/\d+ items left out/);
  for (let day = 1; day <= 30; day += 1) expect(text).toContain(`button "May ${day}"`);
  for (let offer = 1; offer <= 20; offer += 1) expect(text).toContain(`link "Cheap flights, offer ${offer}"`);
  expect(namesOf((await bench.cli.ok('find', '4999')).items)).toEqual(['4999']);
});

test('only neighbours with identical text are folded', async () => {
  await open(times(5, () => '<button>Add</button>') + times(3, (n) => `<button>Add ${n}</button>`));
  const lines = (await bench.cli.text('snapshot')).trim().split('\n').slice(1);
  expect(lines.map((line) => line.replace(/\d+(?=[- ])/g, ''))).toEqual([
    'e-e button "Add"',
    ...[1, 2, 3].map((n) => `e button "Add ${n}"`),
  ]);
});

test('what a dialog covers is not gone, and what a picture has replaced is', async () => {
  const { cli } = bench;
  const page = await bench.open(`<p>Draft 7</p><p id="wait">Loading</p><dialog id="ask">Sure?</dialog>
    <div id="art" hidden style="position: absolute; inset: 0; background: #234"></div>`);
  await page.run('ask.showModal()');
  for (const target of [['--text', 'Draft 7'], [refIn(page.look, 'Draft 7')]]) {
    expect((await cli.refused('expect', ...target, '--gone', '--timeout', 0)).message).toContain('covered by dialog');
  }
  await page.run('ask.close(); art.hidden = false; art.textContent = "Ready"');
  await cli.ok('expect', '--text', 'Loading', '--gone');
});

test('an element in a rotated iframe is not pressed at a wrong place', async () => {
  const page = await bench.open('<iframe src="frame" style="rotate: 180deg"></iframe>', {
    frame: '<body id="rest" style="height: 130px"><button id="keep">Keep</button>',
  });
  const { code, delivery } = await bench.cli.refused('click', '--text', 'Keep');
  expect([code, delivery, await page.hits()]).toEqual(['NOT_ACTIONABLE', 'not_delivered', []]);
});

test('digits that are raised or in another size are not joined to the number before them', async () => {
  const { look } = await open(`<p>$19<sup>99</sup><p>1<b>25</b>0 m<sup>2</sup>
    <p><button>Buy for $4<span><small>50</small></span></button><p>$7<span style="vertical-align: super">25</span>`);
  expect(namesOf(look.items)).toEqual(['$19 99', '1250 m2', 'Buy for $4 50', '$7 25']);
  await bench.cli.refused('expect', '--contains', '19', '--number', 1999, '--timeout', 0);
});

test("a switch's state, the label of a replaced drop-down, and the number under a label are as they show", async () => {
  const { look } = await open(`<input type="checkbox" role="switch" aria-checked="true" aria-label="Notify">
    <label for="state">State</label><select id="state" style="width: 1px; height: 1px; border: 0; padding: 0"></select>
    <div style="height: 50px; overflow: auto"><table>${times(6, (at) => `<tr><td>${at}5`)}</table></div>
    <div>Revenue</div><div style="display: flex; font-size: 24px"><span>$</span><span>1,234.56</span></div>`);
  expect([look.items[0]?.states, look.items[1]?.name]).toEqual([['checked'], 'State']);
  await bench.cli.ok('expect', '--near', 'Revenue', '--number', '=1234.56', '--timeout', 0);
});

describe('a list that scrolls', () => {
  const VIRTUAL = `<div id="box" style="height: 200px; overflow: auto"><table style="border-spacing: 0; font-size: 12px">
    <thead style="position: sticky; top: 0"><tr><th>Guest</thead><tbody id="rows"></table></div>
    <script>(box.onscroll = () => {
      const first = Math.min(88, Math.floor(box.scrollTop / 20));
      const shown = Array.from({ length: 12 }, (_, at) => '<tr height=20><td style="padding: 0">Guest ' + (first + at));
      rows.innerHTML = '<tr height=' + 20 * first + '>' + shown.join('') + '<tr height=' + 20 * (88 - first) + '>';
    })()</script>`;

  test('is not complete if it is virtual, and its other rows are found by scrolling', async () => {
    const { cli } = bench;
    const { look } = await open(VIRTUAL);
    const unreadIn = ({ items }: LookData) => items.flatMap(({ unread }) => unread ?? []);
    expect([look.complete, unreadIn(look)]).toEqual([false, [88]]);
    const count = ['--regex', 'Guest \\d', '--within', '{"role":"table"}', '--count', 12];
    for (const check of [['--text', 'Guest 70', '--gone'], count])
      expect((await cli.refused('expect', ...check, '--timeout', 0)).message).toContain('88 rows');
    await cli.ok('scroll-to', '--text', 'Guest 99');
    expect(unreadIn(await cli.ok('snapshot'))[0]).toBeGreaterThan(80);
  });

  test.each([
    [
      'a height',
      `list.style.height = '6000px'; list.innerHTML = '<div style="translate: 0 ' + 20 * first + 'px">' + rows`,
    ],
    ['padding', `list.style.padding = 20 * first + 'px 0 ' + 20 * (240 - first) + 'px'; list.innerHTML = rows`],
    [
      'spacers',
      `list.innerHTML = [20 * first, 20 * (240 - first)].map((px) => '<div style="height: ' + px + 'px"></div>').join(rows)`,
    ],
  ])('is not complete if it scrolls with the page, and keeps its room by %s', async (_, draw) => {
    const { cli } = bench;
    const { look } = await open(`<h1>Guests</h1><div id="list"></div><style>* { overflow-anchor: none }</style>
      <script>(onscroll = () => {
        const first = Math.min(240, Math.max(0, Math.floor(scrollY / 20) - 5));
        const rows = Array.from({ length: 60 }, (_, at) => '<div style="height: 20px">Guest ' + (first + at) + '</div>').join('');
        ${draw};
      })()</script>`);
    expect([look.complete, look.items.flatMap(({ unread }) => unread ?? [])]).toEqual([false, [240]]);
    expect((await cli.refused('expect', '--text', 'Guest 90', '--gone', '--timeout', 0)).message).toContain('240 rows');
    await cli.ok('scroll-to', '--text', 'Guest 90');
  });

  test.each([
    [
      'moves its rows by script',
      `<div style="height: 90px; overflow: hidden"><div style="height: 900px">${times(6, (at) => `<div>Guest ${at}</div>`)}`,
    ],
    [
      'has drawn one row below the fold',
      '<p style="margin-bottom: 900px">Top</p><div style="height: 900px"><div data-index="0">Guest',
    ],
    [
      'has more columns',
      '<table role="grid" aria-colcount="9"><tr><td aria-colindex="1">Guest<td aria-colindex="2">Paid',
    ],
  ])('is not complete if it %s', async (_, html) => expect((await open(html)).look.complete).toBe(false));

  test('is complete in a box that is tall for another reason', async () => {
    const lines = (count: number) => times(count, (number) => `<p>Line ${number}</p>`);
    const { look } = await open(`<div style="height: 3000px">${lines(5)}</div>
      <div style="display: flex"><nav>${lines(40)}</nav><main style="min-height: 3000px">${lines(80)}</main></div>`);
    expect(look.complete).toBe(true);
  });

  test('is complete if all its rows are there, whatever stands around them', async () => {
    const rows = `<ul>${times(30, (number) => `<li>Guest ${number}`)}</ul>`;
    const { look } = await open(`<div style="height: 200px; overflow: auto">
      <div style="padding-bottom: 150px">${rows}</div></div>
      <div style="height: 200px; overflow: auto; display: flex">${rows}<p>${'Long<br>'.repeat(80)}</div>`);
    expect(look.complete).toBe(true);
  });
});
