// Acting on elements, judged by what the page really received.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'tapsight';
import { describe, expect, test } from 'vitest';
import 'tapsight/vitest';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();
const { open } = bench;
/** For an action whose report is not what is tested. */
const send = (...words: string[]) => bench.cli.ok(...words, '--no-report');

describe('a click', () => {
  const TARGET =
    '<button id="target" style="position: absolute; inset: 100px auto auto 100px; width: 200px">Buy</button>';
  const cover = (width: number): string =>
    `<div id="promo" style="position: absolute; inset: 80px auto auto 80px; width: ${width}px; height: 80px">Sale</div>`;

  test('goes to the free part of a target, and names a cover that leaves none', async () => {
    const page = await open(TARGET + cover(190));
    await send('click', refIn(page.look, 'Buy'));
    await page.run('promo.style.width = "300px"');
    expect(await bench.cli.refused('click', refIn(page.look, 'Buy'))).toMatchObject({
      code: 'TARGET_COVERED',
      delivery: 'not_delivered',
      details: { cover: 'div#promo "Sale"' },
    });
    expect(await page.hits()).toEqual(['target']);
  });

  test('is held back by a cover that the pointer itself raises', async () => {
    const page = await open(`${TARGET}<script>
      target.onmouseover = () => document.body.insertAdjacentHTML('beforeend', \`${cover(300)}\`)</script>`);
    expect((await bench.cli.refused('click', refIn(page.look, 'Buy'))).code).toBe('TARGET_COVERED');
    expect(await page.hits()).toEqual([]);
  });

  test('avoids a control inside its target, and reaches a hidden checkbox through its label', async () => {
    const page = await open(`<div id="card" role="button" aria-label="Card" style="width: 100px; padding: 30px">
      <button id="remove" style="width: 100px">Remove</button></div>
      <input id="box" type="checkbox" hidden><label for="box">Agree</label>`);
    await send('click', refIn(page.look, 'Card'));
    expect((await bench.cli.ok('check', refIn(page.look, 'Agree', 'checkbox'))).delivery).toBe('delivered_verified');
    expect(await page.hits()).toEqual(['card', 'box']);
  });

  test('is measured again after the scroll that brings its target into view', async () => {
    const page = await open(`<style>html { scroll-behavior: smooth }</style><div id="gap" style="height: 3000px"></div>
      <button id="far">Far</button><div id="wrong" style="height: 3000px"></div>
      <script>onscroll = () => far.style.marginLeft = '400px'</script>`);
    await send('click', refIn(page.look, 'Far'));
    expect(await page.hits()).toEqual(['far']);
  });

  test('reports text that has only vanished', async () => {
    const page = await open('<p id="error">Card declined</p><button onclick="error.remove()">Retry</button>');
    const { changes, delivery } = await bench.cli.ok('click', refIn(page.look, 'Retry'));
    expect([delivery, namesOf(changes.disappeared)]).toEqual(['delivered_verified', ['Card declined']]);
  });

  test('has its kin: double, right and modified clicks, hovering, dragging and pinching', async () => {
    const page = await open(`<p id="a" draggable="true" style="margin: 200px; touch-action: none">Apple</p>
      <p ondragover="return false">Basket</p><script>
      for (const type of ['dblclick', 'contextmenu', 'drop', 'touchend'])
        addEventListener(type, (event) => { event.preventDefault(); log('event', { type, on: event.target.textContent }) });
      a.onclick = (event) => event.shiftKey && log('event', { type: 'shift' })</script>`);
    const apple = refIn(page.look, 'Apple');
    await send('double-click', apple);
    await send('right-click', apple);
    await send('click', apple, '--modifiers', 'Shift');
    await send('drag', apple, refIn(page.look, 'Basket'));
    await send('pinch', apple, '--scale', '2', '--duration', '50');
    const events = await page.received('event');
    expect([...new Set(events.map(({ type }) => type))]).toEqual([
      'dblclick',
      'contextmenu',
      'shift',
      'drop',
      'touchend',
    ]);
    expect(events[3].on).toBe('Basket');
  });
});

