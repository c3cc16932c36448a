import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { DockHeader } from '../dock/DockHeader';
import type { ToolProps } from '../dock/tools';
import { useStore } from '../lib/store';
import { Button } from '../ui/Button';
import { Loading, Notice, Problem } from '../ui/Notice';
import { FileRow } from './FileRow';
import { GuestFiles } from './GuestFiles';
import { NameDialog } from './NameDialog';
import { PathField } from './PathField';
import { parentOf } from './paths';
import { attempt } from './problems';
import { UploadButtons } from './UploadButtons';
import { UploadProgress } from './UploadProgress';
import { uploads } from './uploads';
import { useFolder } from './useFolder';

interface Props extends ToolProps {
  /** Where the person was when they last left this tool. */
  lastFolder?: string;
  onOpened: (folder: string) => void;
}

export function Files({ screen, obstacle, frame, lastFolder, onOpened }: Props) {
  const files = useMemo(() => new GuestFiles(screen.id), [screen.id]);
  const { listing, error, busy, open, refresh, showMore } = useFolder(files);
  const [making, setMaking] = useState(false);
  const sending = useStore(uploads).filter(({ screenId }) => screenId === screen.id);
  const folder = obstacle ? undefined : listing?.path;
  const parent = folder && parentOf(folder);

  useEffect(() => {
    if (!obstacle) open(lastFolder ?? '.');
  }, [obstacle]);

  useEffect(() => {
    if (folder) onOpened(folder);
  }, [folder]);

  const wereSending = useRef(0);
  useEffect(() => {
    if (folder && sending.length < wereSending.current) refresh();
    wereSending.current = sending.length;
  }, [sending.length]);

  const contents = listing && (
    // The key starts each folder at its top.
    <div key={listing.path} class="entries" aria-busy={busy}>
      {listing.data.length === 0 && <p class="muted">This folder is empty.</p>}
      <ul>
        {listing.data.map((entry) => (
          <FileRow
            key={entry.name}
            files={files}
            folder={listing.path}
            entry={entry}
            onOpen={open}
            onChanged={refresh}
          />
        ))}
      </ul>
      {listing.next && (
        <Button busy={busy} onClick={showMore}>
          Show more
        </Button>
      )}
    </div>
  );

  return (
    <>
      <DockHeader frame={frame}>
        <div class="path-bar">
          <Button
            look="quiet"
            icon="arrowUp"
            label="Parent folder"
            blocked={!parent}
            onClick={() => parent && open(parent)}
          />
          <PathField path={listing?.path} onOpen={open} />
          <Button look="quiet" icon="restart" label="Refresh" busy={busy} blocked={!!obstacle} onClick={refresh} />
        </div>
        <Button look="quiet" icon="folderPlus" label="New folder" blocked={!folder} onClick={() => setMaking(true)} />
        <UploadButtons files={files} folder={folder} />
      </DockHeader>
      {sending.map((upload, index) => (
        <UploadProgress key={index} upload={upload} />
      ))}
      {obstacle ? (
        <Notice icon="lock" title={obstacle}>
          <p>You cannot reach its files now.</p>
        </Notice>
      ) : (
        <>
          <Problem error={error} />
          {contents ?? (!error && <Loading />)}
        </>
      )}
      {making && folder && (
        <NameDialog
          title="New folder"
          action="Create folder"
          folder={folder}
          onSubmit={(path) => attempt('create the folder', files.makeFolder(path)).then(refresh)}
          onClose={() => setMaking(false)}
        />
      )}
    </>
  );
}
