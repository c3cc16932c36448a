import { after, before, describe } from 'node:test';
import { accountTests } from './account';
import { controlTests } from './control';
import { historyTests } from './history';
import { keyboardTests } from './keyboard';
import { linkTests } from './links';
import { outageTests } from './outage';
import { proxyTests } from './proxy';
import { creationTests, deletionTests } from './screens';
import { Rig } from './support/Rig';

// A boot takes most of a minute under emulation, so the tests share one screen, and run in this order.
void describe('browser', () => {
  const rig = new Rig();
  before(() => rig.start());
  after(() => rig.stop());

  creationTests(rig);
  accountTests(rig);
  controlTests(rig);
  keyboardTests(rig);
  linkTests(rig);
  historyTests(rig);
  proxyTests(rig);
  outageTests(rig);
  deletionTests(rig);
});
