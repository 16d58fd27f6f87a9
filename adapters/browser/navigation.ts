// Opening pages, and going through a tab's history.
import type { Apps, History } from '../../src/core/adapter.ts';
import { hasCode, TapsightError } from '../../src/core/errors.ts';
import { pageUrl, shownUrl } from './addresses.ts';
import type { Channel } from './connection.ts';
import { fenceIn } from './fence.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

/** The browser as a process. */
export interface Owner {
  readonly pid: number;
  /** Whether this session started it. The tabs of one that it attached to are somebody's work. */
  readonly isOurs: boolean;
  /** How it ended; undefined while it runs. */
  exit(): string | undefined;
  quit(): Promise<void>;
}

async function navigate(tab: Tab, url: string): Promise<void> {
  tab.visits += 1;
  await tab.prepareToLeave();
  // A slow server is no failure: the look that follows says that the page is still loading.
  const going = tab.channel.send('Page.navigate', { url }).catch((error) => {
    if (!hasCode(error, 'APP_UNRESPONSIVE')) throw error;
  });
  const { errorText, isDownload } = (await tab.unlessDialog(going)) ?? {};
  // A page that comes with an error status and no body is still the server's answer.
  if (!errorText || isDownload || errorText === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE') return;
  throw new TapsightError('ACTION_FAILED', `${shownUrl(url)} could not be opened: ${errorText}.`, {
    hint: 'Check the address, and that its server is running.',
    details: { reason: errorText },
  });
}

export function createApps(tabs: Tabs, owner: Owner): Apps {
  const opened = new Set<string | undefined>();
  return {
    async launch() {
      throw new TapsightError('NOT_SUPPORTED', 'The browser device cannot launch programs.', {
        hint: 'Use `open URL`, or `launch --device desktop`.',
      });
    },
    async open(wanted, { newWindow, home }) {
      const url = pageUrl(wanted);
      const [front] = tabs.all;
      const mayReplace = front && !newWindow && (owner.isOurs || opened.has(front.id) || opened.has(front.openerId));
      const ordinary = async (): Promise<Tab> => (mayReplace ? front : ((await tabs.create()) ?? tabs.front));
      const tab = await (home === undefined ? ordinary() : tabs.createPrivate(!newWindow));
      opened.add(tab.id);
      await tabs.focus(tab);
      await tab.dialog?.press('Escape');
      await navigate(tab, url);
      return { pid: owner.pid, exit: owner.exit, owns: () => true };
    },
    async isRunning(pid) {
      if (pid !== owner.pid) return false;
      // A browser with no tab left has no reason to go on holding memory.
      if (owner.isOurs && tabs.all.length === 0) await owner.quit();
      return owner.exit() === undefined;
    },
    kill: () => owner.quit(),
  };
}

export const createHistory = (tabs: Tabs, browser: Channel): History => ({
  fence: (window) => fenceIn(browser, tabs.of(window).id, tabs.of(window).measures.url),
  async go(window, way) {
    const tab = tabs.of(window);
    await tab.prepareToLeave();
    if (way === 'reload') {
      await tab.unlessDialog(tab.channel.send('Page.reload'));
      return true;
    }
    const { entries, currentIndex } = await tab.channel.send('Page.getNavigationHistory');
    const index = currentIndex + (way === 'back' ? -1 : 1);
    const entry = entries[index];
    // Every tab starts out blank, which is no page to go back to.
    if (!entry || (index === 0 && entry.url === 'about:blank')) return false;
    await tab.unlessDialog(tab.channel.send('Page.navigateToHistoryEntry', { entryId: entry.id }));
    return true;
  },
});
