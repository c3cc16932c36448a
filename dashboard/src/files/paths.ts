// A guest's absolute paths. Those of Windows start with a drive, and take either slash.

const isWindows = (path: string) => !path.startsWith('/');
const separators = (path: string) => (isWindows(path) ? /[\\/]/ : /\//);

export function joined(folder: string, name: string): string {
  if (separators(folder).test(folder.slice(-1))) return folder + name;
  return folder + (isWindows(folder) ? '\\' : '/') + name;
}

/** The root has none. */
export function parentOf(path: string): string | undefined {
  const [drive = '', ...rest] = path.split(separators(path));
  const names = rest.filter(Boolean);
  return names.length === 0 ? undefined : names.slice(0, -1).reduce(joined, isWindows(path) ? `${drive}\\` : '/');
}

/** The same for any two names that would be one file in the folder. */
export const nameKey = (folder: string, name: string): string => (isWindows(folder) ? name.toLowerCase() : name);

/** The path for a name that a person has typed. It throws if the name would lead out of the folder. */
export function pathForName(folder: string, name: string): string {
  if (separators(folder).test(name)) throw new Error('A name cannot have a slash in it.');
  if (['', '.', '..'].includes(name.trim())) throw new Error('A name cannot be blank, “.” or “..”.');
  return joined(folder, name);
}

/** Whether a path is absolute and has no "." or ".." in it, so that the guest need not resolve it. */
export const isPlain = (path: string): boolean =>
  /^(\/|[a-z]:[\\/])/i.test(path) && !path.split(separators(path)).some((name) => name === '.' || name === '..');
