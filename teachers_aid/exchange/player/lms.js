// The learning system's SCORM 1.2 interface. Without one, the course plays and keeps nothing.
"use strict";

const lms = (() => {
  function find(start) {
    for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
      try {
        if (frame.API) return frame.API;
      } catch {
        // That frame is another site's.
      }
    }
    return null;
  }

  function findInOpener() {
    try {
      return find(window.opener) ?? find(window.top.opener);
    } catch {
      return null;
    }
  }

  function duration(milliseconds) {
    const seconds = Math.floor(milliseconds / 1000);
    const pad = (number, width) => String(Math.floor(number)).padStart(width, "0");
    return `${pad(seconds / 3600, 4)}:${pad((seconds / 60) % 60, 2)}:${pad(seconds % 60, 2)}`;
  }

  const worked = (answer) => String(answer) === "true";
  const api = find(window) ?? findInOpener();
  const started = performance.now();
  let isOpen = Boolean(api) && worked(api.LMSInitialize(""));

  function save(values) {
    if (!isOpen) return false;
    // Without "suspend", some systems start the learner afresh.
    const session = {
      "cmi.core.exit": "suspend",
      "cmi.core.session_time": duration(performance.now() - started),
    };
    const entries = Object.entries({ ...values, ...session });
    const answers = entries.map(([name, value]) => api.LMSSetValue(name, String(value)));
    return [...answers, api.LMSCommit("")].every(worked);
  }

  function finish(values) {
    if (!isOpen) return;
    save(values);
    isOpen = false;
    api.LMSFinish("");
  }

  return { get: (name) => (isOpen ? String(api.LMSGetValue(name) ?? "") : ""), save, finish };
})();
