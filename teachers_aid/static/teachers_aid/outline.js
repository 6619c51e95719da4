// Saves each change to the outline without leaving the page.
"use strict";

(() => {
  let queue = Promise.resolve();

  async function save(action, selector) {
    const form = document.getElementById("outline");
    const body = new FormData(form);
    body.set("action", action);
    // A long outline has more titles than Django accepts in one request.
    for (const input of form.querySelectorAll("[name^=title-]")) {
      if (input.value === input.defaultValue && !input.dataset.touched) body.delete(input.name);
    }
    const response = await fetch(form.getAttribute("action"), { method: "POST", body });
    const page = teachersAid.parse(await response.text());
    const unexplained = response.ok ? "" : document.body.dataset.refused;
    teachersAid.warn(page.getElementById("error")?.textContent ?? unexplained);
    if (response.ok && !page.getElementById("outline")) return location.assign(response.url);
    if (response.ok) teachersAid.swap(page, selector);
  }

  function enqueue(action, selector) {
    queue = queue
      .then(() => save(action, selector))
      .catch(() => teachersAid.warn(document.body.dataset.offline));
  }

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "outline") return;
    event.preventDefault();
    const action = event.submitter?.value ?? "";
    enqueue(action, action ? "#outline" : "#estimate");
  });

  // Only the estimate is redrawn, so that typing elsewhere is not disturbed.
  document.addEventListener("change", (event) => {
    event.target.dataset.touched = "true";
    enqueue("", "#estimate");
  });
})();
