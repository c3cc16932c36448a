import { useEffect, useState } from 'preact/hooks';

/**
 * The whole page goes full screen, so that dialogs and toasts still show, and a style makes the view
 * fill it. On an iPhone, which has no such API, the style alone does the job.
 */
export function useFullScreen(): [full: boolean, toggle: () => void] {
  const [full, setFull] = useState(false);
  useEffect(() => {
    if (!full || !document.fullscreenEnabled) return;
    // Where it exists, this sends Escape and the browser's own shortcuts to the page.
    const { keyboard } = navigator as { keyboard?: { lock: () => Promise<void> } };
    const follow = () => setFull(document.fullscreenElement !== null);
    document.addEventListener('fullscreenchange', follow);
    document.documentElement
      .requestFullscreen()
      .then(() => keyboard?.lock())
      .catch(() => undefined);
    return () => {
      document.removeEventListener('fullscreenchange', follow);
      if (document.fullscreenElement) void document.exitFullscreen();
    };
  }, [full]);
  return [full, () => setFull(!full)];
}
