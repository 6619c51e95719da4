// Files can be dropped on a zone, chosen a few at a time, and taken out again.
"use strict";

for (const zone of document.querySelectorAll("[data-files]")) {
  const input = zone.querySelector("[type=file]");
  const list = zone.querySelector(".chips");
  let chosen = [];

  const chip = (file) => {
    const remove = Object.assign(document.createElement("button"), {
      type: "button",
      className: "quiet",
      textContent: "×",
      ariaLabel: `${list.dataset.remove}: ${file.name}`,
      onclick() {
        choose(chosen.filter((other) => other !== file));
        input.focus();
      },
    });
    const item = document.createElement("li");
    item.append(file.name, remove);
    return item;
  };

  const choose = (files) => {
    chosen = files;
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    list.replaceChildren(...files.map(chip));
  };

  const add = (files) => {
    const isAgain = (old) => files.some(({ name, size }) => name === old.name && size === old.size);
    choose([...chosen.filter((old) => !isAgain(old)), ...files]);
  };

  input.addEventListener("change", () => add([...input.files]));
  input.form.addEventListener("reset", () => choose([]));
  for (const type of ["dragover", "dragleave", "drop"]) {
    input.form.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("dragging", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files]);
    });
  }
  // The browser may have kept a choice from before the page was left.
  addEventListener("pageshow", () => choose([...input.files]));
}
