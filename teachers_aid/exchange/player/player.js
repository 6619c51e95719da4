// Shows one page at a time, marks the tests, and tells the learning system how the learner stands.
"use strict";

const SUSPEND_DATA_LIMIT = 4096;
const BITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const words = one("#words").dataset;
const say = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const { edition } = document.body.dataset;

const pages = all("template.page").map((template, number) => ({
  template,
  link: one(`[data-go="${number}"]`),
  total: Number(template.dataset.total ?? 0),
  passMark: "passMark" in template.dataset ? Number(template.dataset.passMark) : null,
  isRead: false,
  // The most answers that were right in one try.
  best: null,
  // Of a try that is not handed in: for each question, what is typed or the places ticked.
  answers: [],
}));
const tests = pages.filter((page) => page.total);
let here = 0;

// Standing

const passes = (test, right) => right * 100 >= (test.passMark ?? 0) * test.total;
const isDone = (page) => (page.total ? page.best !== null : page.isRead);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
// Rounded down, so that 69.6 is not shown as a pass mark of 70.
const percent = (right, total) => Math.floor((100 * right) / total);

function status() {
  if (!pages.every(isDone)) return "incomplete";
  if (tests.every((test) => test.passMark === null)) return "completed";
  return tests.every((test) => passes(test, test.best)) ? "passed" : "failed";
}

function verdict(test, right) {
  const score = say(words.score, { right, total: test.total, percent: `${percent(right, test.total)}%` });
  if (test.passMark === null) return score;
  return `${passes(test, right) ? words.passed : words.failed}: ${score}`;
}

// Saving and resuming

function suspendData() {
  let read = "";
  for (let at = 0; at < pages.length; at += 6) {
    read += BITS[sum(pages.slice(at, at + 6).map((page, bit) => page.isRead << bit))];
  }
  const scores = tests.map((test) => test.best?.toString(36) ?? "").join(",");
  let data = [edition, read, scores, ""].join("|");
  // Answers that are not handed in take what room is left, this page's first.
  for (const test of new Set([pages[here], ...tests])) {
    for (const [index, answer] of test?.answers.entries() ?? []) {
      if (!answer) continue;
      const entry = `${pages.indexOf(test)}:${index}:${encodeURIComponent(answer)};`;
      if (data.length + entry.length > SUSPEND_DATA_LIMIT) return data;
      data += entry;
    }
  }
  return data;
}

function resume() {
  const [saved, read = "", scores = "", answers = ""] = lms.get("cmi.suspend_data").split("|");
  if (saved !== edition) return;
  pages.forEach((page, at) => {
    page.isRead = Boolean((BITS.indexOf(read[Math.floor(at / 6)] ?? "A") >> at % 6) & 1);
  });
  scores.split(",").forEach((score, at) => score && (tests[at].best = parseInt(score, 36)));
  for (const [, page, index, answer] of answers.matchAll(/(\d+):(\d+):([^;]*);/g)) {
    pages[page].answers[index] = decodeURIComponent(answer);
  }
  here = Math.min(Number(lms.get("cmi.core.lesson_location")) || 0, pages.length);
}

function record() {
  const values = { "cmi.core.lesson_location": here, "cmi.suspend_data": suspendData() };
  const earned = ["passed", "completed"];
  // What was earned in an earlier edition stands.
  if (earned.includes(lms.get("cmi.core.lesson_status")) && !earned.includes(status())) return values;
  if (tests.some(isDone)) {
    const [right, total] = ["best", "total"].map((name) => sum(tests.map((test) => test[name])));
    values["cmi.core.score.min"] = 0;
    values["cmi.core.score.max"] = 100;
    values["cmi.core.score.raw"] = percent(right, total);
  }
  return { ...values, "cmi.core.lesson_status": status() };
}

function save() {
  one("#unsaved").hidden = lms.save(record());
  Object.assign(one("#progress"), { max: pages.length, value: pages.filter(isDone).length });
  for (const page of pages.filter(isDone)) {
    one(".state", page.link).textContent = page.total ? verdict(page, page.best) : words.read;
  }
}

// Tests

