/**
 * Resolves once the page has handled its pending input and is ready for more. The host sends this file to the browser
 * unchanged, so the file must be one function. The browser delays the call while the tab loads another document.
 *
 * @param {boolean} isNew Whether the document may not have been drawn yet. Until it is, Chromium drops its input.
 * @returns {Promise<boolean>} False for a tab in the background.
 */
async function awaitInput(isNew) {
  // A hidden page and a page with scripts turned off get neither timers nor frames.
  if (document.hidden || matchMedia('(scripting: none)').matches) return !document.hidden;
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const { scheduling } = /** @type {{scheduling?: {isInputPending(): boolean}}} */ (navigator);

  if (isNew) {
    await frame();
    // Chromium waits half a second before it shows a page that has no content. A page that is still being parsed after
    // two seconds is used as it is.
    const start = performance.now();
    const isPainted = () => performance.getEntriesByName('first-contentful-paint').length > 0;
    const patience = () => (document.readyState === 'loading' ? 2000 : isPainted() || start > 60_000 ? 0 : 600);
    while (performance.now() - start < patience()) await frame();
    await frame();
  }
  do await new Promise((resolve) => setTimeout(resolve));
  while (scheduling?.isInputPending());
  // Chromium updates the accessibility tree at the end of a frame.
  await frame();
  await new Promise((resolve) => setTimeout(resolve));
  return true;
}
