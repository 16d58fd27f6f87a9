// Scripts that the built-in recognisers notice and cannot read.

/** For each, the optional model that reads it. */
const MODELS = {
  Greek: 'greek',
  Thai: 'thai',
  Devanagari: 'devanagari',
  Arabic: undefined,
  Hebrew: undefined,
} as const;

export type UnreadScript = keyof typeof MODELS;

const SCRIPTS = Object.keys(MODELS) as UnreadScript[];
const LETTERS = new Map(SCRIPTS.map((script) => [script, new RegExp(`\\p{sc=${script}}`, 'u')]));

export const unreadScriptIn = (text: string): UnreadScript | undefined =>
  SCRIPTS.find((script) => LETTERS.get(script)?.test(text));

export function adviceOn(script: UnreadScript): string {
  const model = MODELS[script];
  const next = model
    ? `run \`tapsight models add ${model}\`, then add --lang ${model}`
    : 'aim at it by its ref, or with --image';
  return `${script} text is not read: ${next}`;
}

export const notesOnScripts = (regions: readonly { readonly script?: UnreadScript | undefined }[]): string[] =>
  SCRIPTS.filter((script) => regions.some((region) => region.script === script)).map(adviceOn);
