// The variables that point a program at an empty home folder, so that it neither reads nor changes the user's data.
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../src/core/adapter.ts';

function foldersIn(home: string): Record<string, string> {
  if (process.platform === 'win32') {
    const data = join(home, 'AppData');
    return { HOME: home, USERPROFILE: home, APPDATA: join(data, 'Roaming'), LOCALAPPDATA: join(data, 'Local') };
  }
  return {
    HOME: home,
    // Cocoa ignores HOME.
    ...(process.platform === 'darwin' && { CFFIXED_USER_HOME: home }),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(home, '.local', 'share'),
    XDG_STATE_HOME: join(home, '.local', 'state'),
    XDG_CACHE_HOME: join(home, '.cache'),
  };
}

/** What the program needs from the real home in order to start at all. */
function keptFrom(env: Env): Env {
  const real = env.HOME ?? homedir();
  if (process.platform === 'win32')
    return { PYTHONUSERBASE: env.PYTHONUSERBASE ?? join(env.APPDATA ?? real, 'Python') };
  if (process.platform !== 'linux') return {};
  return {
    XAUTHORITY: env.XAUTHORITY ?? join(real, '.Xauthority'),
    PYTHONUSERBASE: env.PYTHONUSERBASE ?? join(real, '.local'),
    // GNOME's settings would go over the session bus, to a service that writes them in the real home.
    GSETTINGS_BACKEND: 'keyfile',
  };
}

/** Makes the folders, and returns the variables to add to `env`. */
export function privateHome(home: string, env: Env): Env {
  const folders = foldersIn(home);
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return { ...keptFrom(env), ...folders };
}
