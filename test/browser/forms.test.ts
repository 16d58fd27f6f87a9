// Code editors, and forms that refuse to be submitted.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { itemIn, ROOT, refIn } from '../rig/cli.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();

/** Longer than an editor draws, and with all that it would complete or indent if it were typed. */
const CODE = `${'// 한 줄\n'.repeat(300)}if (a) {\n\treturn ["b", (1\n      }`;

const bundle = (contents: string): string =>
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, write: false }).outputFiles[0]?.text ?? '';

test.each([
  [
    5,
    `import CodeMirror from 'codemirror5';
    import 'codemirror5/addon/edit/closebrackets.js';
    import 'codemirror5/mode/javascript/javascript.js';
    const editor = CodeMirror(box, { value: 'one\\ntwo', screenReaderLabel: 'Code', autoCloseBrackets: true, lineNumbers: true });
    window.text = () => editor.getValue();`,
  ],
  [
    6,
    `import { basicSetup, EditorView } from 'codemirror';
    const label = EditorView.contentAttributes.of({ 'aria-label': 'Code' });
    const height = EditorView.theme({ '&': { height: '300px' } });
    const view = new EditorView({ doc: 'one\\ntwo', parent: box, extensions: [basicSetup, label, height] });
    window.text = () => view.state.doc.toString();`,
  ],
])('CodeMirror %i is a textbox that takes any text exactly', async (_, script) => {
  const style = readFileSync(join(ROOT, 'node_modules/codemirror5/lib/codemirror.css'), 'utf8');
  const html = `<style>${style}</style><div id="box"></div><script src="editor.js"></script>`;
  const page = await bench.open(html, { 'editor.js': bundle(script) });
  expect(itemIn(page.look, 'Code')).toMatchObject({ role: 'textbox', value: 'one\ntwo' });
  const editor = refIn(page.look, 'Code');
  expect(await bench.cli.ok('fill', editor, CODE)).toMatchObject({ delivery: 'delivered_verified', value: CODE });
  expect(await page.run('return text()')).toBe(CODE);
  expect(await bench.cli.ok('type', editor, ';', '--no-report')).toMatchObject({ value: `${CODE};` });
  await bench.cli.ok('clear', editor, '--no-report');
  expect(await page.run('return text()')).toBe('');
});

test('a submit that validation blocks names the field and the message, by click and by Enter', async () => {
  const page = await bench.open(`<form onsubmit="log('sent'); this.reset(); this.checkValidity(); return false"
    oninput="this.checkValidity()"><label>Email <input type="email" required></label><button>Send</button>
    <button type="button" onclick="form.checkValidity()">Count</button>
    <button type="button" onclick="form.reportValidity()">Next</button></form>
    <form novalidate onsubmit="event.preventDefault(); this.checkValidity() && log('sent')">
    <input name="code" required><button>Join</button></form>`);
  const { cli } = bench;
  const quickly = (...words: string[]) => cli.ok(...words, '--no-report');
  const email = refIn(page.look, 'Email');
  const clicked = await cli.ok('click', '--text', 'Send');
  expect(clicked).toMatchObject({
    delivery: 'delivered_unverified',
    invalid: [
      { role: 'textbox', name: 'Email', message: await page.run('return document.forms[0][0].validationMessage') },
    ],
  });
  expect((await cli.ok('get', clicked.invalid[0].ref)).name).toBe('Email');
  expect(await cli.text('fill', email, 'ada', '--enter', '--no-report')).toMatch(/NOT submitted: textbox "Email" .*@/);
  expect((await quickly('click', '--text', 'Next')).invalid).toMatchObject([{ name: 'Email' }]);
  expect((await quickly('click', '--text', 'Join')).invalid).toMatchObject([{ name: 'code' }]);
  expect(await page.received('sent')).toEqual([]);

  expect(await quickly('click', '--text', 'Count')).not.toHaveProperty('invalid');
  expect(await quickly('fill', email, 'ada@example.com', '--enter')).not.toHaveProperty('invalid');
  expect(await page.received('sent')).toHaveLength(1);
});

test('select reads the choice beside a search box, and fails if the page does not take it', async () => {
  const page = await bench.open(`<span id="choice"></span>
    <input role="combobox" aria-label="Person" aria-expanded="false" onclick="people.hidden = false">
    <div id="people" role="listbox" hidden onclick="people.hidden = true">
      <div role="option" onclick="choice.textContent = 'Tesla'">Tesla</div><div role="option">Edison</div>
    </div>`);
  const box = refIn(page.look, 'Person');
  expect(await bench.cli.ok('select', box, 'Tesla')).toMatchObject({ delivery: 'delivered_verified', value: 'Tesla' });
  expect((await bench.cli.refused('select', box, 'Edison')).code).toBe('WRITE_IGNORED');
});
