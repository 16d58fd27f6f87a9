// The report of a run: one HTML file with no script, that needs no other file.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Size } from '../../core/geometry.ts';
import { counted, fields } from '../../core/wording.ts';
import { readBytes } from '../../session/stored.ts';
import { html, Markup } from '../../trace/markup.ts';
import { clipFigure, POLICY } from '../../trace/page.ts';
import { STYLE } from '../../trace/style.ts';
import { secondsOf } from '../../trace/wording.ts';
import type { Priorities } from '../controls/priority.ts';
import type { RunFolder } from '../map/folder.ts';
import { type AppMap, type Control, controlOf, type Finding, type Screen, screenIn } from '../map/format.ts';
import { wayOf } from '../run/flows.ts';
import type { Comparison, Difference } from './baseline.ts';
import { graphOf } from './graph.ts';
import { type ExploreData, inOrder } from './result.ts';

const MAX_PICTURE_BYTES = 20 << 20;

const OWN_STYLE = new Markup(`
main > h2 { margin: 28px 0 0; font: 600 17px/1.5 system-ui, sans-serif; }
article h3 { margin: 0; font-size: 15px; }
.pair { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 16px; margin-top: 10px; }
.pair > svg, .pair figure svg { width: 100%; max-height: 420px; background: var(--page); border: 1px solid var(--line); }
.pair ul { columns: 1; margin: 0; font: inherit; }
pre { margin: 8px 0 0; padding: 8px; background: var(--page); white-space: pre-wrap; font-size: 12px; }
a { color: inherit; }
.graph { margin-top: 14px; overflow: auto; max-height: 85vh; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.graph > svg { display: block; max-width: 125%; height: auto; }
.graph text { fill: var(--ink); font-size: 12px; text-anchor: middle; }
.graph .label { fill: var(--faint); font-size: 11px; stroke: var(--card); stroke-width: 4; paint-order: stroke; }
.graph .way { stroke: var(--faint); marker-end: url(#arrow); }
.graph .other { stroke: var(--line); }
.graph marker path { fill: var(--faint); }
.node rect { stroke: var(--line); }
.node.faulty rect { stroke: var(--bad); stroke-width: 3; }
.node.faulty text { fill: var(--bad); }
`);

export interface Run {
  readonly folder: RunFolder;
  readonly map: AppMap;
}

export interface Report extends Run {
  readonly data: ExploreData;
  readonly priorities: Priorities;
  readonly baseline?: (Run & { readonly comparison: Comparison }) | undefined;
}

/** Each picture is in the page once, however often it shows. */
class Pictures {
  readonly #images = new Map<string, Markup>();

  #idOf(file: string, { width, height }: Size): string {
    const known = [...this.#images.keys()].indexOf(file);
    const id = `p${known < 0 ? this.#images.size : known}`;
    const bytes = known < 0 && existsSync(file) ? readBytes(file, MAX_PICTURE_BYTES).toString('base64') : '';
    if (known < 0)
      this.#images.set(
        file,
        html`<image id="${id}" width="${width}" height="${height}" href="data:image/jpeg;base64,${bytes}"/>`,
      );
    return id;
  }

  show(file: string, size: Size, outer = html``): Markup {
    return html`<svg viewBox="0 0 ${size.width} ${size.height}" ${outer}><use href="#${this.#idOf(file, size)}"/></svg>`;
  }

  get definitions(): Markup {
    return html`<svg width="0" height="0" aria-hidden="true"><defs>${[...this.#images.values()]}</defs></svg>`;
  }
}

const nameOf = ({ caption, icon, role, kind }: Control): string => caption || (icon ? `icon:${icon}` : role || kind);

const linkTo = ({ id, name }: Screen): Markup => html`<a href="#s${id}">${name}</a>`;

