// The keyboard app gets every key event before the app does. In Korean mode it turns "abc" into "뮻".
import type { Phone } from '../adb/phone.ts';
import { inTurn, sh } from '../adb/script.ts';
import { getSetting } from '../adb/settings.ts';

/** From android.text.InputType. */
const INPUT = { classMask: 0xf, variationMask: 0xff0, text: 1, passwords: [0x80, 0x90, 0xe0] };

const PROBE = inTurn([
  sh`echo "ime=$(${getSetting('secure', 'default_input_method')})"`,
  sh`echo "subtype=$(${getSetting('secure', 'selected_input_method_subtype')})"`,
  sh`echo "locale=$(getprop persist.sys.locale) $(getprop ro.product.locale)"`,
  sh`dumpsys input_method | grep -A1 -e mId= -e mSubtypeHashCode= -e 'fieldId=0x' -e 'Current Input Method:'`,
]);

export interface Ime {
  /** The keyboard app's language, such as "ko". */
  readonly language: string | undefined;
  /** False if `language` is only the phone's own, because the keyboard app does not tell. */
  readonly isLanguageKnown: boolean;
  /** False in a password or number field, or with no field. A keyboard app passes keys on unchanged there. */
  readonly isInTextField: boolean;
}

function isTextField(inputType: number): boolean {
  return (inputType & INPUT.classMask) === INPUT.text && !INPUT.passwords.includes(inputType & INPUT.variationMask);
}

export function parseIme(output: string): Ime {
  const fact = (name: string): string | undefined => new RegExp(`^${name}= *(\\S+)`, 'm').exec(output)?.[1];
  const languageIn = (text: string | undefined): string | undefined => text?.match(/^[a-z]{2,3}(?![a-z])/)?.[0];
  // Only recent versions of Android list the subtypes. On the others, Gboard names its language itself.
  const subtype = output
    .split(/\bmId=/)
    .filter((block) => block.split(/\s/, 1)[0] === fact('ime'))
    .flatMap((block) => block.split('\n'))
    .find((line) => /mSubtypeHashCode=(-?\d+)/.exec(line)?.[1] === (fact('subtype') ?? ''));
  const own =
    languageIn(subtype?.match(/(?<=mSubtype(?:Locale|LanguageTag)=)\S+/)?.[0]) ??
    languageIn(/Current Input Method:\s+\((\S+)/.exec(output)?.[1]);
  // The history of focused fields ends with the present one.
  const inputType = output.match(/(?<=inputType=0x)[\da-f]+(?= imeOptions=\S+ fieldId=)/g)?.at(-1);
  return {
    language: own ?? languageIn(fact('locale')),
    isLanguageKnown: own !== undefined,
    isInTextField: inputType === undefined || isTextField(Number.parseInt(inputType, 16)),
  };
}

export const readIme = async (phone: Phone): Promise<Ime> =>
  parseIme((await phone.run('dumpsys input_method', PROBE)).stdout.toString());

/** Whether a keyboard in this language changes this ASCII text. */
export function converts(language: string | undefined, text: string): boolean {
  if (language === undefined) return false;
  // These two also turn spaces and punctuation into their wide forms.
  if (language === 'ja' || language === 'zh') return /[^\d\t\n]/.test(text);
  // Vietnamese is written in Latin letters, and Telex still turns "aa" into "â".
  const { script = 'Latn' } = new Intl.Locale(language).maximize();
  return (language === 'vi' || script !== 'Latn') && /[a-z]/i.test(text);
}
