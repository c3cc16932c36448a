import { resolve } from 'node:path';
import { it } from 'node:test';
import type { Screen } from '../../../clients/typescript/src/index';
import type { Rig } from './Rig';

/** Returns the function that adds a test for each client. The Python half is the test of that name in `file`. */
export function testsInBoth(rig: Rig, file: string) {
  return (
    name: string,
    check: (screen: Screen) => Promise<void>,
    around = (work: () => Promise<unknown>) => work(),
  ) => {
    void it(`TypeScript: ${name}`, async () => {
      const screen = await rig.screen();
      await around(() => check(screen));
    });
    void it(`Python: ${name}`, async () => {
      const { id } = await rig.screen();
      const test = `OnScreen.test_${name.replaceAll(' ', '_')}`;
      await around(() => rig.run('/usr/bin/python3', '-B', resolve('tests/clients/real', file), id, test));
    });
  };
}
