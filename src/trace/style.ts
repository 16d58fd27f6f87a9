import { Markup } from './markup.ts';

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2028; --faint: #5d6775; --line: #dce0e6;
  --good: #17753a; --bad: #c4262e; --warn: #8f5c00; --aim: #ff2d8a; }
@media (prefers-color-scheme: dark) { :root { --page: #12151a; --card: #1b2028; --ink: #e6e9ee; --faint: #9aa4b2;
  --line: #313945; --good: #58c77e; --bad: #ff7b81; --warn: #e3b341; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif;
  display: grid; grid-template-columns: 290px minmax(0, 1fr); overflow-wrap: anywhere; }
nav { position: sticky; top: 0; height: 100vh; overflow: auto; padding: 16px 0; background: var(--card);
  border-right: 1px solid var(--line); }
nav a { display: flex; align-items: baseline; gap: 8px; padding: 3px 14px; color: inherit; text-decoration: none; white-space: nowrap;
  border-left: 3px solid transparent; }
nav a:hover { background: var(--page); }
nav a.failed { border-color: var(--bad); color: var(--bad); }
nav a span { flex: 1; overflow: hidden; text-overflow: ellipsis; }
nav h3 { margin: 12px 17px 2px; font-size: 12px; color: var(--faint); }
main { padding: 20px 28px 50vh; max-width: 1400px; }
h1 { margin: 0; font-size: 22px; }
h2 { margin: 0; font: 600 14px/1.6 ui-monospace, monospace; }
p { margin: 6px 0; }
small, figcaption, .faint { color: var(--faint); }
article, table { margin-top: 14px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
article { padding: 12px 16px; scroll-margin-top: 14px; }
article.failed { border-left: 4px solid var(--bad); }
article:target { outline: 2px solid var(--faint); }
article header { display: flex; gap: 4px 10px; align-items: baseline; flex-wrap: wrap; }
article header small:last-child { margin-left: auto; }
table { width: 100%; border-spacing: 0; padding: 6px 8px; text-align: left; }
td, th { padding: 3px 8px; vertical-align: top; }
.tag { padding: 0 8px; border: 1px solid; border-radius: 10px; font-size: 12px; white-space: nowrap; }
.good { color: var(--good); } .bad, .bad a { color: var(--bad); } .warn { color: var(--warn); }
ul { margin: 8px 0 0; padding: 0; list-style: none; font: 12px/1.6 ui-monospace, monospace; columns: 2 340px; }
.frames { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; margin-top: 10px; }
figure { margin: 0; cursor: zoom-in; outline: none; }
figure:focus { grid-column: 1 / -1; cursor: default; }
figure svg { display: block; width: 100%; max-height: 420px; background: var(--page); border: 1px solid var(--line); }
figure:focus svg { max-height: 92vh; }
svg rect, svg circle, svg polyline { fill: none; vector-effect: non-scaling-stroke; }
.aim * { stroke: var(--aim); stroke-width: 3; }
.aim circle { fill: #ff2d8a40; }
.marks rect { stroke: #00b7ff; }
.marks text { fill: #fff; stroke: #004a70; stroke-width: .28em; paint-order: stroke; font-weight: 700;
  text-anchor: end; }
.marks rect { pointer-events: all; }
.marks text { pointer-events: none; }
.dense g:not(:hover) rect { stroke-opacity: .3; }
.dense g:not(:hover) text { display: none; }
.clip { display: block; max-width: 100%; max-height: 420px; border: 1px solid var(--line); }
figure:focus .clip { width: 100%; max-height: 92vh; object-fit: contain; }
body:has(#marks:not(:checked)) .marks { display: none; }
body:has(#failures:checked) article:not(.failed) { display: none; }
label { margin-right: 16px; }
@media (max-width: 800px), print { body { display: block; } nav { display: none; } main { padding: 12px; } }
`);
