// The permissions, against a stand-in for macOS that lists a program only once it has asked, as System Settings does.
import { beforeEach, expect, test, vi } from 'vitest';
import { macDesktop } from '../../../adapters/macos/adapter.ts';
import { checkPermission } from '../../../adapters/macos/permissions.ts';
import type { DeviceRequest } from '../../../src/core/driver.ts';

const mac = vi.hoisted(() => ({ granted: [] as string[], listed: [] as string[], responsible: '' }));

vi.mock('../../../adapters/desktop/native.ts', () => {
  const RESPONSIBLE_PID = 4711;
  const functions: Record<string, (...args: never[]) => unknown> = {
    AXIsProcessTrusted: () => mac.granted.includes('Accessibility'),
    CGPreflightScreenCaptureAccess: () => mac.granted.includes('Screen Recording'),
    AXIsProcessTrustedWithOptions: (options: Record<string, boolean>) =>
      options.AXTrustedCheckOptionPrompt && mac.listed.push('Accessibility'),
    CGRequestScreenCaptureAccess: () => mac.listed.push('Screen Recording'),
    responsibility_get_pid_responsible_for_pid: () => (mac.responsible ? RESPONSIBLE_PID : -1),
    proc_pidpath: (pid: number, path: Buffer) => (pid === RESPONSIBLE_PID ? path.write(mac.responsible) : 0),
    sel_registerName: (name: string) => name,
    objc_msgSend: (_: unknown, selector: string, value: unknown, key: string) =>
      selector === 'dictionaryWithObject:forKey:' ? { [key]: value } : value,
  };
  const declare = (prototype: string) => functions[/(\w+)\(/.exec(prototype)?.[1] ?? ''] ?? (() => null);
  return { declareIn: () => declare, libraryAt() {} };
});

// The helper's calls run in this process.
vi.mock('../../../adapters/desktop/helper.ts', () => {
  let served: Record<string, () => unknown> = {};
  class Helper {
    call = async (_: number, name: string) => served[name]?.();
    stop() {}
  }
  return { Helper, serve: (calls: typeof served) => (served = calls) };
});
await import('../../../adapters/macos/blocking.ts');

beforeEach(() => void Object.assign(mac, { granted: [], listed: [], responsible: '' }));

test.each([
  [[], ['Accessibility', 'Screen Recording']],
  [['Accessibility'], ['Screen Recording']],
  [['Accessibility', 'Screen Recording'], []],
])('with %j granted, opening the desktop asks for %j', async (granted, asked) => {
  mac.granted = granted;
  await (await macDesktop.open({ env: {}, folder: '' } as DeviceRequest)).close();
  expect(mac.listed).toEqual(asked);
});

test.each([
  ['/Applications/iTerm.app/Contents/MacOS/iTerm2', 'Turn on "iTerm" (/Applications/iTerm.app) in'],
  ['/opt/homebrew/Cellar/node/22.1.0/bin/node', 'Turn on "node" (/opt/homebrew/Cellar/node/22.1.0/bin/node) in'],
  ['', `under Claude Desktop, that is ${process.execPath}`],
])('the hint names the program that holds the grant: %s', (responsible, words) => {
  mac.responsible = responsible;
  expect(checkPermission('Accessibility', false).fix).toContain(words);
});