describe('a ref', () => {
  const rows = (...names: string[]): string =>
    names.map((name) => `<div><h3>${name}</h3><button id="${name}">Delete</button></div>`).join('');
  const deleteOf = (look: { items: { name: string; ref: string }[] }, name: string): string =>
    look.items[look.items.findIndex((item) => item.name === name) + 1]?.ref ?? '';

  test('stays with its element after an insertion, and is stale when that is reused or rendered anew', async () => {
    const page = await open(`<main id="list">${rows('Ann', 'Bob')}</main>`);
    await page.run(`list.insertAdjacentHTML('afterbegin', '${rows('Zoe')}')`);
    await send('click', deleteOf(page.look, 'Bob'));
    await page.run('Bob.previousSibling.textContent = "Cy"');
    expect((await bench.cli.refused('click', deleteOf(page.look, 'Bob'))).details.reason).toBe('recycled');
    await page.run('list.innerHTML = list.innerHTML');
    const refusal = await bench.cli.refused('click', deleteOf(page.look, 'Ann'));
    expect(refusal).toMatchObject({ code: 'STALE_REF', details: { reason: 'gone' } });
    await send('click', refusal.details.newRef);
    expect(await page.hits()).toEqual(['Bob', 'Ann']);
  });

  test('does not pass to its double on the next page', async () => {
    const html = '<button id="go">Go</button><table role="grid"><tr><td role="gridcell" id="day">12</table>';
    const first = await open(html);
    const second = await open(html);
    for (const name of ['Go', '12']) {
      expect((await bench.cli.refused('click', refIn(first.look, name))).code).toBe('STALE_REF');
    }
    expect(await second.hits()).toEqual([]);
  });
});

