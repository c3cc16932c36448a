/**
 * Resolves once the page has handled the input that waits for it, and takes more. The browser is sent this file as it
 * is, so it is one function. The browser holds it back while the tab is on its way to another document.
 *
 * @param {boolean} isNew Whether the document may not have been drawn yet. Until it is, Chromium drops its input.
 * @returns {Promise<boolean>} False for a tab in the background.
 */
async function awaitInput(isNew) {
  // Neither timers nor frames come to these two.
  if (document.hidden || matchMedia('(scripting: none)').matches) return !document.hidden;
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const { scheduling } = /** @type {{scheduling?: {isInputPending(): boolean}}} */ (navigator);

  if (isNew) {
    await frame();
    // Chromium shows a page with nothing on it after half a second. A page that is still being parsed after two is
    // used as it is.
    const start = performance.now();
    const isPainted = () => performance.getEntriesByName('first-contentful-paint').length > 0;
    const patience = () => (document.readyState === 'loading' ? 2000 : isPainted() || start > 60_000 ? 0 : 600);
    while (performance.now() - start < patience()) await frame();
    await frame();
  }
  do await new Promise((resolve) => setTimeout(resolve));
  while (scheduling?.isInputPending());
  // The accessibility tree is brought up to date at the end of a frame.
  await frame();
  await new Promise((resolve) => setTimeout(resolve));
  return true;
}
