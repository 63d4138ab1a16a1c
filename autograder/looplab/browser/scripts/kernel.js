// What JupyterLite's kernel, in its worker, loads in the place of Pyodide.

import { fetchNow, interruptWhen, resumePython } from "./python.js";
import { Drive } from "./storage.js";

export async function loadPyodide(options) {
  const channel = new BroadcastChannel(options.looplabChannel);
  const waiting = new Map();
  let onReturn, stopUrl;
  channel.onmessage = ({ data }) => {
    if (data.returned) onReturn?.();
    if (!("call" in data)) waiting.get(data.id)?.(data);
  };
  /** Call one of the `services` in page.js. */
  const ask = (call, ...values) =>
    new Promise((resolve, reject) => {
      const id = Math.random();
      waiting.set(id, ({ result, error }) => {
        waiting.delete(id);
        error ? reject(new Error(error)) : resolve(result);
      });
      channel.postMessage({ id, call, values });
    });

  const parts = await ask("parts");
  const python = await resumePython(parts, new URL(".", import.meta.url).href, {
    ...options,
    onUnreachable: () => ask("tellUnreachable"),
  });
  const drive = new Drive(python.FS, parts.storage, await parts.course.arrayBuffer());
  const sync = async () => {
    const stored = await drive.sync();
    if (stored.length) await ask("showStored", stored);
  };
  python.FS.mount = () => {}; // JupyterLite's own drive would hide that one.

  const kit = python.pyimport("looplab.browser.kernel");
  await sync();
  kit.catch_up(parts.release);
  await sync();
  kit.begin({
    sync,
    handout: new URL("../../handout.zip", import.meta.url).href,
    async beforeCell(session, code) {
      const cell = await ask("cell", session, code);
      stopUrl = cell.stopUrl;
      return cell;
    },
    afterCell: () => void (stopUrl = null),
    saveAll: () => ask("saveAll").then(sync),
    check: (exercise) => ask("check", exercise).finally(sync),
    isStorageKept: () => ask("isStorageKept"),
    download: (name, data) => void ask("download", name, new Blob([data.toJs()])),
    onReturn: (action) => void (onReturn = action.copy()),
  });

  // A busy worker hears no message, and shared memory needs headers that static hosts do not
  // send. But it can see that the page has revoked an address.
  interruptWhen(python, () => {
    if (!stopUrl || answers(stopUrl)) return false;
    stopUrl = null;
    return true;
  });
  return python;
}

function answers(url) {
  try {
    return Boolean(fetchNow(url));
  } catch {
    return false;
  }
}
