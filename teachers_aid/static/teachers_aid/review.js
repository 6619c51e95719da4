// Keep and drop without leaving the page, and the whole review by keyboard.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  // One decision at a time, since each must carry the version that the last one made.
  let queue = Promise.resolve();
  let summaryTimer;

  function show(answer) {
    for (const input of all("[name=version]")) input.value = answer.version;
    for (const element of all("[data-key]")) {
      if (!Object.hasOwn(answer.items, element.dataset.key)) continue;
      const decision = (element.dataset.decision = answer.items[element.dataset.key]);
      for (const button of element.querySelectorAll("[aria-pressed]")) {
        button.ariaPressed = button.dataset.do === decision;
      }
    }
    for (const [name, count] of Object.entries(answer.counts)) {
      for (const element of all(`[data-count=${name}]`)) element.textContent = count;
    }
    teachersAid.announce(document.querySelector(".bar p").textContent);
  }

  async function decide(key, action) {
    const form = document.getElementById(`item-${key}`).querySelector("form");
    const { status, blocked } = document.getElementById("review").dataset;
    const dropped = document.querySelector(".bar [data-count=dropped]").textContent;
    const answer = await teachersAid.ask(action, new FormData(form));
    teachersAid.warn(answer.ok ? "" : answer.error);
    if (answer.ok) show(answer);
    if (answer.code === 409 || (answer.ok && (answer.status !== status || blocked !== undefined))) {
      await teachersAid.refresh();
    } else if (answer.ok && String(answer.counts.dropped) !== dropped) {
      // These need the whole plan, so they wait for a pause in the decisions.
      clearTimeout(summaryTimer);
      summaryTimer = setTimeout(() => teachersAid.refresh("#effects, #coverage, #filters"), 1500);
    }
    return answer.ok;
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.matches(".decide")) {
      event.preventDefault();
      const action = event.submitter.getAttribute("formaction") ?? form.action;
      const key = form.closest(".item").dataset.key;
      // Those behind a refused decision were made on the same old view, so they fall with it.
      const turn = (queue = queue.then((last) => last !== false && decide(key, action)));
      turn.then(() => {
        if (queue === turn) queue = Promise.resolve();
      });
    } else if (form.matches(".bar")) {
      event.preventDefault();
      queue.then((last) => last !== false && document.querySelector(".bar").submit());
    }
  });

  function move(from, step, skipDropped = false) {
    const items = all("#items .item");
    const onScreen = items.find((item) => item.getBoundingClientRect().bottom > 0);
    const index = items.indexOf(from);
    const ahead = step > 0 ? items.slice(index + 1) : items.slice(0, index).reverse();
    const isNext = (item) => !(skipDropped && item.dataset.decision === "dropped");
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
    const first = outline?.querySelector("li a[href^='#']");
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
