// A worker that calls one function of the kit in a new Python, and is then ended by the page.

import { interruptWhen, resumePython } from "./python.js";
import { Drive } from "./storage.js";

self.onmessage = async ({ data: { parts, exercise } }) => {
  try {
    const python = await resumePython(parts, new URL(".", import.meta.url).href);
    const drive = new Drive(python.FS, parts.storage, await parts.course.arrayBuffer());
    await drive.sync();
    python.pyimport("looplab.browser.kernel").catch_up(parts.release);
    let result = "";
    if (exercise) {
      python.runPython("import signal; signal.signal(signal.SIGINT, lambda *ignored: None); None");
      interruptWhen(python, () => true);
      result = python.pyimport("looplab.browser.afresh").check(exercise);
    }
    await drive.sync();
    postMessage({ result });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
