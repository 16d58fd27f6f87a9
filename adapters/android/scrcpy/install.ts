// Turning the fast path on and off. Only the user's own command does either, and nothing is installed on the device.
import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import type { Companion, Env } from '../../../src/core/adapter.ts';
import type { Fetch } from '../../../src/core/download.ts';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import type { Phone } from '../adb/phone.ts';
import { sh, tempFile } from '../adb/script.ts';
import { Control } from './control.ts';
import type { FastPath } from './fast-path.ts';
import { downloadJar, type Jar, keptJarIn, offSwitchIn, ownJar, RELEASE, readJar } from './jar.ts';

/** tapsight 0.1.0 installed Appium's server, and wrote this file to tell it from one that Appium itself installed. */
const APPIUM_MARK = tempFile('tapsight-appium');
const APPIUM_PACKAGES = ['io.appium.uiautomator2.server.test', 'io.appium.uiautomator2.server'];

async function removeAppium(phone: Phone): Promise<void> {
  if ((await phone.run('test', sh`test -e ${APPIUM_MARK}`)).status !== 0) return;
  // With no user named, this lists every user's packages, and fails at Samsung's Secure Folder.
  const installed = await phone.text('pm list', sh`cmd package list packages --user 0 io.appium`);
  for (const name of APPIUM_PACKAGES.filter((each) => installed.includes(`package:${each}\n`))) {
    await phone.text('pm uninstall', sh`cmd package uninstall ${name}`);
  }
  await phone.text('rm', sh`rm -f ${APPIUM_MARK}`);
}

export function createCompanion(phone: Phone, fastPath: FastPath, lastingFolder: string): Companion {
  const [kept, offSwitch] = [keptJarIn(lastingFolder), offSwitchIn(lastingFolder)];

  /** Runs it once, so that one that does not work replaces none that does. */
  async function tried(jar: Jar): Promise<Jar> {
    const control = await Control.start(phone, jar).catch(async (error: unknown) => {
      const message = `${jar.source} did not start on ${phone.serial}: ${messageOf(error)}`;
      const hint = `Without --from, \`android install\` downloads version ${RELEASE.version}. tapsight also works without the fast path.`;
      throw await phone.explain(
        'scrcpy',
        new TapsightError('ACTION_FAILED', message, { hint, details: { reason: 'install' } }),
      );
    });
    await control.close();
    return jar;
  }

  async function ownOrFetched(env: Env, fetch: Fetch, signal: AbortSignal): Promise<Jar> {
    const path = ownJar(env);
    const own =
      path &&
      (await readJar(path)
        .then(tried)
        .catch(() => undefined));
    return own || tried(await downloadJar(fetch, signal));
  }

  return {
    async install({ from, env, fetch, signal }) {
      const jar = from === undefined ? await ownOrFetched(env, fetch, signal) : await tried(await readJar(from));
      // Another session may be reading the old one.
      const draft = `${kept}.${randomUUID()}`;
      await writeFile(draft, jar.bytes);
      await rename(draft, kept);
      await rm(offSwitch, { force: true });
      await fastPath.stop();
      await fastPath.require("scrcpy's server was saved, but does not start.", 'install');
      return `scrcpy's server ${jar.version}`;
    },
    async remove() {
      await writeFile(offSwitch, '');
      await rm(kept, { force: true });
      await fastPath.stop();
      await removeAppium(phone);
    },
  };
}
