// Runs a Node script as PowerShell does: with an inheritable pipe that is none of the script's standard streams.
// It prints the script's output, and whether the pipe had closed by the script's end. If not, a reader would hang.
import { execFileSync } from 'node:child_process';
import { win32 } from './win32.mjs';

const [HANDLE_FLAG_INHERIT, ERROR_BROKEN_PIPE] = [1, 109];
const kernel32 = win32('kernel32');
const [reading, writing] = [[0], [0]];

kernel32('int CreatePipe(_Out_ intptr_t *, _Out_ intptr_t *, void *, uint32_t)')(reading, writing, null, 0);
kernel32('int SetHandleInformation(intptr_t, uint32_t, uint32_t)')(
  writing[0],
  HANDLE_FLAG_INHERIT,
  HANDLE_FLAG_INHERIT,
);
const output = execFileSync(process.execPath, process.argv.slice(2), { encoding: 'utf8', timeout: 60_000 });
kernel32('int CloseHandle(intptr_t)')(writing[0]);

const peek = kernel32('int PeekNamedPipe(intptr_t, void *, uint32_t, void *, void *, void *)');
const lastError = kernel32('uint32_t GetLastError(void)');
const isPipeClosed = !peek(reading[0], null, 0, null, null, null) && lastError() === ERROR_BROKEN_PIPE;
console.log(JSON.stringify({ output, isPipeClosed }));
