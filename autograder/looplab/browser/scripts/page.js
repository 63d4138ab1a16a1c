// The course's part of the page: it fetches Python, opens the start page and serves the kernels.

import { inStorage, resultOf } from "./storage.js";

const START = "start.ipynb";
const NAMED = new URLSearchParams(location.search).get("path");
const INTERRUPTS = /^(notebook:interrupt-kernel|kernelmenu:interrupt)$/;
const ERRAND_SECONDS = 240;

/** Called before JupyterLab starts. `site` is the `looplab` part of its settings. */
export async function prepare(site, baseUrl, channelName) {
  const storage = `JupyterLite Storage - ${baseUrl}`;
  const lab = preloadLab(baseUrl + site.lab);
  const parts = fetchParts(site, baseUrl, storage);
  const warnings = [];
  parts.catch((error) => console.error(error));
  try {
    const read = (store) => resultOf(store.get(".looplab/site.txt"));
    const release = (await inStorage(storage, "readonly", read))?.content;
    // Before any notebook is open, so that none is saved over its newer self.
    if (release && release !== site.release) {
      await errand(await parts).catch((error) => warnings.push(`${site.words.notUpdated} ${error}`));
    }
  } catch {
    warnings.push(site.words.noStorage);
  }
  await lab;
  const activate = (app) => {
    const warn = (message) =>
      app.restored.then(() =>
        app.commands.execute("apputils:notify", { message, type: "error", options: { autoClose: false } }),
      );
    warnings.forEach(warn);
    parts.catch(() => warn(site.words.notFetched));
    serve(app, parts, new BroadcastChannel(channelName), () => warn(site.words.notFetched));
    window.addEventListener("beforeunload", (event) => {
      if (documentsOf(app).some((one) => one.context.model.dirty)) event.preventDefault();
    });
    app.restored.then(() => openStartPage(app));
  };
  return { id: "looplab:page", autoStart: true, activate };
}

async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

async function inflated(url) {
  return new Response((await get(url)).body.pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** JupyterLab's largest script, compressed. If this fails, it fetches the plain one itself. */
async function preloadLab(url) {
  try {
    const src = URL.createObjectURL(new Blob([await inflated(url)], { type: "text/javascript" }));
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
    );
  } catch (error) {
    console.warn(error);
  }
}

async function fetchParts(site, baseUrl, storage) {
  const beside = (name) => new URL(name, import.meta.url);
  const [memory, course, wasm, loader, compiled, about] = await Promise.all([
    get(beside("memory.bin")).then((response) => response.blob()),
    inflated(baseUrl + site.course),
    ...["wasm", "loader", "compiled", "facts"].map((name) => inflated(beside(`${name}.bin`))),
  ]);
  const facts = JSON.parse(await about.text());
  return { memory, course, wasm, loader, compiled, facts, storage, release: site.release };
}

/** It gives "" if the time ran out. */
function errand(parts, exercise) {
  const worker = new Worker(new URL("errand.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    setTimeout(() => resolve(""), ERRAND_SECONDS * 1000);
    worker.onerror = (event) => reject(new Error(event.message ?? "errand.js"));
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.result));
    worker.postMessage({ parts, exercise });
  }).finally(() => worker.terminate());
}

function documentsOf(app) {
  return [...app.shell.widgets("main")].filter((widget) => widget.context?.model);
}

function sessionOf(widget) {
  return widget?.sessionContext?.session?.kernel?.clientId;
}

function serve(app, parts, channel, tellUnreachable) {
  const stopUrls = new Map();
  const services = {
    parts: () => parts,
    tellUnreachable: () => void tellUnreachable(),
    check: async (exercise) => errand(await parts, exercise),
    isStorageKept: async () => Boolean(await navigator.storage?.persisted?.()),

    cell(session, code) {
      URL.revokeObjectURL(stopUrls.get(session));
      stopUrls.set(session, URL.createObjectURL(new Blob(["go on"])));
      const panel = documentsOf(app).find((one) => sessionOf(one) === session);
      const notebook = panel?.context.model;
      const cell = [...(notebook?.cells ?? [])].find((one) => one.sharedModel.getSource() === code);
      return {
        stopUrl: stopUrls.get(session),
        folder: panel?.context.path.replace(/\/?[^/]*$/, "") ?? ".",
        tags: [notebook, cell].flatMap((one) => one?.getMetadata?.("tags") ?? []),
      };
    },

    async saveAll() {
      const changed = documentsOf(app).filter((one) => one.context.model.dirty);
      await Promise.all(changed.map((one) => one.context.save()));
    },

    async showStored(paths) {
      for (const { context } of documentsOf(app)) {
        if (paths.includes(context.path) && !context.model.dirty) await context.revert();
      }
      if (paths.some((path) => !path.startsWith("."))) app.commands.execute("filebrowser:refresh");
    },

    download(name, blob) {
      const link = Object.assign(document.createElement("a"), { download: name });
      link.href = URL.createObjectURL(blob);
      link.click();
    },
  };
  channel.onmessage = async ({ data: { id, call, values } }) => {
    try {
      channel.postMessage({ id, result: await services[call](...values) });
    } catch (error) {
      channel.postMessage({ id, error: `${error}` });
    }
  };
  app.commands.commandExecuted.connect((commands, { id }) => {
    if (INTERRUPTS.test(id)) URL.revokeObjectURL(stopUrls.get(sessionOf(app.shell.currentWidget)));
  });
  app.shell.currentChanged.connect((shell, { newValue }) => {
    if (newValue?.context?.path === START) channel.postMessage({ returned: true });
  });
  // Firefox asks the student, which makes sense once there is something to keep.
  const askOnce = (contents, { newValue }) => {
    if (!newValue || newValue.path === START) return;
    contents.fileChanged.disconnect(askOnce);
    navigator.storage?.persist?.();
  };
  app.serviceManager.contents.fileChanged.connect(askOnce);
}

/** Unless the link names a notebook. Tabs that were open last time come back beside it. */
async function openStartPage(app) {
  if (NAMED && NAMED !== START) return;
  const panel = await app.commands.execute("docmanager:open", { path: START });
  await panel.context.ready;
  await panel.sessionContext.ready;
  // Lab's own commands run the notebook that is in front, which by now may be another.
  const cell = panel.content.widgets.find((one) => one.model.type === "code");
  await cell?.constructor.execute(cell, panel.sessionContext);
}
