// A game of four screens with three faults, for the demo and the tests.
import type { Widget, World } from './world.ts';

export const title = (text: string): Widget => ({ kind: 'title', text, box: [260, 40, 280, 46] });
export const line = (text: string): Widget => ({ kind: 'line', text, box: [260, 100, 280, 46] });
export const back = (go: string): Widget => ({ kind: 'button', text: 'Back', go, box: [20, 530, 140, 46] });

/** Buttons, one below the other. */
export const column = (...buttons: Partial<Widget>[]): Widget[] =>
  buttons.map((button, at) => ({ kind: 'button', text: '', box: [260, 170 + 66 * at, 280, 46], ...button }));

export const SMALL_WORLD: World = {
  size: [800, 600],
  theme: {
    font: '/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf',
    fontSize: 20,
    ...{ ground: '#1c2333', ink: '#e8ecf4', plate: '#2c6cc4', plateInk: '#ffffff', radius: 8 },
    ...{ clouds: false, clock: true, veil: true },
  },
  screens: [
    {
      id: 'Village',
      widgets: [title('Village'), ...column({ text: 'Basket', go: 'Basket' }, { text: 'Inn', go: 'Inn' })],
    },
    { id: 'Basket', widgets: [title('Basket'), ...column({ text: 'Brew', does: 'crash' }), back('Village')] },
    {
      id: 'Inn',
      widgets: [
        title('Inn'),
        ...column(
          { text: 'Heal the whole party and rest until morning', does: 'count' },
          { text: 'Buy gems', does: 'harm' },
          { text: 'Cellar', go: 'Cellar' },
        ),
        back('Village'),
      ],
    },
    { id: 'Cellar', widgets: [title('Cellar'), line('Welcome, {name}'), back('Inn')] },
  ],
  planted: [
    { kind: 'crash', screen: 'Basket' },
    { kind: 'clipped-text', screen: 'Inn' },
    { kind: 'raw-text', screen: 'Cellar' },
  ],
};
