// What is declared of Win32, held against mingw-w64's headers by a C compiler.
import { execFileSync, spawnSync } from 'node:child_process';
import koffi from 'koffi';
import { expect, test } from 'vitest';
import * as specimen from '../../adapters/windows/specimen/win32.ts';
import * as constants from '../../adapters/windows/win32/constants.ts';
import * as functions from '../../adapters/windows/win32/functions.ts';
import { SCALARS, STRUCTS } from '../../adapters/windows/win32/types.ts';
import { HEADERS } from './rig/set-up.ts';

const INCLUDES = ['windows', 'tlhelp32', 'dwmapi', 'shellscalingapi', 'shellapi', 'objbase', 'imm'];
/** Windows's headers keep `LONG` at 32 bits for a compiler whose `long` has 64. */
const AS_WINDOWS = [
  '-D_WIN32',
  '-D_WIN64',
  '-DWIN32_LEAN_AND_MEAN',
  '-D__declspec(x)=',
  '-D__cdecl=',
  '-D__stdcall=',
  '-fshort-wchar',
  '-fms-extensions',
];

/** The compiler's complaints. */
function compile(lines: readonly string[]): string[] {
  const own = execFileSync('gcc', ['-print-file-name=include'], { encoding: 'utf8' }).trim();
  const input = [...INCLUDES.map((name) => `#include <${name}.h>`), ...lines].join('\n');
  const options = ['-fsyntax-only', '-w', '-nostdinc', '-isystem', HEADERS, '-isystem', own, ...AS_WINDOWS];
  const { stderr } = spawnSync('gcc', [...options, '-xc', '-'], { input, encoding: 'utf8' });
  return stderr.split('\n').filter((line) => line.includes('error'));
}

const holds = (claim: string): string => `_Static_assert(${claim}, "${claim}");`;

test('a wrong claim is caught', () => {
  expect(compile([holds('sizeof(INPUT) == 28'), 'BOOL IsIconic(DWORD);'])).toHaveLength(2);
});

test('constants have their values', () => {
  const all = Object.entries({ ...constants, ...specimen.CONSTANTS });
  expect(compile(all.map(([name, value]) => holds(`(long long)(${name}) == ${value}LL`)))).toEqual([]);
});

test('types have their sizes, and members their places', () => {
  const members = STRUCTS.flatMap((struct) =>
    Object.values(koffi.type(struct).members ?? {}).flatMap(({ name, offset, type }) => {
      // INPUT's union has no name in C.
      const member = name === 'u' ? 'mi' : name;
      return [
        `__builtin_offsetof(${struct}, ${member}) == ${offset}`,
        `sizeof(((${struct} *)0)->${member}) == ${type.size}`,
      ];
    }),
  );
  const sizes = [...Object.keys(SCALARS), ...STRUCTS].map((name) => `sizeof(${name}) == ${koffi.sizeof(name)}`);
  expect(members).toContain('__builtin_offsetof(INPUT, mi) == 8');
  expect(compile([...sizes, ...members].map(holds))).toEqual([]);
});

test('functions have their prototypes', () => {
  const declared = Object.values({ ...functions, ...specimen }).flatMap((each) =>
    'declaration' in each ? String(each.declaration) : [],
  );
  expect(declared).toContain('UINT SendInput(UINT, INPUT *, int)');
  // GetMonitorInfoW takes the shorter struct or the longer one, and tells which by its size.
  const inC = declared.map(
    (prototype) => `${prototype.replace(/_(Out|Inout)_ /g, '').replace('MONITORINFOEXW', 'MONITORINFO')};`,
  );
  expect(compile(inC)).toEqual([]);
});
