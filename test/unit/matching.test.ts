import { expect, test } from 'vitest';
import { cluesOf } from '../../src/core/act/context.ts';
import { chooseWindow } from '../../src/core/look/window-choice.ts';
import { box, region, windowOf } from './support.ts';

const LIST = [
  region(1, 'text', 'Alice', box(20, 100, 80, 20)),
  region(2, 'control', 'Delete', box(400, 95, 90, 30)),
  region(3, 'text', 'Bruno', box(20, 150, 80, 20)),
  region(4, 'control', 'Delete', box(400, 145, 90, 30)),
  region(5, 'control', 'Delete all', box(20, 300, 120, 30)),
  region(6, 'text', 'Time 0:42', box(700, 150, 90, 20)),
];

test("a button's context is its row or its question, and not a clock that is level with it", () => {
  const context = (items: typeof LIST, index: number) =>
    cluesOf(items, items[index]?.bounds ?? expect.unreachable(), items[index]?.name ?? '').map(({ item }) => item.name);
  expect(context(LIST, 3)).toEqual(['Bruno']);
  const dialog = [
    region(1, 'text', 'Score 120', box(10, 10, 90, 20)),
    region(2, 'text', '삭제할까요?', box(300, 250, 200, 24)),
    region(3, 'control', '확인', box(320, 310, 80, 36)),
  ];
  expect(context(dialog, 2)).toEqual(['삭제할까요?']);
});

test('a window is chosen by its focus, its app or its title, and a modal dialog stands in for it', () => {
  const [main, other] = [windowOf(), windowOf({ id: '2', pid: 20, app: 'other', appNames: ['Other'], focused: true })];
  const dialog = windowOf({ id: '3', modal: true, owner: '1' });
  expect(chooseWindow([other, main], {})).toBe(other);
  expect(chooseWindow([other, { ...main, title: 'Notes' }], { app: 'notes' }).id).toBe(main.id);
  expect(chooseWindow([other, dialog, main], { app: 'app' })).toBe(dialog);
  expect(chooseWindow([other, main], { app: 'OTHER' })).toBe(other);
});

test("a dialog's heading and price are context for its OK, and the scene around it is not", () => {
  const ok = region(1, 'control', 'OK', box(230, 310, 150, 48));
  const around = [ok, region(2, 'control', 'Cancel', box(420, 310, 150, 48))];
  const cluesAmong = (...texts: Parameters<typeof region>[]) =>
    cluesOf([...around, ...texts.map((text) => region(...text))], box(230, 310, 150, 48), 'OK')
      .filter(({ role }) => role === 'question')
      .map(({ item }) => item.name);
  expect(
    cluesAmong(
      [3, 'text', 'Slot 3', box(180, 205, 60, 20)],
      [4, 'text', 'Erase it?', box(340, 250, 120, 20)],
      [5, 'text', '30 gems', box(500, 280, 70, 16)],
      [6, 'text', '38', box(636, 272, 27, 16)],
    ),
  ).toEqual(['30 gems', 'Erase it?', 'Slot 3']);
  const card = box(255, 216, 361, 79);
  expect(cluesAmong([3, 'text', 'Alice', box(190, 155, 61, 18)], [4, 'control', 'Erase it?', card])).toEqual([
    'Erase it?',
  ]);
});
