import { Banner } from '../dock/Banner';
import { fileSize } from '../lib/format';
import { useStore } from '../lib/store';
import { Button } from '../ui/Button';
import type { Upload } from './uploads';

export function UploadProgress({ upload: { title, totalBytes, sentBytes, cancel } }: { upload: Upload }) {
  const sent = useStore(sentBytes);
  return (
    <Banner icon="upload">
      <span class="truncate">Uploading {title}</span>
      <progress aria-label={`Uploading ${title}`} value={sent} max={totalBytes || 1} />
      <span class="roomy" aria-hidden="true">
        {fileSize(sent)} of {fileSize(totalBytes)}
      </span>
      <Button look="quiet" icon="close" label={`Cancel uploading ${title}`} onClick={cancel} />
    </Banner>
  );
}
