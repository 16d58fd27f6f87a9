// On Linux, onnxruntime-node's `postinstall` downloads CUDA libraries from outside the registry, and fails offline.
// tapsight uses only the CPU. npm runs every `preinstall` before any `postinstall`, so this one empties that script.
// The package is installed under an alias, so a copy that the user's own project depends on is not changed.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { sep } from 'node:path';

const ALIAS = 'tapsight-onnxruntime';

try {
  const script = createRequire(import.meta.url).resolve(`${ALIAS}/script/install.js`);
  // pnpm links an alias to the one copy that everyone shares.
  if (script.split(sep).includes(ALIAS)) {
    // Removed first, since it may be a hard link into a cache.
    rmSync(script);
    writeFileSync(script, '// Emptied by tapsight, which needs no CUDA libraries.\n');
  }
} catch {
  // The package is not unpacked yet, as in a checkout, where .npmrc skips the download. The install can go on.
}
