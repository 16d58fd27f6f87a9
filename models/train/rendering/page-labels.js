// @ts-nocheck: the project is checked without the browser's types.
// Runs in the training pages. Writes the box of every control and of every line's ink into the page, as JSON.
const [TEXT, CONTROL, EITHER] = [0, 1, 2];

/** @param {Text} node @param {CanvasRenderingContext2D} pen */
function linesOf(node, pen) {
  const range = node.ownerDocument.createRange();
  /** @type {{ text: string, left: number, right: number, top: number }[]} */
  const lines = [];
  for (let index = 0; index < node.length; index++) {
    range.setStart(node, index);
    range.setEnd(node, index + 1);
    const { left, right, top, width } = range.getBoundingClientRect();
    const character = node.data.charAt(index);
    const line = lines.at(-1);
    if (width === 0 || character === ' ') continue;
    if (line && Math.abs(line.top - top) < 3) Object.assign(line, { text: line.text + character, right });
    else lines.push({ text: character, left, right, top });
  }
  return lines.map(({ text, left, right, top }) => {
    const ink = pen.measureText(text);
    const baseline = top + ink.fontBoundingBoxAscent;
    return [left, baseline - ink.actualBoundingBoxAscent, right, baseline + ink.actualBoundingBoxDescent, TEXT];
  });
}

/** @param {Document} page */
function labelsOf(page) {
  const pen = page.createElement('canvas').getContext('2d');
  const labels = [...page.querySelectorAll('[data-label]')].map((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, right, bottom, element.getAttribute('data-label') === 'control' ? CONTROL : EITHER];
  });
  for (const span of page.querySelectorAll('.words')) {
    if (!pen || !span.firstChild) continue;
    const { fontStyle, fontWeight, fontSize, fontFamily } = getComputedStyle(span);
    pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    labels.push(...linesOf(/** @type {Text} */ (span.firstChild), pen));
  }
  return labels;
}

addEventListener('load', async () => {
  const pages = [...document.querySelectorAll('iframe')].flatMap((frame) => frame.contentDocument ?? []);
  await Promise.all(pages.map((page) => page.fonts.ready));
  document.title = JSON.stringify(pages.map(labelsOf));
});
