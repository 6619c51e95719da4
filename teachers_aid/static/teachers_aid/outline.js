// Saves each change to the outline without leaving the page, one at a time and in order.
"use strict";

(() => {
  const form = document.getElementById("outline");
  const redrawn = "#notices, #form, #rows, #count, #estimate";
  let queue = Promise.resolve();
  let isPointerDown = false;

  async function save(action) {
    const offered = [...form.elements].some(({ name, value }) => name === "action" && value === action);
    // A second press of a button that the first press has taken away.
    if (!offered) return;
    const body = new FormData(form);
    body.set("action", action);
    const sent = new Map();
    for (const field of teachersAid.textFields(form)) {
      // A text that is only shown must not overwrite one that was changed in another window.
      if (teachersAid.isUnsent(field) || field.ariaInvalid) sent.set(field, field.value);
      else if (field.closest("#rows")) body.delete(field.name);
    }
    const page = await teachersAid.page(form.getAttribute("action"), body);
    if (!page) return;
    const error = page.getElementById("error")?.textContent;
    if (!page.getElementById("outline")) {
      if (error) return teachersAid.warn(error);
      return location.assign(page.address);
    }
    // These change the choices, too.
    if (/^(design|plain|text:.*)$/.test(action) && !error) return location.assign(page.address);
    // Redrawing a button between its press and its release would lose the click.
    while (isPointerDown) await teachersAid.pause(20);
    for (const [field, value] of sent) field.defaultValue = value;
    document.getElementById("alert").hidden = true;
    teachersAid.swap(page, redrawn);
    show(action, error, page.address);
  }

  function show(action, error, address) {
    const refused = form.querySelector("#rows [aria-invalid]");
    const isHeldUp = /^(start|design|page|open)/.test(action);
    teachersAid.warn(error && (isHeldUp || !refused) ? error : "");
    if (error) {
      teachersAid.announce(error);
      if (isHeldUp) refused?.focus();
      return;
    }
    history.replaceState(null, "", address);
    if (action.startsWith("page")) scrollTo(0, 0);
    // The button that had the focus is gone, as after a merge.
    const at = new URL(address).searchParams.get("at");
    if (at && document.activeElement === document.body) {
      document.getElementById(`toggle-${at}`)?.focus();
    }
  }

  function enqueue(action) {
    queue = queue.then(() => save(action)).catch(reportError);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    enqueue(event.submitter?.value ?? "");
  });

  // Not `change`, which a redrawn field does not send for what was typed before.
  form.addEventListener("focusout", ({ target }) => {
    const isTyped = teachersAid.textFields(form).includes(target) && teachersAid.isUnsent(target);
    if (isTyped && !teachersAid.isSwapping) enqueue("");
  });

  form.addEventListener("change", ({ target }) => {
    if (target.matches("select, [type=number], [type=checkbox]")) enqueue("");
  });

  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(type, (event) => {
      isPointerDown = type === "pointerdown" && Boolean(event.target.closest("#rows button"));
    });
  }
})();
