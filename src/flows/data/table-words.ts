// The words by which people mark totals, units and notes in a table. They are matched in NFKC, without regard to case.

const anyOf = (...lists: string[]): string => `(?:${lists.join(' ').trim().split(/\s+/).join('|')})`;

/** `_` stands for an optional space or hyphen. */
const TOTAL = anyOf(
  '(?:grand_|sub_|sum_)?totals? overall averages? avg',
  'summe gesamt(?:summe|betrag|ergebnis)? zwischensumme insgesamt durchschnitt mittelwert',
  'totaux sous_total total_g[eé]n[eé]ral somme moyenne totales suma_total promedio total_geral m[eé]dia_geral',
  '(?:sub)?total[ei] totale_(?:generale|complessivo) (?:sub|eind)?totaal gemiddelde totalt i_alt yhteensä',
  'razem ogółem celkem součet spolu összesen (?:genel_|ara_)?toplam σύνολο итого? всего общий_итог разом всього',
  '합_계 총_계 소_계 누_계 총_합(?:계)? 총_액 평_균 合_計 総_計 小_計 累_計 総合計 平_均 合_计 总_计 小_计 總_計',
).replaceAll('_', '[ -]?');

/** Each is also a name or an everyday word. */
const WEAK_TOTAL = anyOf('sum suma summa soma somma som mean all 계 計 전체');

/** The whole cell, perhaps with a colon or a remark in brackets. */
export const TOTAL_LABEL = new RegExp(`^[\\p{P}\\s]*${TOTAL}\\s*(?:\\(.*\\))?[\\p{P}\\s]*$`, 'iu');

/** As in "East total" or "Total Recall". Korean, Japanese and Chinese need no space before the word. */
export const TOTAL_WORD = new RegExp(
  `(?<![\\p{sc=Latin}\\p{sc=Cyrillic}])${TOTAL}(?!\\p{L})|(?<!\\p{L})${WEAK_TOTAL}(?!\\p{L})`,
  'iu',
);

const UNIT_NAME = anyOf(
  '[kmμµ]?g t lbs? oz [kcmμµn]?m[23]? in ft mi ha [mcd]?l gal [mμµn]?s secs? mins? h hrs? hours? days? years? yrs?',
  '°[cf]? [km]?wh? [km]?[va] [kmg]?hz [kmh]?pa bar psi k?cal k?j [kmgt]i?b px ppm rpm mol % ‰ percent \\p{Sc}',
  'usd eur gbp jpy krw cny chf cad aud sek nok dkk pln czk rub inr brl euros? dollars? won yen kr zł',
  'pcs? pieces? units? ea each count stk stück jahre tage std pièces? ans jours uds? unidades años días pz pezzi anni',
  'stuks szt шт руб кг г м см лет',
  '[천만억]?원 백만원 개 명 건 세 회 장 권 대 박스 시간 분 초 일 년 [千万]?円 百万円 個 个 人 件 歳 岁 枚 本 台 元 時間 分 秒 日 年',
);

/** As in `kg`, `(EUR)`, `km/h` or `in %`. */
export const UNIT = new RegExp(
  `^[([]?(?:in |en |단위 ?: ?|単位 ?: ?)?${UNIT_NAME}(?: ?/ ?${UNIT_NAME})?\\.?[)\\]]?$`,
  'iu',
);

const NOTE_WORD = anyOf(
  'notes? sources? nb remarks? quellen? hinweis anmerkung stand remarque notas? fuente fonte bron opmerking źródło uwaga',
  'källa источник примечание 주 참고 비고 출처 자료 단위 注 註 備考 出典 出所 単位 备注 来源',
);

/** As in `* Estimated`, `※ 부가세 별도`, `Source: …` or `Exported on …`. */
export const NOTE_START = new RegExp(
  `^(?:\\*+ ?[\\p{L}\\d]|[※†‡©]|# |// |${NOTE_WORD} ?\\d?[ ]?[:)]|(?:generated|exported|printed|created) (?:on|by|at|\\d))`,
  'iu',
);
