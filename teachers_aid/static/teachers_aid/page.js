// What every page shares. Each form here also works without it.
"use strict";
document.documentElement.classList.add("scripted");

const teachersAid = {
  // Resolves to the JSON answer. A failure of any kind has `error` and no `ok`.
  async ask(url, body) {
    const options = { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } };
    this.signIn = null;
    const response = await fetch(url, options).catch(() => null);
    const { offline, refused, tooLarge } = document.body.dataset;
    if (!response) return { error: offline };
    const code = response.status;
    const answer = await response.json().catch(() => null);
    // Not from one of our views, then: from a proxy, or from Django's own checks.
    if (!answer) return { error: code === 413 ? tooLarge : `${refused} (${code})`, code };
    if (answer.sign_in) this.signIn = answer.sign_in;
    return { ...answer, ok: response.ok, code };
  },

  parse(html) {
    return new DOMParser().parseFromString(html, "text/html");
  },

  // Takes these parts of the page from a newer copy. The focus and unsent text stay as they are.
  swap(page, selector) {
    const focused = document.activeElement;
    const { selectionStart: start, selectionEnd: end, selectionDirection: direction } = focused;
    this.isSwapping = true;
    for (const old of document.querySelectorAll(selector)) {
      const fresh = page.getElementById(old.id);
      if (!fresh) continue;
      const typed = this.textFields(old).filter((each) => each === focused || this.isUnsent(each));
      old.replaceWith(fresh);
      for (const { id, value } of typed) {
        const field = document.getElementById(id);
        if (field) field.value = value;
      }
    }
    const again = document.getElementById(focused.id);
    again?.focus({ preventScroll: true });
    if (again && again !== focused && start != null) again.setSelectionRange(start, end, direction);
    this.isSwapping = false;
    document.dispatchEvent(new Event("aid:swapped"));
  },

  textFields(root) {
    const others = "[type=hidden], [type=file], [type=radio], [type=checkbox]";
    return [...root.querySelectorAll(`textarea, input:not(${others})`)];
  },

  isUnsent(field) {
    return field.value !== field.defaultValue;
  },

  // One of our pages, or nothing. With a `body`, it may be a form that shows what was refused.
  async page(url, body) {
    const response = await fetch(url, { method: body ? "POST" : "GET", body }).catch(() => null);
    const page = response && this.parse(await response.text());
    if (page?.getElementById("announcer")) return Object.assign(page, { address: response.url });
    // Asking for JSON tells a lost connection from an ended session.
    const answer = await this.ask(location.href);
    this.warn(answer.error ?? document.body.dataset.refused);
    return null;
  },

  async refresh(selector = "[data-live]") {
    const page = await this.page(location.href);
    if (page) this.swap(page, selector);
  },

  // For someone who is signed out, the message ends with the way back in.
  warn(message, place = document.getElementById("toast")) {
    place.textContent = message;
    if (!message || !this.signIn) return;
    const link = { href: this.signIn, textContent: document.body.dataset.signIn };
    place.append(" ", Object.assign(document.createElement("a"), link));
  },

  pause(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
  },

  announce(message) {
    document.getElementById("announcer").textContent = message;
  },

  go(url) {
    const isHere = new URL(url, location).href.split("#")[0] === location.href.split("#")[0];
    location.assign(url);
    if (isHere) location.reload();
  },
};

// A double click acts once, even if the first click has put another button under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")?.form) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// Nor is a form sent again while the browser waits for its answer. This listener comes last.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  // The page is still here if the answer was a download, or if loading was stopped.
  setTimeout(() => (form.ariaBusy = null), 10_000);
});

// These forms are sent from here, so that a refusal costs neither the text nor the chosen files.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const button = form.querySelector("[data-busy]") ?? event.submitter;
  const label = button.textContent;
  const body = new FormData(form);
  // Each time that we send this copy of the form, it is meant.
  body.delete("form");
  form.ariaBusy = "true";
  button.textContent = button.dataset.busy ?? label;
  const answer = await untilRead(await teachersAid.ask(form.action, body), body);
  teachersAid.warn(answer.ok ? "" : answer.error, form.querySelector("[data-error]") ?? undefined);
  if (answer.ok && (form.dataset.send !== "stay" || answer.is_refused)) {
    return teachersAid.go(answer.url);
  }
  form.ariaBusy = null;
  button.textContent = label;
  if (!answer.ok) return;
  const message = form.querySelector("textarea");
  if (message) {
    // What was typed since then is the start of the next message.
    const sent = body.get(message.name).replaceAll("\r\n", "\n");
    const since = message.value.startsWith(sent) ? message.value.slice(sent.length) : message.value;
    message.defaultValue = "";
    form.reset();
    message.value = since.trimStart();
  }
  await teachersAid.refresh();
  if (message) form.scrollIntoView({ block: "nearest" });
});

// A run reads its files after the request. The form waits for that, so that it can show a bad one.
async function untilRead(run, body) {
  while (run.is_reading) {
    const next = await teachersAid.ask(run.run_url);
    // The run goes on without us, and its own page can wait for the server.
    if (!next.ok) return run;
    run = next;
    if (run.is_reading) await teachersAid.pause(300);
  }
  if (!run.is_refused || run.needs_columns || !run.error) return run;
  const token = new FormData();
  token.set("csrfmiddlewaretoken", body.get("csrfmiddlewaretoken"));
  await teachersAid.ask(`${run.run_url}discard/`, token);
  return { error: run.error };
}

// What was typed outlasts signing in again, which leads back to this page with #resume.
(() => {
  const here = `${document.body.dataset.user} ${location.pathname}${location.search}`;
  const fields = () => {
    const counts = {};
    const all = document.querySelectorAll("textarea, select, input:not([type=hidden], [type=file])");
    return [...all].map((field) => {
      counts[field.name] = (counts[field.name] ?? 0) + 1;
      const property = field.matches("[type=radio], [type=checkbox]") ? "checked" : "value";
      return { field, property, key: `${field.name} ${counts[field.name]}` };
    });
  };
  const isChanged = ({ field, property }) =>
    property === "checked" ? field.checked !== field.defaultChecked : teachersAid.isUnsent(field);

  addEventListener("pagehide", () => {
    const typed = fields().filter(isChanged).map((each) => [each.key, each.field[each.property]]);
    storage()?.setItem("teachers-aid", JSON.stringify({ here, typed }));
  });

  const kept = JSON.parse(storage()?.getItem("teachers-aid") ?? "{}");
  storage()?.removeItem("teachers-aid");
  if (location.hash !== "#resume" || kept.here !== here) return;
  const typed = new Map(kept.typed);
  for (const { field, property, key } of fields()) {
    if (typed.has(key)) field[property] = typed.get(key);
  }

  function storage() {
    try {
      return sessionStorage;
    } catch {
      return null; // The browser is set to store nothing.
    }
  }
})();

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") teachersAid.warn("");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.querySelector("button.primary")?.click();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.id === "toast") teachersAid.warn("");
  if (event.target.matches("[data-print]")) print();
});
