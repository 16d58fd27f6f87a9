import { describeContract } from '../contract/suite.ts';
import { Fixture } from '../rig/fixture.ts';
import { startOverXa11y } from './rig.ts';

describeContract('The tree over xa11y', {
  start: startOverXa11y,
  game: (cli) => Fixture.launch(cli, 'game.py'),
  form: (cli) => Fixture.launch(cli, 'form.py'),
  quit: (cli) => cli.ok('close-app', '--force'),
});
