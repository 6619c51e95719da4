// Keep and drop without leaving the page, and the whole review by keyboard.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  // One decision at a time, so that they land in the order in which they were made.
  let queue = Promise.resolve();
  let summaryTimer;

  function show(answer) {
    for (const input of all("[name=version]")) input.value = answer.version;
    for (const element of all("[data-key]")) {
      if (!Object.hasOwn(answer.items, element.dataset.key)) continue;
      const decision = (element.dataset.decision = answer.items[element.dataset.key]);
      element.classList.toggle("folded", decision === "dropped");
      for (const note of element.querySelectorAll(".until-decided")) note.remove();
      for (const button of element.querySelectorAll("[aria-pressed]")) {
        button.ariaPressed = button.dataset.do === decision;
      }
    }
    const { counts, left_out } = answer;
    const shown = { ...counts, left_out, dropped_in_review: counts.dropped - left_out };
    for (const [name, count] of Object.entries(shown)) {
      for (const element of all(`[data-count=${name}]`)) element.textContent = count;
    }
    const waiting = all("#items .item:is([data-decision=open], :has(.badge.until-decided))");
    for (const element of all("[data-elsewhere]")) {
      element.textContent = Number(element.dataset.elsewhere) + waiting.length;
    }
    teachersAid.announce(document.querySelector(".bar p").textContent);
  }

  async function decide(action, body, redraws) {
    const { status, blocked } = document.getElementById("review").dataset;
    const dropped = document.querySelector("[data-count=dropped]")?.textContent;
    const answer = await teachersAid.ask(action, body);
    // A refusal stays up through the decisions that follow it, until it is dismissed.
    if (answer.ok) show(answer);
    else teachersAid.warn(answer.error);
    const isAltered = answer.changes?.length || answer.status !== status || blocked !== undefined;
    if (answer.code === 409 || (answer.ok && (isAltered || redraws))) {
      await teachersAid.refresh();
    } else if (answer.ok && String(answer.counts.dropped) !== dropped) {
      // These need the whole plan, so they wait for a pause in the decisions.
      clearTimeout(summaryTimer);
      summaryTimer = setTimeout(() => teachersAid.refresh("#effects, #coverage, #filters"), 1500);
    }
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.matches(".decide")) {
      event.preventDefault();
      const action = event.submitter.getAttribute("formaction") ?? form.action;
      // Read now: a decision is about the version that was on the screen when it was made.
      const body = new FormData(form);
      const redraws = "redraws" in event.submitter.dataset;
      queue = queue.then(() => decide(action, body, redraws));
    } else if (form.matches(".bar")) {
      event.preventDefault();
      queue.then(() => document.querySelector(".bar")?.submit());
    }
  });

  // Nor does a link leave the page while decisions are on their way.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#items .pages a, .decide a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    queue.then(() => location.assign(link.href));
  });

  function move(from, step, skipDropped = false) {
    const items = all("#items .item");
    const onScreen = items.find((item) => item.getBoundingClientRect().bottom > 0);
    const index = items.indexOf(from);
    const ahead = step > 0 ? items.slice(index + 1) : items.slice(0, index).reverse();
    const isNext = (item) => !(skipDropped && item.matches(".folded"));
    const next = from ? ahead.find(isNext) : onScreen;
    const beyond = document.querySelector(step > 0 ? "[rel=next], .bar button" : "[rel=prev]");
    (next ?? beyond)?.focus({ preventScroll: true });
    const isTall = next?.offsetHeight > innerHeight - 120;
    (next ?? beyond)?.scrollIntoView({ block: isTall ? "start" : "nearest" });
  }

  function revealQuotes() {
    const offsets = all(".source .scroll").map((pane) => {
      const quote = pane.querySelector("mark")?.getBoundingClientRect();
      const frame = pane.getBoundingClientRect();
      return [pane, quote?.bottom > frame.bottom ? quote.top - frame.top - 40 : 0];
    });
    for (const [pane, offset] of offsets) pane.scrollTop += offset;
  }

  function revealThisPageInOutline() {
    const outline = document.querySelector(".contents");
    const first = outline?.querySelector("li a[href^='#'], [aria-current]");
    if (first) outline.scrollTop = first.offsetTop - 60;
  }

  addEventListener("load", revealThisPageInOutline);
  addEventListener("load", revealQuotes);
  document.addEventListener("aid:swapped", revealQuotes);

  const ACTIONS = { a: "kept", x: "dropped", e: "edit", r: "rewrite" };

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input, textarea, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!document.getElementById("items")) return;
    const key = event.key.toLowerCase();
    const item = event.target.closest(".item");
    const control = item?.querySelector(`.decide [data-do=${ACTIONS[key] ?? "none"}]`);
    if (key === "j" || key === "k") {
      move(item, key === "j" ? 1 : -1);
    } else if (control?.offsetParent && !event.repeat) {
      control.click();
      if (key === "a") move(item, 1, true);
    }
  });
})();
