// The start form's lists of courses and tests follow what is typed above them.
"use strict";

for (const box of document.querySelectorAll("[data-search]")) {
  const results = `#${box.getAttribute("aria-controls")}`;
  let latest = 0;

  async function search() {
    const mine = ++latest;
    await teachersAid.pause(200);
    if (mine !== latest) return;
    const { name, value } = document.querySelector(`${results} select`);
    const kind = box.form.elements.kind.value;
    const query = new URLSearchParams({ kind, [box.name]: box.value, [name]: value });
    const page = await teachersAid.page(`${box.dataset.search}?${query}`);
    if (page && mine === latest) teachersAid.swap(page, results);
  }

  box.addEventListener("input", search);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.querySelector(`${results} select`).focus();
  });
  // Some kinds of run are for any course, and others only for one that was drafted from a file.
  box.form.addEventListener("change", ({ target }) => {
    if (target.name === "kind" && box.checkVisibility()) search();
  });
}
