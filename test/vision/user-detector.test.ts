import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { shippedFile } from '../../vision/onnx.ts';
import { createReader } from '../../vision/reader.ts';
import { redDetector, SIDE, SQUARE } from './support/red-detector.ts';
import { draw, words } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

async function detectWith(contents: Uint8Array | string, parts: string[], areas?: [typeof RED]) {
  const folder = scratchFolder();
  const detector = join(folder, 'detector.onnx');
  await writeFile(detector, contents);
  const picture = await draw(parts, 1, { width: 2 * SIDE, height: 1.5 * SIDE });
  return createReader({ modelsFolder: folder }).detect(picture, { detector, areas });
}

/** The picture is twice the network's input, so this is one of its squares. */
const RED = { x: 4 * SQUARE, y: 2 * SQUARE, width: 2 * SQUARE, height: 2 * SQUARE };
const redSquare = `<rect x="${RED.x}" y="${RED.y}" width="${RED.width}" height="${RED.height}" fill="#e01010"/>`;

describe("a user's own detector", { timeout: 60_000 }, () => {
  it("gives the controls, in the picture's pixels, and they still get their captions", async () => {
    const regions = await detectWith(redDetector(), [redSquare, words('Launch', 365, 245), words('Ready', 40, 60)]);
    expect(regions).toMatchObject([
      { kind: 'text', text: 'Ready' },
      { kind: 'control', text: 'Launch', bounds: RED },
    ]);
  });

  it('sees only the area that was asked for', async () => {
    const regions = await detectWith(redDetector(), [redSquare], [{ x: 0, y: 0, width: SIDE, height: SIDE }]);
    expect(regions).toEqual([]);
  });

  it('is refused when the file is not ONNX', async () => {
    await expect(detectWith('not a network', [])).rejects.toMatchObject({
      code: 'MODEL_UNAVAILABLE',
      hint: expect.stringContaining('[1, 3, height, width]'),
    });
  });

  it.each([
    ['is missing', '/nowhere/detector.onnx', 'nowhere'],
    ['takes another input', shippedFile('#models/detector.onnx'), 'its input is not one RGB picture'],
  ])('is refused when it %s', async (_, detector, cause) => {
    const detecting = createReader({ modelsFolder: scratchFolder() }).detect(await draw([]), { detector });
    await expect(detecting).rejects.toMatchObject({
      code: 'MODEL_UNAVAILABLE',
      message: expect.stringContaining(cause),
    });
  });
});
