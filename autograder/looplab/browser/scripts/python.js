// Start Python: from nothing when the site is built, and ever after from a copy of its memory.
//
// Snapshots are not yet a public part of Pyodide, which is why its release is pinned by hash.

import { loadPyodide } from "./pyodide.js";

export const SITE_PACKAGES = "/lib/python3.14/site-packages";

/** A pack is the length of an index, the index of names and sizes as JSON, and the files. */
export function unpack(buffer) {
  let at = 4 + new DataView(buffer).getUint32(0, true);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, at - 4)));
  return index.map(([name, size]) => [name, new Uint8Array(buffer, (at += size) - size, size)]);
}

export function lay(FS, folder, files) {
  let made;
  for (const [name, data] of files) {
    const path = `${folder}/${name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (parent !== made) FS.mkdirTree((made = parent));
    FS.writeFile(path, data, { canOwn: true });
  }
}

/**
 * Compiled modules keep their code outside the memory. So they are linked before anything else
 * runs, which gives them the same addresses each time. `onLinked` gets the proof of that.
 */
export async function startPython(loaderUrl, compiled, options, onLinked) {
  const { default: createModule } = await import(loaderUrl);
  return loadPyodide({
    ...options,
    _sysExecutable: "/bin/python",
    // Columns in tracebacks would add a tenth to the download.
    env: { LANG: "C.UTF-8", PYTHONNODEBUGRANGES: "1" },
    createPyodideModule(module) {
      module.onRuntimeInitialized = () => {
        // Where the engine allows, Python has by now added a function: its trampoline.
        module.wasmTable.grow(64 - (module.wasmTable.length % 64));
        lay(module.FS, SITE_PACKAGES, compiled);
        for (const [name] of compiled) {
          module.loadDynamicLibrary(`${SITE_PACKAGES}/${name}`, { nodelete: true }, {});
        }
        onLinked(`${module._malloc(1024)} ${module.wasmTable.length}`, module);
      };
      return createModule(module);
    },
  });
}

/** `parts` are what the page has fetched. The rest comes from `base` when it is first read. */
export async function resumePython(parts, base, { stdout, stderr, onUnreachable } = {}) {
  const { layout, handles, frameSize, memorySize, lock, bundles } = parts.facts;
  const addressOf = (blob, type) => URL.createObjectURL(new Blob([blob], { type }));
  const [memory, frames] = [new Uint8Array(memorySize), unpack(await parts.memory.arrayBuffer())];
  const options = {
    stdout,
    stderr,
    // Pyodide adds the name of its WebAssembly file, which after a "#" changes nothing.
    indexURL: `${addressOf(parts.wasm, "application/wasm")}#/`,
    stdLibURL: addressOf(""),
    lockFileContents: lock,
    packageBaseUrl: base,
    _loadSnapshot: memory,
  };
  const loader = addressOf(parts.loader, "text/javascript");
  const compiled = unpack(await parts.compiled.arrayBuffer());
  let linked;
  const python = await startPython(loader, compiled, options, (found, module) => {
    linked = found;
    module.growMemory(memorySize);
    frames.forEach(([, frame], n) => inflate(module, frame, memory.subarray(n * frameSize, (n + 1) * frameSize)));
    keepTrampoline(module, memory);
  });
  if (linked !== layout) throw new Error("Python's saved memory does not fit in this browser.");
  const { LDSO } = python._module;
  for (const [handle, name] of handles) LDSO.loadedLibsByHandle[handle] = LDSO.loadedLibsByName[name];
  for (const [name, files] of bundles) offer(python, new URL(name, base), files, onUnreachable);
  python.pyimport("looplab.browser.warming").wake();
  return python;
}

/** The engine that built the site may have had one where this has none, or the reverse. */
function keepTrampoline(module, snapshot) {
  const at = module.__PyRuntime + module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4];
  const heapStart = new DataView(snapshot.buffer).getUint32(4, true);
  snapshot.set(module.HEAPU8.subarray(at, at + 4), heapStart + at);
}

/** Zstandard makes the download a sixth smaller than gzip, and Python's own build has it. */
function inflate(module, data, target) {
  const [from, to] = [module._malloc(data.length), module._malloc(target.length)];
  module.HEAPU8.set(data, from);
  const size = module._ZSTD_decompress(to, target.length, from, data.length);
  target.set(module.HEAPU8.subarray(to, to + target.length));
  [from, to].forEach((address) => module._free(address));
  if (size !== target.length) throw new Error("A part of the site is damaged.");
}

/** The files are there at once, and their bundle is fetched when one of them is opened. */
function offer({ FS, ERRNO_CODES, _module: module }, url, files, onUnreachable) {
  let [made, folder, isFetched] = ["", null, false];
  const open = () => {
    if (isFetched) return;
    const all = new Uint8Array(nodes.reduce((size, node) => size + node.usedBytes, 0));
    try {
      inflate(module, fetchNow(url), all);
    } catch (error) {
      onUnreachable?.(error);
      throw new FS.ErrnoError(ERRNO_CODES.ENETUNREACH);
    }
    let at = 0;
    for (const node of nodes) node.contents = all.subarray(at, (at += node.usedBytes));
    isFetched = true;
  };
  const nodes = files.map(([path, size]) => {
    const cut = path.lastIndexOf("/");
    if (path.slice(0, cut) !== made) {
      FS.mkdirTree((made = path.slice(0, cut)));
      folder = FS.lookupPath(made).node;
    }
    const node = folder.contents[path.slice(cut + 1)] ?? folder.node_ops.mknod(folder, path.slice(cut + 1), 0o100644, 0);
    return Object.assign(node, { usedBytes: size, stream_ops: { ...node.stream_ops, open } });
  });
}

export function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url}: ${request.status}`);
  return new Uint8Array(request.response);
}

/** Python raises KeyboardInterrupt once `isWanted` says so. It is asked a few times a second. */
export function interruptWhen(python, isWanted) {
  const SIGINT = 2;
  let [looks, asked] = [0, 0];
  python.setInterruptBuffer({
    get 0() {
      if (++looks % 8 || performance.now() - asked < 200) return 0;
      asked = performance.now();
      return isWanted() ? SIGINT : 0;
    },
    set 0(cleared) {},
  });
}
