// The two privacy permissions: whether they are granted, asking for them, and the program that they are granted to.
import { declareIn } from '../../desktop/native.ts';
import { pathOf, type Ref, withOption } from './foundation.ts';

const [cg, services] = [declareIn(pathOf('CoreGraphics')), declareIn(pathOf('ApplicationServices'))];
const system = declareIn('/usr/lib/libSystem.B.dylib');

export const mayControl = services<() => boolean>('bool AXIsProcessTrusted(void)');
export const mayRecord = cg<() => boolean>('bool CGPreflightScreenCaptureAccess(void)');

const requestControl = services<(options: Ref) => boolean>('bool AXIsProcessTrustedWithOptions(void *)');
const requestRecording = cg<() => boolean>('bool CGRequestScreenCaptureAccess(void)');
/** A private function. No public one says which process macOS checks the permissions of. */
const responsibleFor = system<(pid: number) => number>('int responsibility_get_pid_responsible_for_pid(int)');
const programOf = system<(pid: number, path: Uint8Array, size: number) => number>(
  'int proc_pidpath(int, _Out_ uint8_t *, uint32_t)',
);

/** The value of kAXTrustedCheckOptionPrompt. */
const PROMPT = 'AXTrustedCheckOptionPrompt';
/** PROC_PIDPATHINFO_MAXSIZE. */
const MAX_PATH = 4096;

/** Shows the system's prompts, and does not wait for an answer. System Settings lists a program only once it has asked. */
export function requestPermissions(): void {
  if (!mayControl()) withOption(PROMPT, requestControl);
  if (!mayRecord()) requestRecording();
}

/** Usually a terminal or an editor. It is node itself under an app that disclaims its children, as Claude Desktop does. */
export function responsibleProgram(): string | undefined {
  try {
    const [pid, path] = [responsibleFor(process.pid), Buffer.alloc(MAX_PATH)];
    const length = pid > 0 ? programOf(pid, path, MAX_PATH) : 0;
    return length > 0 ? path.toString('utf8', 0, length) : undefined;
  } catch {
    return undefined;
  }
}
