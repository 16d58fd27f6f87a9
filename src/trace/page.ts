// A trace as one HTML file. It has no script and loads nothing, so it opens anywhere and is safe to attach.
import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Rect } from '../core/geometry.ts';
import { counted, fields } from '../core/wording.ts';
import { readBytes } from '../session/stored.ts';
import type { Aim, Entry, Frame } from './entry.ts';
import type { StoredTrace } from './folder.ts';
import { html, type Markup } from './markup.ts';
import { STYLE } from './style.ts';
import { commandLineOf, effectOf, looksOf, secondsOf, verdictOf } from './wording.ts';

/** A browser takes seconds to lay out more. The last ones are kept, since a failure ends a trace. */
const MAX_ENTRIES = 2000;
/** Base64 adds a third, and Node's longest string is 512 MiB. */
const MAX_FRAME_BYTES = 150 << 20;
/** With more marks on a frame, each shows only under the pointer. */
const DENSE_MARKS = 30;
export const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** The pictures by file name, as data URLs. Those that the size limit has dropped are missing. */
function picturesOf(folder: string, entries: readonly Entry[]): Map<string, string> {
  const pictures = new Map<string, string>();
  let room = MAX_FRAME_BYTES;
  for (const { file } of entries.flatMap(({ frames, clip }) => [...frames, ...(clip ? [clip] : [])]).reverse()) {
    if (room <= 0 || pictures.has(file) || !existsSync(join(folder, file))) continue;
    const bytes = readBytes(join(folder, file), MAX_FRAME_BYTES);
    pictures.set(
      file,
      `data:image/${extname(file).slice(1).replace('jpg', 'jpeg')};base64,${bytes.toString('base64')}`,
    );
    room -= bytes.length;
  }
  return pictures;
}

const box = ({ x, y, width, height }: Rect): Markup =>
  html`<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`;

function aimsOn(aims: readonly Aim[], unit: number): Markup {
  const points = aims.flatMap(({ point }) => point ?? []);
  return html`<g class="aim">${aims.map(({ bounds }) => bounds && box(bounds))}
${points.length > 1 && html`<polyline points="${points.map(({ x, y }) => `${x},${y}`).join(' ')}"/>`}
${points.map(({ x, y }) => html`<circle cx="${x}" cy="${y}" r="${unit}"/>`)}</g>`;
}

function captionOf({ moment }: Frame, { bound, error, aims, changes }: Entry): string {
  if (moment === 'seen') return bound ? `What was seen, in look ${bound}` : 'What was seen';
  if (moment === 'before')
    return aims.length > 0 ? `Before, with the target: ${aims.map(({ what }) => what).join(' → ')}` : 'Before';
  return error ? 'What was there' : changes ? 'After' : 'The look';
}

/** A number is no higher than its item, so that it hides no neighbour, unless it shows alone. */
function mark({ number, bounds }: Frame['marks'][number], unit: number, isAlone: boolean): Markup {
  const size = isAlone ? unit : Math.max(unit / 2, Math.min(unit, 0.7 * bounds.height));
  return html`<g>${box(bounds)}<text font-size="${size}" x="${Math.max(1.5 * size, bounds.x)}" y="${Math.max(size, bounds.y + size / 2)}">${number}</text></g>`;
}

export const clipFigure = (url: string, ms?: number): Markup =>
  html`<figure tabindex="0"><figcaption>${ms === undefined ? 'The seconds' : `The ${secondsOf(ms)}`} before it</figcaption><img class="clip" alt="A clip of the app" src="${url}"></figure>`;

function figure(frame: Frame, entry: Entry, isKept: boolean): Markup {
  const { file, width, height, marks, moment } = frame;
  const caption = captionOf(frame, entry);
  if (!isKept) return html`<p class="faint">${caption}: dropped to stay within the size limit</p>`;
  // Labels are sized for a frame that is shown about 500 pixels wide.
  const unit = Math.round(Math.max(width, height) / 50);
  const isDense = marks.length > DENSE_MARKS;
  const showsAims = moment !== 'after' || entry.guard?.verdict === 'refused';
  return html`<figure tabindex="0"><figcaption>${caption}</figcaption>
<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${caption}"><use href="#${file}"/>
<g class="marks ${isDense && 'dense'}">${marks.map((each) => mark(each, unit, isDense))}</g>
${showsAims && aimsOn(entry.aims, unit)}</svg></figure>`;
}

const tag = (text: string | undefined, tone: string): Markup | undefined =>
  text ? html`<span class="tag ${tone}">${text}</span>` : undefined;

