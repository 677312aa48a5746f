// Keeps HTML in step with the canvas, for screen readers. Text is only ever set as text.
"use strict";

/**
 * @typedef {{id: string, role: string, label: string, value: string, on: boolean, disabled: string, box: number[]}} Control
 * @typedef {{controls: Control[], focused: string, message: string, status: string, figures: string, servers: string[][] | null, caption: string}} Mirror
 */

self.ringscopeMirror = (() => {
  const root = document.getElementById("mirror");
  const table = /** @type {HTMLTableElement} */ (document.getElementById("servers"));
  const settleMilliseconds = 120;
  /** @type {Map<string, HTMLElement>} */
  let elements = new Map();
  let timer = 0, focused = "", lastText = "", tableText = "", updating = false;

  root.addEventListener("click", (event) => {
    ringscopeInput.push({ kind: "activate", text: event.target.dataset.id ?? "" });
    ringscopeInput.handleNow();
  });
  root.addEventListener("focusin", (event) => {
    if (!updating && event.target.dataset.id) ringscopeInput.push({ kind: "focus", text: event.target.dataset.id });
  });

  /**
   * @param {HTMLElement} element
   * @param {string} text
   */
  function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  /**
   * @param {HTMLElement} element
   * @param {Control} control
   */
  function describe(element, { id, role, label, value, on, disabled, box }) {
    const worded = role === "img" || role === "note";
    const attributes = {
      "data-id": id || null,
      role: role === "note" ? null : role === "tab" ? "link" : role,
      tabindex: role === "note" ? null : "-1",
      "aria-label": role === "note" ? null : worded && value ? `${label}: ${value}` : label,
      "aria-valuetext": role === "slider" ? value : null,
      "aria-checked": role === "radio" || role === "checkbox" ? on : null,
      "aria-current": role === "tab" && on ? "page" : null,
      "aria-pressed": role === "button" && on ? true : null,
      "aria-disabled": disabled ? true : null,
      "aria-description": disabled || null,
    };
    for (const [name, setting] of Object.entries(attributes)) {
      if (setting === null) element.removeAttribute(name);
      else if (element.getAttribute(name) !== String(setting)) element.setAttribute(name, setting);
    }
    setText(element, role === "note" ? label : value);
    const [left, top, width, height] = box.map((length) => `${length}px`);
    Object.assign(element.style, { left, top, width, height });
  }

  /** @param {Control[]} controls */
  function updateControls(controls) {
    const kept = new Map();
    let notes = 0;
    for (const control of controls) {
      const key = control.id || `note ${notes++}`;
      kept.set(key, elements.get(key) ?? document.createElement(control.id ? "div" : "p"));
      describe(kept.get(key), control);
    }
    for (const [key, element] of elements) if (!kept.has(key)) element.remove();
    // Moving an element takes the focus from it, so only those out of place move.
    [...kept.values()].forEach((element, i) => root.children[i] === element || root.insertBefore(element, root.children[i] ?? null));
    elements = kept;
  }

  /** @param {Mirror} mirror */
  function updateTable({ servers, caption }) {
    if (!servers || JSON.stringify(servers) === tableText) return;
    tableText = JSON.stringify(servers);
    table.replaceChildren();
    table.createCaption().textContent = caption;
    servers.forEach((cells, i) => table.insertRow().append(...cells.map((textContent) =>
      Object.assign(document.createElement(i === 0 ? "th" : "td"), { textContent }))));
  }

  function update() {
    timer = 0;
    const text = ringscopeApp.mirror();
    /** @type {Mirror} */
    const mirror = JSON.parse(text);
    updating = true;
    if (text !== lastText) {
      lastText = text;
      updateControls(mirror.controls);
      updateTable(mirror);
    }
    setText(document.getElementById("message"), mirror.message);
    setText(document.getElementById("place"), mirror.status);
    if (mirror.figures) setText(document.getElementById("figures"), mirror.figures);
    // While a field is being typed in, the editor has the focus.
    if (!document.getElementById("editor").hidden) {
      focused = "the editor";
    } else if (mirror.focused !== focused && document.hasFocus()) {
      const element = elements.get(mirror.focused);
      (element ?? document.querySelector("canvas")).focus({ preventScroll: true });
      focused = element ? mirror.focused : "";
    }
    updating = false;
  }

  return {
    /** @param {boolean} dragging a drag is described when it ends */
    changed(dragging) {
      if (!dragging) timer ||= setTimeout(update, settleMilliseconds);
    },
  };
})();
