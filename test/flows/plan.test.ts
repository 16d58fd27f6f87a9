import { expect, test } from 'vitest';
import type { Order } from '../../src/flows/run/plan.ts';
import { $, type Files, flowOf, planIn, refusalIn, scratch } from './support.ts';

const FLOW = flowOf([`type:\nvalue: ${$('text')}`], 'inputs: [text]');

/** What each round would type, given this template. */
async function typed(template: string, files: Files, order: Partial<Order>): Promise<string[]> {
  const { rounds } = await planIn(scratch({ 'flow.yaml': FLOW, ...files }), { set: { text: template }, ...order });
  return rounds.map(({ steps }) => String(steps[0]?.args.value));
}

test('the header is the row that names what --set takes, and a column that is missing is refused', async () => {
  const files = { 'm.csv': 'Report,March\nName,Town\nAda,Bern\n' };
  expect(await typed(`${$('name')} of ${$('town')}`, files, { each: 'm.csv' })).toEqual(['Ada of Bern']);
  expect(await refusalIn(typed(`${$('name')} ${$('age')}`, files, { each: 'm.csv' }))).toMatch(
    /which is not known.*round 1/,
  );
  expect(await refusalIn(typed('x', {}, { rows: '2-' }))).toContain('Add --each');
});

test("a flow's own table is the default, and a password in it is never shown", async () => {
  const inputs = 'inputs: { user:, 비밀번호:, key: { default: "$' + '{pin}" }, code: { secret: true } }';
  const folder = scratch({
    'flow.yaml': flowOf(['click: A'], inputs, 'each: { file: data/m.csv, rows: "3" }'),
    'data/m.csv': 'user,비밀번호,pin,code\nAda,a,1,b\nBo,c,2,d\n',
  });
  const hidden = '[withheld]';
  expect((await planIn(folder)).rounds.map((round) => round.inputs())).toEqual([
    { user: 'Bo', 비밀번호: hidden, key: hidden, code: hidden },
  ]);
});

test('shards share out the rounds, and each round keeps its index and its time', async () => {
  const schedule = { start: '2031-03-01T23:00:00+09:00', everyMs: 1_800_000 };
  const shards = ['1/2', '2/2'].map((shard) =>
    typed(`${$('index')} ${$('schedule')}`, {}, { times: 3, shard, schedule }),
  );
  expect(await Promise.all(shards)).toEqual([['1 2031-03-01 23:00', '3 2031-03-02 00:00'], ['2 2031-03-01 23:30']]);
  expect(await refusalIn(typed('x', {}, { shard: '3/2' }))).toContain('There is no shard 3/2');
});
