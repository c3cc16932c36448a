import assert from 'node:assert/strict';
import { after, before, describe } from 'node:test';
import { accountTests } from './account';
import { clipboardTests } from './clipboard';
import { connectionTests } from './connection';
import { controlTests } from './control';
import { fileTests } from './files';
import { historyTests } from './history';
import { hostTests } from './hosts';
import { keyboardTests } from './keyboard';
import { linkTests } from './links';
import { phoneTests } from './phone';
import { portTests } from './ports';
import { proxyTests } from './proxy';
import { savingTests } from './saving';
import { creationTests, deletionTests } from './screens';
import { secretTests } from './secrets';
import { isChromium } from './support/browsers';
import { Rig } from './support/Rig';
import { terminalTests } from './terminal';

// The tests of a group share a server, a browser and a screen, and run in this order.
const groups: Record<string, ((rig: Rig) => void)[]> = {
  // The first tests make the screen. One that has received a secret is forked without its memory from then on.
  pages: [creationTests, accountTests, hostTests, historyTests, secretTests, deletionTests],
  saving: [savingTests],
  control: [controlTests, linkTests, connectionTests, proxyTests],
  keyboard: [keyboardTests, clipboardTests, ...(isChromium ? [phoneTests] : [])],
  reach: [terminalTests, fileTests, portTests],
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);

for (const name of wanted) {
  const parts = groups[name];
  assert.ok(parts, `The groups are: ${Object.keys(groups).join(', ')}`);
  void describe(name, () => {
    const rig = new Rig();
    before(() => rig.start());
    after(() => rig.stop());
    for (const addTests of parts) addTests(rig);
  });
}
