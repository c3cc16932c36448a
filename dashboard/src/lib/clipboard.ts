// Browsers leave navigator.clipboard out on plain http.

/** Returns whether the browser allowed it. */
export async function writeClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    let written = false;
    const fill = (event: ClipboardEvent) => {
      event.preventDefault();
      event.clipboardData?.setData('text/plain', text);
      written = true;
    };
    document.addEventListener('copy', fill);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else works on plain http.
    document.execCommand('copy');
    document.removeEventListener('copy', fill);
    return written;
  }
}
