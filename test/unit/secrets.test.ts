import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Secrets } from '../../src/session/secrets.ts';
import { SEEDED } from './support.ts';

function holding(secret: string): Secrets {
  const secrets = new Secrets();
  secrets.add(secret);
  return secrets;
}

test.each(['TrQub4dor&3x4', 'Troub4dor83xd', 'Troub4dor', 'r0ub4dor&3xQ'])(
  'a secret that shows as %s is withheld',
  (shown) => {
    expect(holding('Tr0ub4dor&3xQ').withhold(`Name: ${shown}`)).toMatch(/^Name: ?\[withheld\].{0,4}$/);
    expect(holding('Tr0ub4dor&3xQ').showIn(shown)).toBe(true);
  },
);

test("a field's value that is a part of a secret is withheld, and a caption that is a word of one is not", () => {
  const item = { name: 'Password:', value: 'word1' };
  expect(holding('password123').withhold(item)).toEqual({ name: 'Password:', value: '[withheld]' });
});

test('a secret with any two characters changed or lost is withheld', () => {
  const edit = fc.tuple(fc.nat(), fc.constantFrom('', '#', 'é'));
  const property = fc.property(fc.stringMatching(/^([a-z][2-9]){7,12}$/), edit, edit, (secret, ...edits) => {
    const characters = [...secret];
    for (const [at, by] of edits) characters[at % characters.length] = by;
    const shown = characters.join('');
    const left = holding(secret).withhold(`<< ${shown} >>`).replaceAll('[withheld]', '');
    expect(left.replace(/[<> ]/g, '').length).toBeLessThanOrEqual(4);
  });
  fc.assert(property, SEEDED);
});
