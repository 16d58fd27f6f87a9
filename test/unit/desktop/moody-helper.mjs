import { serve } from '../../../dist/adapters/desktop/helper.js';

serve({
  pid: () => process.pid,
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  crash: () => process.kill(process.pid, 'SIGKILL'),
  refuse() {
    throw new RangeError('too far');
  },
});
