// The count in a request. Only one that is plain is taken, since a wrong guess would post or pay too often.

const numbered = (list: string, first: number): [string, number][] =>
  list.split(' ').map((word, at) => [word, first + at]);

const WORDS = new Map([
  ...numbered('one two three four five six seven eight nine ten eleven twelve', 1),
  ...numbered('once twice thrice', 1),
  ...numbered('한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두', 1),
  ['twenty', 20],
  ['스무', 20],
]);

const ENGLISH = /([\p{L}\d][\p{L}\d.,-]*?)[ -]?times?\b|\b(once|twice|thrice)\b|\b(\d+)x\b(?! ?\d)|\bx(\d+)\b/giu;
const KOREAN =
  /(\d[\d.,]*|[가-힣]*?(?:한|두|세|네|섯|일곱|여덟|아홉|열|스무|스물|서른|마흔|쉰|십|백|천|몇|여러)) ?(?:번(?!째|호|역)|회(?!차|원|사|의)|차례)/gu;
/** Words before "time" that make it a count, though not one that can be read. */
const VAGUE = /\d|^(few|several|many|couple|dozen|hundred|thousand|multiple|more)$|teen$|ty(-\w+)?$/i;

/** A range, a bound, or the tail of a longer number. */
const HEDGED_BEFORE =
  /(\d ?[-–~]|\d, |\b(to|or|about|around|least|most|than|not|never|and|hundred|thousand|\w+ty) |(최대|최소|약|적어도|열|스물|서른|마흔|쉰|백) ?|-)$/i;
/** A rate, a bound, a count for each of several things, or in Korean the number of a thing: 3번 버튼 is button 3. */
const HEDGED_AFTER =
  /^( (a|an|per|each|every|daily|or|at (most|least)|for (each|every)|the|it|you|they)\b|씩|마다|[의에은는이을] |,? ?(이상|이하|까지|정도|쯤|또는|이나)| (버튼|항목|메뉴|슬롯|파일|탭|칸|줄|방|서버|채널|캐릭터|스테이지|아이템))/i;

export interface Count {
  /** As the request has it. */
  readonly phrase: string;
  /** Undefined if it is not plainly how many times to do the whole thing. */
  readonly times: number | undefined;
}

const numberOf = (word: string): number | undefined =>
  /^(\d+|\d{1,3}(,\d{3})+)$/.test(word) ? Number(word.replaceAll(',', '')) : WORDS.get(word.toLowerCase());

export function countsIn(request: string): Count[] {
  // What is in quotes is text to type or to find.
  const text = request.normalize('NFKC').replace(/"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'(?!\w)/g, '""');
  const english = [...text.matchAll(ENGLISH)].filter(
    ([, word]) => word === undefined || numberOf(word) !== undefined || VAGUE.test(word),
  );
  return [...english, ...text.matchAll(KOREAN)].map(({ 0: phrase, index, ...groups }) => {
    const word = [groups[1], groups[2], groups[3], groups[4]].find(Boolean) ?? '';
    const [before, after] = [text.slice(0, index), text.slice(index + phrase.length)];
    // "1 500 times" is one number in much of the world.
    const isHedged =
      HEDGED_BEFORE.test(before) || HEDGED_AFTER.test(after) || (/\d $/.test(before) && /^\d{3}$/.test(word));
    return { phrase, times: isHedged ? undefined : numberOf(word) };
  });
}