describe('a write', () => {
  test('arrives as it was given, in fields and editors, and says where it went', async () => {
    const page = await open(`<textarea id="area" aria-label="Area">old</textarea>
      <div id="editor" contenteditable aria-label="Editor" onkeydown="event.key === 'Enter' && log('sent')">old</div>`);
    const text = `</script>'"\${x}\` 한글 😀\n\tsecond  line`;
    const written = await bench.cli.ok('fill', refIn(page.look, 'Area'), text);
    expect(written).toMatchObject({ value: text, field: { role: 'textbox', name: 'Area' } });
    expect((await bench.cli.ok('type', written.field.ref, '!')).value).toBe(`${text}!`);
    expect(await page.run('return area.value')).toBe(`${text}!`);
    expect((await bench.cli.ok('fill', refIn(page.look, 'Editor'), 'one\ntwo')).value).toBe('one\ntwo');
    expect(await page.received('sent')).toEqual([]);
  });

  test('answers with what the page made of it', async () => {
    const page = await open(`<input aria-label="Code" maxlength="3"><input aria-label="Day" id="day" type="date">
      <input aria-label="Volume" type="range">`);
    const cut = await bench.cli.refused('fill', refIn(page.look, 'Code'), 'abcd');
    expect(cut).toMatchObject({ code: 'WRITE_IGNORED', details: { value: 'abc' } });
    expect((await send('fill', refIn(page.look, 'Volume'), '70')).value).toBe('70');
    expect((await send('fill', refIn(page.look, 'Day'), '2031-04-05')).value).toBe('2031-04-05');
    const bad = await bench.cli.refused('fill', refIn(page.look, 'Day'), 'Friday');
    expect(bad).toMatchObject({
      code: 'INVALID_ARGS',
      delivery: 'not_delivered',
      hint: expect.stringContaining('2030-12-31'),
    });
    expect(await page.run('return day.value')).toBe('2031-04-05');
  });

  test('moves a slider of the page by its keys, whichever they are', async () => {
    const slider = (name: string, keys: object, step: number, unit = '') =>
      `<div role="slider" tabindex="0" id="${name}" aria-label="${name}" aria-valuenow="2" aria-valuetext="2${unit}"
        style="height: 20px" onkeydown='const to = +this.ariaValueNow + (${JSON.stringify(keys)}[event.key] ?? 0) * ${step};
          if (to >= 0 && to <= 10) this.ariaValueText = (this.ariaValueNow = +to.toFixed(1)) + "${unit}"'></div>`;
    const page = await open(
      slider('age', { ArrowUp: 1, ArrowDown: -1 }, 2, ' years') +
        slider('zoom', { ArrowRight: 1, ArrowLeft: -1 }, 0.1) +
        slider('depth', { ArrowUp: -1, ArrowDown: 1 }, 1),
    );
    for (const [name, value] of Object.entries({ age: 8, zoom: 1.3, depth: 7 }))
      expect((await send('fill', refIn(page.look, name), value)).delivery).toBe('delivered_verified');
    expect(await page.run('return [age, zoom, depth].map((each) => each.ariaValueNow).join()')).toBe('8,1.3,7');
    for (const wanted of [4.5, 14]) {
      const { code, details } = await bench.cli.refused('fill', refIn(page.look, 'age'), wanted);
      expect([code, details.value]).toEqual(['WRITE_IGNORED', await page.run('return age.ariaValueText')]);
    }
  });

  test('does not drive one thumb of a range with the keys that were meant for the other', async () => {
    const thumb = (id: string, at: number) => `<div role="slider" tabindex="0" id="${id}" aria-label="${id}"
      aria-valuenow="${at}" style="position: absolute; left: ${20 * at}px; width: 20px; height: 20px; background: red"></div>`;
    const page = await open(`${thumb('low', 2) + thumb('high', 5)}<script>onkeydown = ({ key, target }) => {
      const moved = +target.ariaValueNow + (key === 'ArrowUp' ? 1 : -1);
      const values = [moved, +(target === low ? high : low).ariaValueNow].sort((a, b) => a - b);
      [low, high].forEach((each, at) => (each.style.left = 20 * (each.ariaValueNow = values[at]) + 'px'));
      if (+target.ariaValueNow !== moved) (target === low ? high : low).focus();
    }</script>`);
    expect((await bench.cli.refused('fill', refIn(page.look, 'low'), 9)).hint).toContain('another thumb');
    expect(await page.run('return [low.ariaValueNow, high.ariaValueNow].join()')).toBe('5,5');
  });

  test('reaches a slider that is hidden in its thumb, and a drop-down that draws its choice over its input', async () => {
    const page = await open(`<style>#thumb::after { content: ''; position: absolute; inset: -9px }</style>
      <div id="thumb" style="position: relative; width: 20px; height: 20px"><input id="zoom" aria-label="Zoom" type="range"
        style="position: absolute; width: 100%; height: 100%; clip: rect(0 0 0 0)"></div><br>
      <div style="position: relative; width: 150px" onclick="menu.hidden = false">
        <span><input role="combobox" aria-label="Size" readonly></span>
        <span id="size" style="position: absolute; inset: 0">Small</span></div>
      <div id="menu" hidden onclick="size.textContent = event.target.textContent; this.hidden = true">
        <div style="cursor: pointer">Medium</div><div style="cursor: pointer">Large</div></div>`);
    await send('fill', '--label', 'Zoom', 70);
    await send('select', '--role', 'combobox', 'Large');
    expect(await page.run('return [zoom.value, size.textContent].join()')).toBe('70,Large');
  });

  test('a selector takes the button of its own card, and not the box or the cell around that', async () => {
    const card = (name: string) =>
      `<div><div>${name}</div><div>$9</div>${
        name === 'Delta'
          ? '<div>Sold out</div>'
          : `<div style="cursor: pointer; padding: 9px"><button onclick="log('bought', { name: '${name}' })">Buy</button></div>`
      }</div>`;
    const page = await open(`<div style="display: grid; grid-template-columns: 200px 200px">
      ${['Alpha', 'Beta', 'Gamma', 'Delta'].map(card).join('')}</div>
      <div role="grid"><div role="row"><div role="gridcell"><button onclick="log('bought', { name: 'All' })">All</button>`);
    expect((await bench.cli.refused('click', '--text', 'Buy', '--near', 'Delta')).code).toBe('ELEMENT_NOT_FOUND');
    await send('click', '--text', 'Buy', '--near', 'Gamma');
    await send('click', '--text', 'All');
    expect((await page.received('bought')).map(({ name }) => name)).toEqual(['Gamma', 'All']);
  });

  test('fails the next action if the page undoes it once the field is left', async () => {
    const page = await open(`<input aria-label="Count" onblur="this.value = Math.min(10, this.value)">
      <button onclick="log('sent', { name: document.querySelector('input').value })">Send</button>`);
    await send('fill', '--label', 'Count', 50);
    expect(await bench.cli.refused('click', '--text', 'Send')).toMatchObject({ details: { value: '10' } });
    await send('fill', '--label', 'Count', 7);
    await send('click', '--text', 'Send');
    expect((await page.received('sent')).map(({ name }) => name)).toEqual(['7']);
  });

  test('picks nothing from the rest of the page while a drop-down is open', async () => {
    const page = await open(`<input role="combobox" aria-label="Tags" aria-expanded="true" readonly>
      <div role="listbox"><div role="option">Red</div></div><p style="margin-top: 2000px" onclick="log('stray')">Blue</p>`);
    expect((await bench.cli.refused('select', '--label', 'Tags', 'Blue')).code).toBe('ELEMENT_NOT_FOUND');
    expect(await page.received('stray')).toEqual([]);
  });

  test("follows the focus to an overlay's field, and names it", async () => {
    const page = await open(`<input id="to" aria-label="Where to" onclick="overlay.hidden = false; city.focus()">
      <div id="overlay" hidden style="position: fixed; inset: 0; background: #fff"><input id="city" aria-label="City"></div>`);
    const { field, value, summary } = await bench.cli.ok('fill', refIn(page.look, 'Where to'), 'Seoul');
    expect({ field, value }).toMatchObject({ field: { name: 'City' }, value: 'Seoul' });
    expect(summary).toMatch(/"City", which took the focus from .* "Where to"/);
    expect(await page.run('return [to.value, city.value]')).toEqual(['', 'Seoul']);
  });
});

