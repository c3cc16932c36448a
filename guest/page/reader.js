/**
 * Carries out POST /screens/{screen_id}/page in a tab. The host sends this file to the browser unchanged, so the file
 * must be one function. The function runs in an isolated world, which lasts as long as the document.
 *
 * @param {{op: string, ref: number | null, value: string, query: string, limit: number, next: number}} request
 * @returns {Promise<object>}
 */
async function onPage(request) {
  const world =
    /** @type {{known?: {refs: WeakMap<Element, number>, elements: Map<number, WeakRef<Element>>, next: number}}} */ (
      globalThis
    );
  const known = (world.known ??= { refs: new WeakMap(), elements: new Map(), next: 1 });

  /** @type {Record<string, string>} */
  const inputRoles = {
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
  };
  /** @type {Record<string, string>} */
  const tagRoles = {
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    select: 'combobox',
    img: 'image',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
  };
  const listedRoles = new Set(
    'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox slider spinbutton heading image'.split(
      ' ',
    ),
  );

  // `instanceof` is false for the elements of a frame, so elements are recognized by their tags.
  /** @param {Element} element */
  const asInput = (element) => (element.localName === 'input' ? /** @type {HTMLInputElement} */ (element) : null);
  /** @param {Element} element */
  const asSelect = (element) => (element.localName === 'select' ? /** @type {HTMLSelectElement} */ (element) : null);
  /** @param {Element} element */
  const asHtml = (element) => /** @type {HTMLInputElement} */ (element);
  /**
   * Shortens a text and ends it with an ellipsis, by which the server recognizes a secret that was cut.
   * @param {string} text
   * @param {number} length
   */
  const cut = (text, length) =>
    (text.length > length ? `${text.slice(0, length - 1)}…` : text).replace(/\p{Surrogate}/gu, '');
  /** @param {string | null | undefined} text */
  const tidy = (text, length = 200) =>
    cut(
      cut(text ?? '', length * 4)
        .replace(/\s+/g, ' ')
        .trim(),
      length,
    );
  /** @param {number} ms */
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** @param {Element} element */
  function roleOf(element) {
    const given = element.getAttribute('role') ?? '';
    const input = asInput(element);
    if (listedRoles.has(given)) return given;
    if (input) return inputRoles[input.type] ?? 'textbox';
    if (element.localName === 'a' && element.hasAttribute('href')) return 'link';
    if (asHtml(element).isContentEditable) return 'textbox';
    return Object.hasOwn(tagRoles, element.localName)
      ? tagRoles[element.localName]
      : element.hasAttribute('onclick')
        ? 'clickable'
        : '';
  }

  /**
   * @param {Element} element
   * @param {string} role
   */
  function nameOf(element, role) {
    const root = /** @type {Document} */ (element.getRootNode());
    const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    const holdsValue = ['textbox', 'searchbox', 'combobox', 'slider', 'spinbutton'].includes(role);
    /** @param {Node} node @returns {string} */
    const labelText = (node) =>
      node === element
        ? ''
        : node.nodeType === Node.TEXT_NODE
          ? (node.nodeValue ?? '')
          : [...node.childNodes].map(labelText).join('');
    return (
      tidy(ids.map((id) => root.getElementById(id)?.textContent).join(' ')) ||
      tidy(element.getAttribute('aria-label')) ||
      tidy([...(asHtml(element).labels ?? [])].map(labelText).join(' ')) ||
      tidy(
        holdsValue
          ? element.getAttribute('placeholder')
          : role === 'button' && asInput(element)
            ? asHtml(element).value
            : asHtml(element).innerText,
      ) ||
      tidy(
        element.getAttribute('alt') ??
          element.getAttribute('title') ??
          element.querySelector('[alt]')?.getAttribute('alt'),
      )
    );
  }

  /** @param {Element} element */
  const isChecked = (element) => asInput(element)?.checked ?? element.getAttribute('aria-checked') === 'true';
  /** @param {Element} element */
  const isDisabled = (element) => element.matches(':disabled, [aria-disabled=true]');

  /**
   * @param {Element} element
   * @param {string} role
   */
  function describe(element, role) {
    const input = asInput(element);
    const select = asSelect(element);
    const states = [
      input?.type === 'password' && 'password',
      isChecked(element) && 'checked',
      isDisabled(element) && 'disabled',
      element.matches(':required') && 'required',
      element.matches('[aria-selected=true]') && 'selected',
      element.matches('[aria-expanded=true], details[open] > summary') && 'expanded',
      select &&
        `options: ${[...select.options]
          .slice(0, 30)
          .map((option) => JSON.stringify(tidy(option.label, 60)))
          .join(', ')}`,
    ].filter(Boolean);
    let value = null;
    if (select) value = [...select.selectedOptions].map((option) => option.label).join(', ');
    else if (
      ['textbox', 'searchbox', 'combobox', 'slider', 'spinbutton'].includes(role) &&
      input?.type !== 'password'
    ) {
      value = input || element.localName === 'textarea' ? asHtml(element).value : asHtml(element).innerText;
    }
    return `${role} ${JSON.stringify(nameOf(element, role))}${value === null ? '' : ` = ${JSON.stringify(cut(value, 500))}`}${states.length ? ` (${states.join(', ')})` : ''}`;
  }

  /**
   * Yields each row's text, and the row's element if it has one.
   *
   * @param {Node} parent
   * @returns {Generator<[string, Element | null]>}
   */
  function* rowsIn(parent) {
    const slot = /** @type {HTMLSlotElement} */ (parent);
    const assigned = slot.localName === 'slot' ? slot.assignedNodes() : [];
    for (const node of assigned.length ? assigned : (slot.shadowRoot ?? parent).childNodes) {
      const text = node.nodeType === Node.TEXT_NODE ? tidy(node.nodeValue, 1000) : '';
      if (text && !(/** @type {HTMLLabelElement} */ (parent).control)) yield [`text ${JSON.stringify(text)}`, null];
      if (node.nodeType !== Node.ELEMENT_NODE) continue;
      const element = /** @type {Element} */ (node);
      if (!element.checkVisibility({ checkVisibilityCSS: true }) && getComputedStyle(element).display !== 'contents')
        continue;
      const role = roleOf(element);
      const frame = element.localName === 'iframe' ? /** @type {HTMLIFrameElement} */ (element) : null;
      if (role && (role !== 'image' || nameOf(element, role))) yield [describe(element, role), element];
      if (frame && !frame.contentDocument)
        yield [`frame ${JSON.stringify(tidy(frame.title))} (from another site: use the accessibility tree)`, null];
      else if (!role || (!asSelect(element) && element.querySelector('a[href], button, input, select, textarea')))
        yield* rowsIn(frame?.contentDocument ?? element);
    }
  }

  async function read() {
    for (let waits = 0; document.readyState !== 'complete' && waits < 100; waits++) await pause(50);
    const terms = request.query
      .toLowerCase()
      .split('|')
      .map((term) => term.trim())
      .filter(Boolean);
    const page = {
      title: tidy(document.title),
      url: location.href,
      rows: '',
      refs: 0,
      truncated: false,
      // The server's count of refs can be behind the page's, since pages survive a restart of the server and a fork.
      next: Math.max(request.next, known.next),
    };
    for (const [text, element] of rowsIn(document)) {
      if (terms.length && !terms.some((term) => text.toLowerCase().includes(term))) continue;
      page.truncated = page.rows.length + text.length + '[r99999] \n'.length > request.limit;
      if (page.truncated) break;
      if (element && !known.refs.has(element)) {
        known.refs.set(element, page.next);
        known.elements.set(page.next, new WeakRef(element));
        known.next = page.next = (page.next % 99999) + 1;
      }
      page.refs += element ? 1 : 0;
      page.rows += `${element ? `[r${known.refs.get(element)}] ` : ''}${text}\n`;
    }
    return page;
  }

  /**
   * @param {string} refusal An error's code, or the field that is at fault.
   * @param {string} message
   */
  const refuse = (refusal, message) => ({ refusal, message: `r${request.ref} ${message}` });

  /** @param {Element} element */
  function aim(element) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    // A styled check box is often hidden behind its label.
    for (const target of [element, ...(asHtml(element).labels ?? [])]) {
      for (const box of target.getClientRects()) {
        const click = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
        if (!target.contains(/** @type {Document} */ (target.getRootNode()).elementFromPoint(click.x, click.y)))
          continue;
        for (
          let frame = target.ownerDocument.defaultView?.frameElement;
          frame;
          frame = frame.ownerDocument.defaultView?.frameElement
        ) {
          click.x += frame.getBoundingClientRect().x + frame.clientLeft;
          click.y += frame.getBoundingClientRect().y + frame.clientTop;
        }
        return { click };
      }
    }
    return refuse('ELEMENT_NOT_VISIBLE', 'is hidden, or something covers it. Read the page again.');
  }

  /** @param {Element} element */
  function announce(element) {
    for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return {};
  }

  /** @param {Element} element */
  function focus(element) {
    asHtml(element).focus();
    return /** @type {Document} */ (element.getRootNode()).activeElement === element;
  }

  /** @param {Element} element */
  function fill(element) {
    const field = asHtml(element);
    if (asInput(element) && /^(date|time|datetime-local|month|week|color|range)$/.test(field.type) && !field.readOnly) {
      const before = field.value;
      field.value = request.value;
      if (field.value === request.value.toLowerCase() || field.value === request.value) return announce(element);
      field.value = before;
      return refuse(
        'value',
        `is a ${field.type} field, and does not take that value. A date is written as 2030-01-31.`,
      );
    }
    if (!element.matches(':read-write') || !focus(element)) return refuse('ref', 'takes no text.');
    if (field.isContentEditable) element.ownerDocument.getSelection()?.selectAllChildren(element);
    else field.select();
    if (request.value !== '') return { type: true };
    element.ownerDocument.execCommand('delete');
    return {};
  }

  /** @param {Element} element */
  function choose(element) {
    const options = [...(asSelect(element)?.options ?? [])].filter((option) => !option.disabled);
    const wanted = request.value.toLowerCase();
    const option =
      options.find(({ label }) => label === request.value) ??
      options.find(({ value }) => value === request.value) ??
      options.find(({ label }) => label.toLowerCase() === wanted);
    if (!asSelect(element)) return refuse('ref', 'is no list of options. Click it, and then the option.');
    if (!option)
      return refuse('value', `has no such option. It has: ${tidy(options.map(({ label }) => label).join(', '), 600)}`);
    option.selected = true;
    return announce(element);
  }

  if (request.op === 'read') return read();
  if (request.op === 'press') {
    for (let waits = 0; !document.hasFocus() && waits < 60; waits++) await pause(50);
    if (!document.hasFocus())
      return { refusal: 'ELEMENT_NOT_VISIBLE', message: 'The page did not get the keyboard. Take a screenshot.' };
    if (request.ref === null) return {};
  }
  const held = known.elements.get(request.ref ?? 0);
  const element = held?.deref();
  if (!held) return refuse('ELEMENT_NOT_FOUND', 'is not on this page. Read the page again.');
  if (!element?.isConnected) return refuse('ELEMENT_GONE', 'has gone from the page. Read the page again.');
  if (isDisabled(element)) return refuse('ref', 'is disabled.');
  switch (request.op) {
    case 'fill':
      return fill(element);
    case 'select':
      return choose(element);
    case 'press':
      return focus(element) ? {} : refuse('ref', 'cannot take the keyboard.');
    case 'check':
      if (!/checkbox|radio|switch/.test(roleOf(element))) return refuse('ref', 'cannot be checked.');
      if (isChecked(element) === (request.value !== 'false')) return {};
      return isChecked(element) && /radio/.test(roleOf(element))
        ? refuse('ref', 'is a radio button. Check another one.')
        : aim(element);
    default:
      return aim(element);
  }
}
