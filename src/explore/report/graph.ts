// The map as a graph of thumbnails.
import { Graph, layout } from '@dagrejs/dagre';
import type { Point } from '../../core/geometry.ts';
import { html, type Markup } from '../../trace/markup.ts';
import type { AppMap, Screen } from '../map/format.ts';
import { asSeen, routesFrom } from '../map/routes.ts';

const NODE = { width: 168, height: 126, caption: 20 };
const LABEL = { letters: 16, letterWidth: 6.5, height: 14 };
/** Beyond the first way to each screen, only so many more for each are drawn. A bar of tabs would hide all else. */
const MORE_EDGES = 0.5;
const MARGIN = 10;

const shortened = (text: string, most: number): string =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join('')}…` : text;

interface Edge {
  readonly from: number;
  readonly to: number;
  readonly label: string;
  readonly isFirst: boolean;
}

/** The shortest way to each screen, and other ways between screens that are not joined yet. */
function edgesOf({ screens, start }: AppMap): Edge[] {
  const first = [...routesFrom(screens, start, asSeen).values()].flatMap(({ hops }) => hops.slice(-1));
  const edges = new Map<string, Edge>();
  const add = (from: number, to: number, label: string, isFirst: boolean): void => {
    const key = [from, to].sort().join();
    if (!edges.has(key)) edges.set(key, { from, to, label: shortened(label, LABEL.letters), isFirst });
  };
  for (const { screen, control, to } of first) add(screen.id, to, control.caption || (control.icon ?? ''), true);
  for (const screen of screens) {
    for (const control of screen.controls) {
      const to = asSeen(screen, control)?.to;
      if (to !== undefined && edges.size < first.length + MORE_EDGES * screens.length) add(screen.id, to, '', false);
    }
  }
  return [...edges.values()];
}

/** `picture` draws a screen at a size. */
export function graphOf(map: AppMap, picture: (screen: Screen, width: number, height: number) => Markup): Markup {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 36, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of map.screens) graph.setNode(`${id}`, { width: NODE.width, height: NODE.height + NODE.caption });
  const edges = edgesOf(map);
  for (const { from, to, label, isFirst } of edges) {
    const size = { width: label.length * LABEL.letterWidth, height: LABEL.height, labelpos: 'c' };
    graph.setEdge(`${from}`, `${to}`, { ...size, weight: isFirst ? 4 : 1 });
  }
  layout(graph);

  const drawEdge = ({ from, to, label, isFirst }: Edge): Markup => {
    const { points = [], x = 0, y = 0 } = graph.edge(`${from}`, `${to}`) as { points?: Point[] } & Partial<Point>;
    return html`<polyline class="${isFirst ? 'way' : 'way other'}" points="${points.map((at) => `${Math.round(at.x)},${Math.round(at.y)}`).join(' ')}"/>
${label && html`<text class="label" x="${x}" y="${y - 4}">${label}</text>`}`;
  };
  const drawNode = (screen: Screen): Markup => {
    const { x, y } = graph.node(`${screen.id}`) as Point;
    const isFaulty = map.findings.some((finding) => finding.screen === screen.id);
    return html`<a href="#s${screen.id}" class="${isFaulty ? 'node faulty' : 'node'}"><title>${screen.name}</title>
<g transform="translate(${x - NODE.width / 2} ${y - (NODE.height + NODE.caption) / 2})">${picture(screen, NODE.width, NODE.height)}
<rect width="${NODE.width}" height="${NODE.height}"/><text x="${NODE.width / 2}" y="${NODE.height + 15}">${shortened(screen.name, 24)}</text></g></a>`;
  };
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return html`<div class="graph"><svg width="${width}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Map of the screens">
<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></defs>
${edges.map(drawEdge)}${map.screens.map(drawNode)}</svg></div>`;
}
