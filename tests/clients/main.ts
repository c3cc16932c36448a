import assert from 'node:assert/strict';
import { after, before, describe } from 'node:test';
import { clientTests } from './real/clients';
import { devToolsTests } from './real/devtools';
import { mcpTests } from './real/mcp';
import { packageTests } from './real/packages';
import { reachTests } from './real/reach';
import { Rig } from './real/Rig';
import { callTests } from './typescript/calls';
import { folderTests } from './typescript/folders';
import { forwardTests } from './typescript/forward';
import { retryTests } from './typescript/retries';
import { screenTests } from './typescript/screens';
import { streamTests } from './typescript/streams';
import { toolTests } from './typescript/tools';

function onRealServer(rig: Rig, ...parts: ((rig: Rig) => void)[]): void {
  before(() => rig.start());
  after(() => rig.stop());
  for (const addTests of parts) addTests(rig);
}

// tests/Tiers.cmake makes a test of each group.
const groups: Record<string, () => void> = {
  mock: () => {
    const parts = [callTests, folderTests, forwardTests, retryTests, screenTests, streamTests, toolTests];
    for (const addTests of parts) addTests();
  },
  // The calls use the Python client that the first tests install.
  packages: () => onRealServer(new Rig(), packageTests, clientTests),
  mcp: () => onRealServer(new Rig({ browserOpen: true }), mcpTests),
  reach: () => onRealServer(new Rig({ browserOpen: true }), devToolsTests, reachTests),
};

const name = process.argv[2] ?? '';
const group = groups[name];
assert.ok(group, `The groups are: ${Object.keys(groups).join(', ')}`);
void describe(name, group);
