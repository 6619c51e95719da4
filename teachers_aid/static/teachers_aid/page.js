// What every page shares. Each form here also works without it.
"use strict";
document.documentElement.classList.add("scripted");

const teachersAid = {
  // Resolves to the JSON answer. A failure of any kind has `error` and no `ok`.
  async ask(url, body) {
    const options = { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } };
    const response = await fetch(url, options).catch(() => null);
    const { offline, refused, tooLarge } = document.body.dataset;
    if (!response) return { error: offline };
    const code = response.status;
    const answer = await response.json().catch(() => null);
    // Not from one of our views, then: from a proxy, or from Django's own checks.
    if (!answer) return { error: code === 413 ? tooLarge : `${refused} (${code})`, code };
    return { ...answer, ok: response.ok, code };
  },

  parse(html) {
    return new DOMParser().parseFromString(html, "text/html");
  },

  // Takes these parts of the page from a newer copy, and keeps the focus where it was.
  swap(page, selector) {
    const focused = document.activeElement.id;
    for (const old of document.querySelectorAll(selector)) {
      const fresh = page.getElementById(old.id);
      if (fresh) old.replaceWith(fresh);
    }
    document.getElementById(focused)?.focus({ preventScroll: true });
    document.dispatchEvent(new Event("aid:swapped"));
  },

  async refresh(selector = "[data-live]") {
    const response = await fetch(location.href).catch(() => null);
    if (response?.ok) this.swap(this.parse(await response.text()), selector);
  },

  warn(message) {
    document.getElementById("toast").textContent = message;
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

// These forms are sent from here, so that a refusal costs neither the text nor the chosen files.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const button = event.submitter;
  const label = button.textContent;
  form.ariaBusy = "true";
  button.textContent = button.dataset.busy ?? label;
  const answer = await teachersAid.ask(form.action, new FormData(form));
  form.ariaBusy = null;
  button.textContent = label;
  form.querySelector("[data-error]").textContent = answer.ok ? "" : answer.error;
  if (!answer.ok) return;
  if (form.dataset.send !== "stay") return teachersAid.go(answer.url);
  form.querySelector("textarea").defaultValue = "";
  form.reset();
  await teachersAid.refresh();
  form.scrollIntoView({ block: "nearest" });
});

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
