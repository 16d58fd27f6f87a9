import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { z } from 'zod';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { jsonSchemaOf } from '../../src/flows/file/json-schema.ts';
import { listFlows } from '../../src/flows/file/list.ts';
import { fillText, literally, namesIn } from '../../src/flows/file/placeholders.ts';
import { SEEDED } from '../unit/support.ts';
import { $, type Files, flowOf, planIn, refusalIn, scratch, write } from './support.ts';

const stepsIn = async (folder: string, set = {}) =>
  (await planIn(folder, { set })).rounds[0]?.steps.map(({ kind, places, args }) => [
    kind.syntax.name,
    { ...places, ...args },
  ]);
const refusal = (flow: string, others: Files = {}) => refusalIn(planIn(scratch({ 'flow.yaml': flow, ...others })));
const tricky = fc.array(fc.constantFrom('$', '{', '}', 'a', '한', ' ', '$&', '\n')).map((parts) => parts.join(''));

describe('a flow', () => {
  const flow = flowOf([
    'tap: 2024',
    'fill: { role: textbox, near: 이름 }\nvalue: 007',
    'type:\nvalue: no\nenter: Yes',
    'scroll:\namount: 3',
    'back',
  ]);
  const steps = [
    ['click', { target: '2024' }],
    ['set-value', { target: { role: 'textbox', near: '이름' }, value: '007' }],
    ['type', { value: 'no', enter: true }],
    ['scroll', { amount: 3 }],
    ['back', {}],
  ];

  test.each([
    ['as written', flow],
    ['with a byte order mark and CRLF', `\ufeff${flow.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${flow}`, 'utf16le')],
    ['with comments, blank lines and a document mark', `# 메모\n---\n${flow.replaceAll('\n', '  \n\n')}`],
  ])('keeps its texts to the letter, %s', async (_, content) => {
    expect(await stepsIn(scratch({ 'flow.yaml': content }))).toEqual(steps);
  });

  test.each([
    [flowOf(['click: A', 'clik: B']), 'flow.yaml:4: unknown key "clik"'],
    [flowOf(['click: A\nforse: true']), 'flow.yaml:4: unknown key "forse"'],
    [flowOf(['click: { txt: A }']), 'flow.yaml:3: unknown key "txt"'],
    [flowOf(['Click: A']), 'Keys are in lower case'],
    [flowOf(['click: A'], 'shell: ls'), 'flow.yaml:2: unknown key "shell"'],
    [flowOf(['click: A\npress: Enter']), 'flow.yaml:4: `press` is a second command'],
    [flowOf(['click: A\nref: "@abc234:e1"']), 'unknown key "ref"'],
    [flowOf(['click: { role: buton }']), 'flow.yaml:3: role: Invalid option'],
    [flowOf(['click:']), 'flow.yaml:3: `click` needs its target'],
    [flowOf(['click: { at: [0.5, 0.5] }']), 'flow.yaml:3: screen:'],
    [flowOf(['click: { anchor: A, offset: 5 }']), 'flow.yaml:3: offset:'],
    [flowOf(['click: { image: gone.png }']), 'flow.yaml:3: there is no image gone.png'],
    [flowOf(['compare: gone.png']), 'flow.yaml:3: there is no baseline gone.png'],
    [flowOf(['drag: A']), 'needs either to or by'],
    [flowOf(['pinch: A']), 'needs scale'],
    [flowOf(['press: Ctrl+Nope']), 'flow.yaml:3:'],
    [flowOf(['scroll:\namount: many']), 'flow.yaml:3: amount:'],
    [flowOf([`type:\nvalue: ${$('title')}`]), `flow.yaml:3: ${$('title')} is not a declared input`],
    [flowOf([`type:\nvalue: ${$('title')}`], 'inputs: [title]'), 'flow.yaml:2: the input "title" has no value'],
    [flowOf([`click: ${$('pin')}`], 'inputs: { pin: { secret: true } }'), 'flow.yaml:4: the secret "pin" would show'],
    [flowOf(['flow: flow.yaml']), 'flow.yaml:3: the flow includes itself'],
    [flowOf(['flow: other.yaml\ntimes: 5']), 'flow.yaml:4: unknown key "times"'],
    [flowOf(['job: run']), 'flow.yaml:3: `job` cannot be a step'],
    [flowOf(['launch: npx\nargs: [tapsight, flow, run, flow.yaml]']), 'cannot start tapsight'],
    [flowOf(['launch: /bin/sh\nargs: [-c, ls]']), 'cannot run a shell command'],
    [flowOf(['click: !!js/function A']), 'flow.yaml:3: Unresolved tag'],
    ['version: 1\nsteps:\n\t- click: A\n', 'flow.yaml:3: Tabs are not allowed'],
    ['version: 1\nsteps: &all\n  - click: *all\n', 'anchors and aliases'],
    ['', 'flow.yaml:1:'],
    [flowOf(['click: { near: A }\nnear: B']), "flow.yaml:4: the target's near is given twice"],
    [flowOf(['click: A\nreport: false\nno-report: true']), 'flow.yaml:5: report is given twice'],
    [flowOf(['click: { regex: "(" }']), 'flow.yaml:3: regex:'],
    [flowOf(['expect: A\nnumber: many']), 'flow.yaml:3: number cannot be "many"'],
    [flowOf(['when: A']), '`when` needs `steps`'],
    [flowOf(['when: A\nclick: B']), 'under its `steps:`'],
    [flowOf(['when: A\nsteps:\n  - clik: B']), 'flow.yaml:5: unknown key "clik"'],
    [flowOf(['repeat:\nuntil: A\nsteps: [back]']), '`repeat` needs a number'],
    [flowOf(['repeat: 1001\nsteps: [back]']), 'flow.yaml:3: TIMES: Too big'],
    [flowOf([`${'{ repeat: 2, steps: ['.repeat(9)}back${']}'.repeat(9)}`]), 'steps nest at most 8 deep'],
    [flowOf(['read: A']), '`read` needs as'],
    [flowOf([`type:\nvalue: ${$('a')}`, 'read: A\nas: a']), `flow.yaml:3: ${$('a')} is not a declared input`],
    [flowOf(['read: A\nas: a'], 'inputs: [a]'), '"a" is the name of an input'],
    [flowOf(['read: A\nas: a', `launch: rm\nargs: ["${$('a')}"]`]), 'is text from the screen'],
    [flowOf(['read: A\nas: a', `screenshot: ${$('a')}.png`]), 'is text from the screen'],
    [flowOf(['click: A'], 'handlers: [{ click: OK }]'), 'flow.yaml:2: a handler is a `when`'],
  ])('is refused with its file and line: %j', async (content, message) =>
    expect(await refusal(content)).toContain(message),
  );

  test('takes in the steps and inputs of another, but not in a circle', async () => {
    const login = flowOf([`fill: User\nvalue: ${$('user')}`], 'app: gate', 'inputs: [user]');
    const folder = scratch({ 'flow.yaml': flowOf(['flow: parts/login.yaml', 'click: Go']), 'parts/login.yaml': login });
    expect(await stepsIn(folder, { user: 'Ada' })).toEqual([
      ['set-value', { target: 'User', value: 'Ada', app: 'gate' }],
      ['click', { target: 'Go' }],
    ]);
    write(folder, { 'parts/login.yaml': flowOf(['flow: ../flow.yaml']) });
    expect(await refusalIn(planIn(folder))).toContain(
      'login.yaml:3: the flow includes itself: flow.yaml → login.yaml → flow.yaml',
    );
  });

  test('takes options and selectors as the command line spells them', async () => {
    const steps = [
      'click: Delete\nnear: Bruno\nno-report: true',
      'repeat: 3\npress: Down',
      `expect:\nregex: ^${$('a')}$\nregion: [1, 2, 30, 40]\nnumber: ">5"`,
      'goto: Audio\nmap: run1',
      'click: { within: { near-regex: a } }\nnear-regex: b',
    ];
    expect(await stepsIn(scratch({ 'flow.yaml': flowOf(steps, 'inputs: [a]') }), { a: '1.5 (kg)' })).toEqual([
      ['click', { target: { text: 'Delete', near: 'Bruno' }, report: false }],
      ['press', { keys: 'Down', repeat: 3 }],
      ['expect', { target: { regex: '^1\\.5 \\(kg\\)$', region: '1,2,30,40' }, number: '>5' }],
      ['goto', { screen: 'Audio', map: 'run1' }],
      ['click', { target: { within: { nearRegex: 'a' }, nearRegex: 'b' } }],
    ]);
  });

  test('gives a variable to an included flow, and encodes it in an address', async () => {
    const search = flowOf([`open: https://example.com/?q=${$('query')}`], 'inputs: [query]');
    const folder = scratch({ 'flow.yaml': flowOf(['read: A\nas: Query', 'flow: search.yaml']), 'search.yaml': search });
    const open = (await planIn(folder)).rounds[0]?.steps[1];
    expect(open?.withVariables?.(new Map([['query', 'a&b=/c']])).args.url).toBe('https://example.com/?q=a%26b%3D%2Fc');
    expect(() => open?.withVariables?.(new Map())).toThrow('its `read` step did not run');
  });

  test('of any shape is planned or refused, and never crashes', async () => {
    const folder = scratch();
    const key = fc.constantFrom(
      ...'click drag to path type value text at screen anchor offset nth compare region flow launch args optional when repeat until steps else equals read as near recorded no-report constructor __proto__'.split(
        ' ',
      ),
    );
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('A', '', '1', null, $('a')),
        fc.array(tie('tree'), { maxLength: 2 }),
        fc.dictionary(key, tie('tree'), { maxKeys: 2 }),
      ),
    }));
    const property = fc.asyncProperty(fc.dictionary(key, tree, { minKeys: 1, maxKeys: 3 }), async (step) => {
      write(folder, { 'flow.yaml': stringify({ version: 1, inputs: ['a'], steps: [step] }) });
      expect(await refusalIn(planIn(folder, { set: { a: 'x' } }))).toMatch(/^(accepted|flow\.yaml:\d+: )/);
    });
    await fc.assert(property, SEEDED);
  });
});

