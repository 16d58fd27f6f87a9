/** `holder` is the object that has the key. */
type Change = (text: string, key: string, holder: object) => string;

/** A copy of plain data with each text changed. `key` is that of the field, or of the list, that holds the text. */
export function mapTexts<T>(data: T, change: Change, key = '', holder: object = {}): T {
  if (typeof data === 'string') return change(data, key, holder) as T;
  if (Array.isArray(data)) return data.map((member) => mapTexts(member, change, key, holder)) as T;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([name, member]) => [name, mapTexts(member, change, name, data)]),
  ) as T;
}
