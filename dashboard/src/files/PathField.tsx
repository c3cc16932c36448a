import { useLayoutEffect, useState } from 'preact/hooks';

/** Shows the folder's path, and opens the one that a person types instead. */
export function PathField({ path = '', onOpen }: { path?: string; onOpen: (path: string) => void }) {
  const [text, setText] = useState(path);
  useLayoutEffect(() => setText(path), [path]);
  return (
    <form
      class="field path-field"
      onSubmit={(event) => {
        event.preventDefault();
        // The API takes paths from the home folder, which a shell calls "~".
        onOpen(text.replace(/^~(?=\/|$)/, '.') || '.');
      }}
    >
      <input
        aria-label="Folder"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </form>
  );
}
