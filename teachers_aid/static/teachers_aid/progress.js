// Follows each run that the page shows. Where there is no worker, asking is what moves it on.
"use strict";

(() => {
  const watched = new Set();

  function showCount(element, run) {
    for (const line of element.querySelectorAll("[data-when]")) line.hidden = !run[line.dataset.when];
    const bar = element.querySelector("progress");
    if (!bar || !run.total) return;
    Object.assign(bar, { max: run.total, value: run.done });
    element.querySelector("[data-done]").textContent = run.done;
    element.querySelector("[data-total]").textContent = run.total;
    element.querySelector("[data-count]").hidden = false;
  }

  async function watch(element) {
    const { watch: url, then } = element.dataset;
    let steps;
    let wasOffline = false;
    for (;;) {
      const run = await teachersAid.ask(url);
      if (!run.ok || wasOffline) teachersAid.warn(run.ok ? "" : run.error);
      wasOffline = !run.ok;
      if (run.code >= 400 && run.code < 500) return;
      if (run.ok && run.status !== "going") {
        watched.delete(url);
        if (then === "leave") return teachersAid.go(run.url);
        teachersAid.announce(run.error || then);
        return teachersAid.refresh();
      }
      if (run.ok) showCount(element, run);
      // In a chat, each step may have added to the plan.
      if (run.conversation && run.done !== steps) await teachersAid.refresh();
      steps = run.done;
      await teachersAid.pause(run.ok ? 600 : 4000);
    }
  }

  function watchAll() {
    for (const element of document.querySelectorAll("[data-watch]")) {
      if (watched.has(element.dataset.watch)) continue;
      watched.add(element.dataset.watch);
      watch(element);
    }
  }

  document.addEventListener("aid:swapped", watchAll);
  watchAll();
})();