function changeList({ changes }: Entry): Markup | undefined {
  const rows = (sign: string, tone: string, list: readonly string[]): Markup[] =>
    list.map((text) => html`<li class="${tone}">${sign} ${text}</li>`);
  return (
    changes &&
    html`<ul>${rows('+', 'good', changes.appeared)}${rows('~', 'warn', changes.changed)}${rows('−', 'faint', changes.disappeared)}${rows('±', 'warn', changes.transient ?? [])}</ul>`
  );
}

function card(entry: Entry, start: number, pictures: ReadonlyMap<string, string>): Markup {
  const { number, error, guard, delivery, via, window, origin, frames } = entry;
  const clip = entry.clip && pictures.get(entry.clip.file);
  const tone = { passed: 'good', forced: 'warn', refused: 'bad' }[guard?.verdict ?? 'passed'];
  const place = fields(origin && `${origin.round}, ${origin.step}`, window && (window.title || window.app));
  return html`<article id="n${number}" class="${error && 'failed'}">
<header><small>${number}</small><h2>${commandLineOf(entry)}</h2>${tag(verdictOf(entry), tone)}
${tag(delivery?.replace('_', ' '), delivery === 'delivered_verified' ? 'good' : 'faint')}
<small>at ${secondsOf(Date.parse(entry.at) - start)}, took ${secondsOf(entry.ms)}</small></header>
${error && html`<p class="bad"><b>${error.code}</b> ${error.message}</p><p>${error.hint}</p>`}
<p>${fields(entry.summary, via && `via ${via}`, effectOf(entry))}</p>
${entry.warnings.map((warning) => html`<p class="warn">Warning: ${warning}</p>`)}
<small>${fields(place, looksOf(entry), guard?.gapMs !== undefined && `checked ${guard.gapMs} ms before the press`)}</small>
${(frames.length > 0 || clip) && html`<div class="frames">${frames.map((frame) => figure(frame, entry, pictures.has(frame.file)))}${clip && clipFigure(clip, entry.clip?.ms)}</div>`}
${changeList(entry)}</article>`;
}

function timeline(entries: readonly Entry[]): Markup[] {
  return entries.map(({ number, command, aims, args, error, origin, ms }, index) => {
    const startsRound = origin && origin.round !== entries[index - 1]?.origin?.round;
    const subject = aims[0]?.what.replace(/^[er]\d+ /, '') ?? String(args.text ?? args.keys ?? args.program ?? '');
    return html`${startsRound && html`<h3>${origin.round}</h3>`}
<a href="#n${number}" class="${error && 'failed'}"><small>${number}</small><span><b>${command}</b> ${subject}</span><small>${secondsOf(ms)}</small></a>`;
  });
}

/** `lead` goes above the commands. */
export function pageOf({ folder, header, entries: all }: StoredTrace, title: string, lead?: Markup): string {
  const entries = all.slice(-MAX_ENTRIES);
  const pictures = picturesOf(folder, entries);
  const sizes = new Map(entries.flatMap(({ frames }) => frames.map((frame) => [frame.file, frame] as const)));
  const failures = entries.filter((entry) => entry.error);
  const [last, start] = [failures.at(-1), Date.parse(all[0]?.at ?? header.started)];
  const facts = fields(
    counted(all.length, 'command'),
    all.length > entries.length && `the last ${entries.length} are shown`,
    `${failures.length} refused or failed`,
    new Date(start || 0).toUTCString(),
    `tapsight ${header.tapsight}`,
  );
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title><style>${STYLE}</style>
<nav aria-label="Timeline">${timeline(entries)}</nav>
<main><h1>${title}</h1><p class="faint">${facts}</p>
${!lead && last && html`<p class="bad">Last failure: <a href="#n${last.number}">${last.number}, ${last.command}</a>: ${last.error?.message}</p>`}
${lead}
<p><label><input type="checkbox" id="marks" checked> Numbered marks</label><label><input type="checkbox" id="failures"> Failures only</label>
<small>${sizes.size > 0 ? 'Click a frame to enlarge it. On a dense one, point at an item for its number.' : 'No frames were kept. "tapsight trace start --frames" keeps them.'}</small></p>
${entries.map((entry) => card(entry, start, pictures))}
<svg width="0" height="0" aria-hidden="true"><defs>${[...pictures].filter(([file]) => sizes.has(file)).map(([file, url]) => html`<image id="${file}" width="${sizes.get(file)?.width}" height="${sizes.get(file)?.height}" href="${url}"/>`)}</defs></svg>
</main></html>
`.source;
}
