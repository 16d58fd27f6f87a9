// Answering a file chooser. The page may open one from any element, for an input that is nowhere to be seen.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Uploads } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { poll } from '../../src/core/time.ts';
import type { Channel } from './connection.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

/** A page may ask its server something between the click and the chooser. */
const CHOOSER_MS = 3000;

interface Chooser extends Protocol.Page.FileChooserOpenedEvent {
  readonly channel: Channel;
}

async function catchChooser(channels: readonly Channel[], open: () => Promise<void>): Promise<Chooser | undefined> {
  let chooser: Chooser | undefined;
  const stops = channels.map((channel) =>
    channel.on('Page.fileChooserOpened', (event) => {
      chooser = { ...event, channel };
    }),
  );
  const intercept = (enabled: boolean): Promise<unknown> =>
    Promise.allSettled(channels.map((channel) => channel.send('Page.setInterceptFileChooserDialog', { enabled })));
  try {
    await intercept(true);
    await open();
    return await poll(async () => chooser, Boolean, { timeout: CHOOSER_MS });
  } finally {
    for (const stop of stops) stop();
    void intercept(false);
  }
}

/** Files are given by path. A browser that cannot read one would hand the page an empty file, with no error. */
async function requireReadable({ channel }: Tab, files: readonly string[]): Promise<void> {
  const expression = 'Object.assign(document.createElement("input"), { type: "file", multiple: true })';
  const { objectId = '' } = (await channel.send('Runtime.evaluate', { expression })).result;
  await channel.send('DOM.setFileInputFiles', { objectId, files: [...files] });
  const functionDeclaration = 'function () { return Array.from(this.files, (file) => file.size) }';
  const { result } = await channel.send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration,
    returnByValue: true,
  });
  const unseen = files.find((file, index) => statSync(file).size !== result.value?.[index]);
  if (unseen === undefined) return;
  throw new TapsightError('INVALID_FILE', `The browser cannot read ${unseen}. Nothing was sent.`, {
    hint: 'Put the file where the browser can read it at the same path. It may run on another machine, as another user, or as a snap, which cannot read /tmp or hidden folders.',
  });
}

export const createUploads = (tabs: Tabs): Uploads => ({
  async answer(window, files, open) {
    const tab = tabs.of(window);
    await requireReadable(tab, files);
    const { channel, backendNodeId, mode } = (await catchChooser(tab.channels, open)) ?? {};
    if (!channel || backendNodeId === undefined) {
      throw new TapsightError('ACTION_FAILED', 'The click did not open a file chooser, so no file was uploaded.', {
        hint: 'Target the file input, or the button that opens it.',
        details: { reason: 'no-chooser' },
      });
    }
    if (mode === 'selectSingle' && files.length > 1) {
      throw new TapsightError(
        'ACTION_FAILED',
        `The input accepts one file, not ${files.length}. No file was uploaded.`,
        {
          hint: 'Give one file.',
          details: { reason: 'one-file' },
        },
      );
    }
    tab.loading.stir();
    await tab.unlessDialog(channel.send('DOM.setFileInputFiles', { backendNodeId, files: [...files] }));
    return files.map((file) => basename(file));
  },
});