test('a select takes an option by its name or its ref, and says what it offers', async () => {
  const page = await open(`<select aria-label="Size" onchange="log('choice', { on: this.value })">
    <option>Small<option value="m">Medium<option>Large<option disabled>Huge</select>
    <select aria-label="Extras" multiple onchange="log('choice', { on: this.value })"><option>Ham<option>Egg</select>`);
  const size = refIn(page.look, 'Size');
  expect((await bench.cli.ok('select', size, 'medium')).value).toBe('Medium');
  await send('click', refIn(page.look, 'Large'));
  await send('select', refIn(page.look, 'Extras'), 'Egg');
  expect((await bench.cli.refused('select', size, 'Tiny')).hint).toContain('"Small", "Medium", "Large"');
  expect((await bench.cli.refused('select', size, 'Huge')).code).toBe('NOT_ACTIONABLE');
  expect((await page.received('choice')).map(({ on }) => on)).toEqual(['m', 'Large', 'Egg']);
});

test('upload gives files to an input, or to the hidden one behind a button', async () => {
  const page = await open(`<input type="file" aria-label="Photo"><input id="many" type="file" multiple hidden>
    <button onclick="many.click()">Attach</button><script>onchange = async ({ target }) =>
      log('files', { texts: await Promise.all([...target.files].map((file) => file.text())) })</script>`);
  for (const name of ['a.txt', '한 b.txt']) writeFileSync(join(bench.cli.folder, name), `in ${name}`);
  const photo = refIn(page.look, 'Photo');
  expect(await bench.cli.refused('upload', photo, 'missing.txt')).toMatchObject({
    code: 'INVALID_FILE',
    delivery: 'not_delivered',
  });
  expect((await bench.cli.refused('upload', photo, 'a.txt', '한 b.txt')).details.reason).toBe('one-file');
  const { changes } = await bench.cli.ok('upload', photo, 'a.txt');
  expect(itemIn({ items: changes.changed }, 'Photo').value).toBe('a.txt');
  await send('upload', '--text', 'Attach', 'a.txt', '한 b.txt');
  await expect
    .poll(() => page.events('files').map(({ texts }) => texts))
    .toEqual([['in a.txt'], ['in a.txt', 'in 한 b.txt']]);
});

