import { expect, test } from 'vitest';
import { chooseWindow } from '../../src/core/look/window-choice.ts';
import { windowOf } from './support.ts';

test('a window is chosen by its focus, its app or its title, and a modal dialog stands in for it', () => {
  const [main, other] = [windowOf(), windowOf({ id: '2', pid: 20, app: 'other', appNames: ['Other'], focused: true })];
  const dialog = windowOf({ id: '3', modal: true, owner: '1' });
  expect(chooseWindow([other, main], {})).toBe(other);
  expect(chooseWindow([other, { ...main, title: 'Notes' }], { app: 'notes' }).id).toBe(main.id);
  expect(chooseWindow([other, dialog, main], { app: 'app' })).toBe(dialog);
  expect(chooseWindow([other, main], { app: 'OTHER' })).toBe(other);
});
