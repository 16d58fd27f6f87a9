// Keeps the screen on while the phone charges. A script on the phone restores the setting, even if the cable is pulled.
import type { AdbShellProtocolProcess } from '@yume-chan/adb';
import { createQueue, within } from '../../../src/core/time.ts';
import { COMMAND_TIMEOUT_MS, type Phone } from '../adb/phone.ts';
import { inTurn, sh, tempFile } from '../adb/script.ts';
import { getSetting, putSetting } from '../adb/settings.ts';

const SETTING = 'stay_on_while_plugged_in';
/** BatteryManager's flags for mains, USB and wireless power. */
const ANY_POWER = 7;
/** Holds the user's value, so that the next session can restore it after a reboot has killed the script. */
const BACKUP = tempFile('tapsight-stay-awake');

/** Runs until it reads a line, or until adb hangs up. */
const SCRIPT = inTurn([
  sh`before=$(cat ${BACKUP} 2>/dev/null); [ -n "$before" ] || before=$(${getSetting('global', SETTING)})`,
  sh`[ "$before" -lt ${ANY_POWER} ] 2>/dev/null || exit 0`,
  sh`restore() { trap '' HUP; ${putSetting('global', SETTING, sh`"$before"`)}; rm -f ${BACKUP}; exit; }`,
  sh`trap restore HUP TERM; echo "$before" > ${BACKUP}`,
  putSetting('global', SETTING, ANY_POWER),
  sh`read -r line; restore`,
]);

async function end({ stdin, exited }: AdbShellProtocolProcess): Promise<void> {
  await Promise.race([stdin.getWriter().write(Buffer.from('\n')), exited]);
  await exited;
}

export class StayAwake {
  readonly #phone: Phone;
  readonly #oneAtATime = createQueue();
  #script: AdbShellProtocolProcess | undefined;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Never fails: a phone that refuses the setting only sleeps as usual, and looks then say so. */
  set(isOn: boolean): Promise<void> {
    return this.#oneAtATime(async () => {
      const script = this.#script;
      if (isOn === (script !== undefined)) return;
      const change = script ? end(script).then(() => undefined) : this.#phone.spawn(SCRIPT);
      this.#script = await within(COMMAND_TIMEOUT_MS, change, () => new Error()).catch(() => undefined);
    });
  }
}
