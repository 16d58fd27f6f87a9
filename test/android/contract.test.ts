import { describeContract } from '../contract/suite.ts';
import { FORM, GAME } from './rig/phone.ts';
import { onePhone, type Rig } from './rig/suite.ts';

let rig: Rig;
onePhone((ready) => (rig = ready));

describeContract('Android with its stock tools', {
  start: async () => rig.bench.cli(),
  game: (cli) => rig.phone.launch(cli, GAME),
  form: (cli) => rig.phone.launch(cli, FORM),
  quit: (cli) => cli.ok('close-app'),
  lacks: ['hangul', 'held keys'],
});
