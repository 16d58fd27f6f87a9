// Placeholders and string keys that should have been replaced before a user saw them.

const PLACEHOLDERS = [
  /\$?\{\{? ?[A-Za-z_][\w.]{0,39}(?::[^{}]{1,12})? ?\}\}?|\{\d{1,2}(?::[^{}]{1,12})?\}/,
  // A percentage before a word, as in "50%d'eau", is none.
  /(?<![\d%])%(?:\d\$)?(?:\([a-z_]\w*\))?(?:0\d|\.\d)?(?:l{0,2}[diu]|[sf@])(?![\p{sc=Latin}\p{N}])/u,
  /\[object \w+\]|\b(?:missing translation|translation missing)\b/i,
  /(?:^|: |\p{Sc}|, )(?:undefined|NaN)(?=$|[ !%.,]$| \w+$)/u,
];

/** A key in capitals or in small letters, or a path through a table of strings. */
const KEY = /^(?:[A-Z][A-Z\d]+(?:[_.][A-Z\d]+)+|[a-z][a-z\d]+(?:_[a-z\d]+)+|[a-z]\w+(?:\.[a-z]\w+){1,6})$/;
/** Names of files, hosts and packages look like keys, and are meant to be seen. */
const NAME =
  /^(?:www|com|org|net|io)\.|\.(?:com|org|net|edu|gov|info|io|dev|app|[a-z]{2}|png|jpe?g|gif|svg|txt|json|xml|html?|ya?ml|csv|pdf|zip|sav|dat|cfg|ini|log|exe|ogg|mp\d|wav|map|lua)$/i;
/** A user's name or a file's may have an underscore too, but seldom one of these words. */
const KEY_WORD =
  /(?:^|[._])(?:menu|title|label|lbl|btn|button|txt|text|str|msg|message|desc|description|tooltip|hint|caption|header|heading|ui|gui|hud|dlg|dialog|screen|key|loc|name)(?:$|[._\d])/i;

function isKey(word: string): boolean {
  if (!KEY.test(word) || NAME.test(word)) return false;
  const parts = word.split(/[._]/);
  const hasWords = parts.filter((part) => /^[a-z]{3}/i.test(part)).length >= 2;
  const isShouted = word === word.toUpperCase() && word.includes('_');
  return hasWords && (isShouted || KEY_WORD.test(word) || word.split('.').length > 2);
}

/** OCR may put a space beside an underscore or a dot, take a dot for a comma or a brace for a bracket, or lose a capital. */
const corrected = (text: string): string =>
  text
    .replace(/ ?_ ?/g, '_')
    .replace(/: Nan$/, ': NaN')
    .replace(/^(?=.*\.)[a-z\d_.,]+$/, (key) => key.replace(/(?<=[a-z]),(?=[a-z])/g, '.'))
    .replace(/^[a-z\d_]+(?:\. ?[a-z\d_]+){2,}$/, (key) => key.replaceAll(' ', ''))
    .replace(/\{(\w+)[)\]]|[([](\w+)\}/g, '{$1$2}');

/** A longer text is prose, which may well speak of a constant or quote a format. */
const MOST_WORDS = { key: 3, placeholder: 16 };

/** The part of a text that is a placeholder or a key. */
export function rawTextIn(given: string, fromOcr: boolean): string | undefined {
  const text = (fromOcr ? corrected(given) : given).trim();
  const words = text.split(/\s+/);
  if (words.length > MOST_WORDS.placeholder) return undefined;
  const placeholder = PLACEHOLDERS.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  const bare = words.map((word) => word.replace(/^[^\p{L}]+|[^\p{L}\p{N}]+$/gu, ''));
  return placeholder ?? (words.length <= MOST_WORDS.key && !/[/\\@]/.test(text) ? bare.find(isKey) : undefined);
}