test('a JavaScript dialog is listed, blocks the page, and takes an answer', async () => {
  const page = await open(`<button onclick="log('answer', { said: confirm('Erase it?') })">Erase</button>
    <button onclick="log('answer', { said: prompt('Name?', 'nobody') })">Rename</button>`);
  const { changes } = await bench.cli.ok('click', refIn(page.look, 'Erase'));
  expect(namesOf(changes.appeared)).toEqual(['confirm', 'Erase it?', 'OK', 'Cancel']);
  expect((await bench.cli.refused('click', refIn(page.look, 'Rename'))).details.reason).toBe('modal');
  await send('click', refIn({ items: changes.appeared }, 'Cancel'));
  await send('click', refIn(page.look, 'Rename'));
  await send('fill', '--role', 'textbox', 'Ada', '--enter');
  expect((await page.received('answer')).map(({ said }) => said)).toEqual([false, 'Ada']);
});

test('locators find test ids on boxes and spans, and stay inside their parent', async () => {
  const page = await open(`
    <div data-testid="cart"><p>Total: <b data-testid="total">12</b> EUR</p><div id="inner"><button id="pay">Pay</button></div></div>
    <section id="saved"><h2>Saved</h2><button id="other" data-testid="later">Pay</button><p id="state">Empty</p></section>
    <table><tr><td>Alice<td>Paid<td></tr><tr><td>Bruno<td>Due<td><button id="bruno">Delete</button></table>
    <label>Photo <input id="photo" type="file"></label>`);
  expect(page.look.items.filter(({ role }: { role: string }) => role === 'group')).toEqual([]);
  expect(itemIn(page.look, 'Empty').id).toBe('state');
  const tap = await connect({
    session: (await bench.cli.ok('session')).name,
    env: bench.cli.env,
    cwd: bench.cli.folder,
    timeout: 0,
  });

  await expect(tap.getByTestId('total')).toHaveText('12');
  await expect(tap.getByTestId('cart')).toHaveText('Total: 12 EUR Pay');
  await expect(tap.getByRole('row', { name: /^Bru/ })).toContainText('Due');
  await expect(tap.getByText('Alice').getByText('Delete')).not.toBeVisible();
  await expect(tap.getByTestId('saved').getByRole('button')).toHaveCount(1);
  await expect(tap.getByText('Alice').getByText('Delete').click()).rejects.toThrow('outside that parent');
  await expect(tap.getByRole('row').getByText('Delete').click()).rejects.toMatchObject({ code: 'AMBIGUOUS_TARGET' });
  await tap.getByTestId('cart').getByText('Pay').click({ report: false });
  await tap.getByTestId('inner').click({ report: false });
  await tap.getByTestId(/^lat/).click({ report: false });
  await tap.getByText('Bruno').getByRole('button').click({ report: false });
  expect(await page.hits()).toEqual(['pay', 'inner', 'other', 'bruno']);

  writeFileSync(join(bench.cli.folder, 'me.png'), 'me');
  await tap.getByLabel('Photo').upload('me.png', { report: false });
  expect(await page.run('return photo.files[0].name')).toBe('me.png');
});
