export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', wake);
  });
}

/** A step that fails is tried again after this long. */
const retryMs = 2000;

/**
 * Repeats a step until the returned function is called, but only while the tab is visible: browsers
 * share six connections among all tabs of a host.
 */
export function repeatWhileVisible(pauseMs: number, step: (signal: AbortSignal) => Promise<void>): () => void {
  let current: AbortController | undefined;
  const run = async (signal: AbortSignal) => {
    while (!signal.aborted) {
      const pause = await step(signal).then(
        () => pauseMs,
        () => retryMs,
      );
      await sleep(pause, signal);
    }
  };
  const restart = () => {
    current?.abort();
    if (document.hidden) return;
    current = new AbortController();
    void run(current.signal);
  };
  document.addEventListener('visibilitychange', restart);
  restart();
  return () => {
    document.removeEventListener('visibilitychange', restart);
    current?.abort();
  };
}
