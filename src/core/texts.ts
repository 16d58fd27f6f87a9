/** A copy of plain data with each text changed. `key` is that of the field, or of the list, that holds the text. */
export function mapTexts<T>(data: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof data === 'string') return change(data, key) as T;
  if (Array.isArray(data)) return data.map((member) => mapTexts(member, change, key)) as T;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([name, member]) => [name, mapTexts(member, change, name)])) as T;
}
