import assert from 'node:assert/strict';
import { it } from 'node:test';
import { isPlain, joined, nameKey, parentOf, pathForName } from '../../dashboard/src/files/paths';

void it('going up ends at the root, on both systems', () => {
  const wayUp = (path?: string): string[] => (path ? [path, ...wayUp(parentOf(path))] : []);
  assert.deepEqual(wayUp('/home/a\\b/c/'), ['/home/a\\b/c/', '/home/a\\b', '/home', '/']);
  assert.deepEqual(wayUp('C:\\Users/user'), ['C:\\Users/user', 'C:\\Users', 'C:\\']);
});

void it('a name is joined with one separator', () => {
  const folders = ['/', '/tmp', '/odd\\', 'C:\\', 'C:\\Users'];
  assert.deepEqual(
    folders.map((folder) => joined(folder, 'a')),
    ['/a', '/tmp/a', '/odd\\/a', 'C:\\a', 'C:\\Users\\a'],
  );
});

void it('a typed name cannot lead out of its folder', () => {
  for (const name of ['a/b', '..', '.', ' ']) assert.throws(() => pathForName('/tmp', name), /A name cannot/);
  assert.throws(() => pathForName('C:\\', 'a\\b'), /slash/);
  assert.equal(pathForName('/tmp', 'a\\b'), '/tmp/a\\b');
});

void it('names that differ in case are one file only on Windows', () => {
  assert.equal(nameKey('C:\\', 'Note'), nameKey('C:\\', 'note'));
  assert.notEqual(nameKey('/', 'Note'), nameKey('/', 'note'));
});

void it('the guest resolves a path that is relative or has dots', () => {
  assert.deepEqual(['/a/.b', 'c:/a', '.', 'a', '/a/..', 'C:\\.\\a'].filter(isPlain), ['/a/.b', 'c:/a']);
});
