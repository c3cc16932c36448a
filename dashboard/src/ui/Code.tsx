import { useRef, useState } from 'preact/hooks';
import { writeClipboard } from '../lib/clipboard';
import { Button } from './Button';

/** Text to copy. Where the browser refuses to copy it, it is left selected. */
export function Code({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const block = useRef<HTMLPreElement>(null);
  const copy = async () => {
    if (await writeClipboard(text)) {
      setCopied(true);
      setTimeout(() => setCopied(false), 2000);
    } else if (block.current) {
      getSelection()?.selectAllChildren(block.current);
    }
  };
  return (
    <div class="code">
      <pre ref={block}>{text}</pre>
      <Button
        look="quiet"
        icon={copied ? 'check' : 'copy'}
        label={copied ? 'Copied' : `Copy ${label}`}
        onClick={() => void copy()}
      />
    </div>
  );
}