const folded = (text) => text.normalize("NFC").toLowerCase().split(/\s+/).filter(Boolean).join(" ");

function answerIn(question) {
  const inputs = all("input", question);
  if (question.dataset.accepted) return inputs[0].value.trim();
  return inputs.flatMap((input, place) => (input.checked ? [place] : [])).join("-");
}

function fillIn(question, answer = "") {
  const inputs = all("input", question);
  if (question.dataset.accepted) inputs[0].value = answer;
  else inputs.forEach((input, place) => (input.checked = answer.split("-").includes(`${place}`)));
}

function mark(question) {
  const inputs = all("input", question);
  const { accepted } = question.dataset;
  const picked = accepted
    ? JSON.parse(accepted).map((key) => folded(key) === folded(inputs[0].value))
    : inputs.map((input) => input.checked);
  const isRight = accepted
    ? picked.includes(true)
    : inputs.every((input) => input.checked === ("key" in input.dataset));
  for (const input of inputs) input.disabled = true;
  for (const told of all(".told", question)) told.hidden = !picked[told.dataset.option];
  question.className = isRight ? "right" : "wrong";
  Object.assign(one(".mark", question), { hidden: false, textContent: words[question.className] });
  return isRight;
}

function handIn(test, form) {
  const right = all("fieldset", form).filter(mark).length;
  test.best = Math.max(test.best ?? 0, right);
  test.answers = [];
  // Whoever has yet to pass would only copy them into the next try.
  for (const key of all(".key", form)) key.hidden = !passes(test, test.best);
  one(".check", form).hidden = true;
  one(".again", form).hidden = false;
  one(".note", form).textContent = "";
  showResult(verdict(test, right)).focus();
  save();
}

function setUp(test, form) {
  const questions = all("fieldset", form);
  questions.forEach((question, index) => fillIn(question, test.answers[index]));
  if (test.best !== null) showResult(verdict(test, test.best));
  form.addEventListener("input", ({ target }) => {
    const question = target.closest("fieldset");
    test.answers[questions.indexOf(question)] = answerIn(question);
    one(".note", form).textContent = "";
  });
  form.addEventListener("change", save);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const open = questions.flatMap((question, index) => (answerIn(question) ? [] : [index + 1]));
    const note = one(".note", form);
    if (!open.length || note.textContent) return handIn(test, form);
    const numbers = open.slice(0, 20).join(", ") + (open.length > 20 ? " …" : "");
    note.textContent = say(words.unanswered, { numbers });
  });
  one(".again", form).addEventListener("click", () => go(here));
}

// Pages

const showResult = (textContent) => Object.assign(one("#page .result"), { hidden: false, textContent });

function showEnd() {
  showResult(words[status()]);
  for (const page of pages.filter((each) => each.total || !each.isRead)) {
    const link = page.link.cloneNode(true);
    if (!isDone(page)) one(".state", link).textContent = words.open;
    one("#page .tests").appendChild(document.createElement("li")).append(link);
  }
}

function show(number) {
  here = number;
  const page = pages[here];
  one("#page").replaceChildren((page?.template ?? one("#end")).content.cloneNode(true));
  if (page) page.isRead = true;
  save();
  if (!page) showEnd();
  else if (page.total) setUp(page, one("#page form"));
  one("#previous").hidden = here === 0;
  one("#next").hidden = !page;
  // On a test, the main thing to press is its own button.
  one("#next").classList.toggle("primary", !page?.total);
  one("nav [aria-current]")?.removeAttribute("aria-current");
  (page?.link ?? one('[data-go="end"]')).setAttribute("aria-current", "page");
}

function go(number) {
  one("#contents").open = false;
  show(number);
  scrollTo(0, 0);
  one("#page h1").focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const to = target.closest("[data-go]")?.dataset.go;
  if (to) go(to === "end" ? pages.length : Number(to));
});
one("#previous").addEventListener("click", () => go(here - 1));
one("#next").addEventListener("click", () => go(here + 1));
// A phone may close a hidden page without a word.
document.addEventListener("visibilitychange", () => document.hidden && lms.save(record()));
addEventListener("pagehide", () => lms.finish(record()));

resume();
show(here);
