// The folder of python/sample_folder.py.
import { execFileSync } from 'node:child_process';

export const sampleCounts = { entries: 10, size_bytes: 700_017 };

/** Runs a module of tests/clients/python, and returns what it prints. */
export function python(module: string, ...args: string[]): string {
  const options = { encoding: 'utf8', maxBuffer: 16 << 20 } as const;
  return execFileSync('/usr/bin/python3', ['-B', '-m', `tests.clients.python.${module}`, ...args], options);
}

export const describeFolder = (folder: string) => python('sample_folder', 'describe', folder);

/** Returns the new folder's description. */
export const makeSample = (folder: string) => python('sample_folder', 'make', folder);