function findingCard({ folder, map, baseline }: Report, pictures: Pictures, finding: Finding): Markup {
  const { number, kind, text, size, lines, count, reproduced, trigger } = finding;
  const isKnown = baseline?.comparison.known.has(finding);
  const way = [...wayOf(map, finding), ...(trigger ? [trigger] : [])].flatMap((move) => controlOf(map, move) ?? []);
  const clip = folder.finding(finding, 'webp');
  const proof = reproduced
    ? 'Its flow reproduced it.'
    : reproduced === false
      ? 'Its flow did not reproduce it.'
      : 'Its flow has not been replayed.';
  return html`<article id="f${number}" class="${isKnown ? '' : 'failed'}"><header><span class="tag ${isKnown ? 'faint' : 'bad'}">${kind}</span>
<h3>${linkTo(screenIn(map, finding.screen))}</h3><small>${fields(isKnown && 'also in the baseline', count > 1 && `seen ${count} times`, `#${number}`)}</small></header>
<div class="pair"><figure tabindex="0">${pictures.show(folder.finding(finding, 'jpg'), size)}</figure>
<div><p><b>${text}</b></p><p>${['Start', ...way.filter(({ kind }) => kind !== 'wait').map(nameOf)].join(' → ')}</p>
<p><code>tapsight flow run ${relative(map.target.cwd, folder.finding(finding, 'yaml'))}</code><br><small>${proof}</small></p>
${lines.length > 0 && html`<pre>${lines.join('\n')}</pre>`}
${existsSync(clip) && clipFigure(`data:image/webp;base64,${readBytes(clip, MAX_PICTURE_BYTES).toString('base64')}`)}</div></div></article>`;
}

function fateOf({ map, priorities }: Report, screen: Screen, control: Control): Markup {
  const { outcome, silences, tries } = control;
  const held = priorities.held(screen, control);
  if (held) return html`<span class="warn">held back: ${held}</span>`;
  if (typeof outcome?.to === 'number' && outcome.to !== screen.id) return html`→ ${linkTo(screenIn(map, outcome.to))}`;
  const fate = { ended: 'ends the app', outside: 'leads out, or changes every screen' }[String(outcome?.to)];
  return html`<span class="faint">${fate ?? (tries === 0 ? 'not tried' : silences > 0 ? 'no effect' : 'stays here')}</span>`;
}

function screenCard(report: Report, pictures: Pictures, screen: Screen): Markup {
  const shown = screen.controls.filter(
    ({ role, isInherited, tries }) => tries > 0 || (role && role !== 'text' && !isInherited),
  );
  return html`<article id="s${screen.id}"><h3>${screen.name}</h3><div class="pair">
<figure tabindex="0">${pictures.show(report.folder.picture(screen), screen.size)}</figure>
<ul>${shown.map((control) => html`<li>${nameOf(control)} ${fateOf(report, screen, control)}</li>`)}</ul></div></article>`;
}

const STATUSES = { gone: 'gone', unreached: 'not reached in this run', new: 'new', changed: 'changed' };

function differenceCard(
  { folder }: Report,
  old: Run,
  pictures: Pictures,
  { status, was, is, added, removed }: Difference,
): Markup {
  const side = (from: RunFolder, screen: Screen | undefined, title: string, texts: readonly string[]): Markup =>
    html`<figure tabindex="0"><figcaption>${title}${screen && `: ${screen.name}`}</figcaption>
${screen && pictures.show(from.picture(screen), screen.size)}<p>${texts.join(' · ')}</p></figure>`;
  return html`<article><header><span class="tag ${status === 'new' ? 'good' : 'warn'}">${STATUSES[status]}</span><h3>${is ? linkTo(is) : was?.name}</h3></header>
<div class="pair">${side(old.folder, was, 'Baseline', removed)}${side(folder, is, 'This run', added)}</div></article>`;
}

export function pageOf(report: Report): string {
  const { folder, map, data, baseline } = report;
  const pictures = new Pictures();
  const isKnown = (finding: Finding): number => Number(baseline?.comparison.known.has(finding) ?? false);
  const findings = inOrder(map.findings).sort((a, b) => isKnown(a) - isKnown(b));
  const thumbnail = (screen: Screen, width: number, height: number): Markup =>
    pictures.show(folder.picture(screen), screen.size, html`width="${width}" height="${height}"`);
  const title = `Exploration of ${map.target.url ?? map.screens[map.start]?.name ?? map.app}`;
  const facts = fields(
    counted(map.screens.length, 'screen'),
    `${data.controls.tried} of ${counted(data.controls.found, 'control')} tried`,
    `${counted(map.actions, 'action')} in ${secondsOf(map.ms)}`,
    map.isComplete ? 'nothing left to try' : 'stopped with more to try',
    `tapsight ${map.tapsight}`,
  );
  const main = html`<h1>${title}</h1><p class="faint">${facts}</p>
<h2 id="findings">${findings.length > 0 ? counted(findings.length, 'finding') : 'No findings'}</h2>
${findings.map((finding) => findingCard(report, pictures, finding))}
${
  baseline &&
  html`<h2 id="baseline">${counted(baseline.comparison.differences.length, 'difference')} from the baseline</h2>
${baseline.comparison.differences.map((difference) => differenceCard(report, baseline, pictures, difference))}`
}
<h2 id="map">Map</h2>${graphOf(map, thumbnail)}
<h2 id="held">${data.heldBack.length} held back</h2>
${
  data.heldBack.length > 0 &&
  html`<table><tr><th>Screen</th><th>Control</th><th>Why</th></tr>
${data.heldBack.map(({ screen, control, reason }) => html`<tr><td>${screen}</td><td>${control}</td><td>${reason}</td></tr>`)}</table>
<p class="faint">--press TEXT lets one of them be pressed.</p>`
}
<h2 id="screens">Screens</h2>${map.screens.map((screen) => screenCard(report, pictures, screen))}`;
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title><style>${STYLE}${OWN_STYLE}</style>
<nav><a href="#findings"><b>Findings</b></a>
${findings.map((finding) => html`<a href="#f${finding.number}" class="${isKnown(finding) ? '' : 'failed'}"><span>${finding.kind}: ${screenIn(map, finding.screen).name}</span></a>`)}
${baseline && html`<a href="#baseline"><b>Baseline</b></a>`}<a href="#map"><b>Map</b></a><a href="#held"><b>Held back</b></a><a href="#screens"><b>Screens</b></a>
${map.screens.map(({ id, name }) => html`<a href="#s${id}"><span>${name}</span></a>`)}</nav>
<main>${main}${pictures.definitions}</main></html>
`.source;
}