describe('placeholders', () => {
  test('can be escaped out of any text', () => {
    const property = fc.property(tricky, (text) => {
      expect([fillText(literally(text), () => 'filled'), namesIn(literally(text))]).toEqual([text, []]);
    });
    fc.assert(property, SEEDED);
  });

  test('are never looked for in what was filled in', () => {
    const property = fc.property(tricky, (value) => {
      expect(fillText(`<${$('a')}|${$(' A ')}>`, (name) => (name === 'a' ? value : 'wrong'))).toBe(
        `<${value}|${value}>`,
      );
    });
    fc.assert(property, SEEDED);
  });
});

test('a listing has the flows of a folder with their inputs, the broken ones too, and no other YAML', () => {
  const folder = scratch({
    'a/post.yaml': flowOf(['click: Post'], 'inputs: { title: { description: The headline } }'),
    'broken.yml': flowOf(['clik: A']),
    'compose.yaml': 'version: 3\nservices: {}\n',
  });
  expect(listFlows(folder, COMMANDS).flows).toMatchObject([
    { fault: expect.stringContaining('broken.yml:3') },
    { name: 'post', steps: 1, inputs: [{ name: 'title', description: 'The headline' }] },
  ]);
});

describe('the JSON Schema', () => {
  test('is in step with the commands', () => {
    // One line for each kind of step, so that a change shows as a short diff.
    const text = JSON.stringify(jsonSchemaOf(COMMANDS)).replace(/\{"type":"object"/g, '\n$&');
    return expect(`${text}\n`).toMatchFileSnapshot('../../schemas/flow.schema.json');
  });

  test('takes a flow, and not a misspelt one', () => {
    const schema = z.fromJSONSchema(jsonSchemaOf(COMMANDS));
    const fits = (step: unknown) => schema.safeParse({ version: 1, inputs: { a: null }, steps: [step] }).success;
    const good = [{ click: { at: [0.5, 0.5], screen: 'Map' }, force: true }, { type: null, value: 7 }, 'back'];
    expect([...good, { clik: 'A' }, { click: 'A', forse: true }].map(fits)).toEqual([true, true, true, false, false]);
  });
});
