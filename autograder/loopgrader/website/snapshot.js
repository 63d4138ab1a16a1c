// Run under Node, in a folder that `runtime.py` has filled. It warms Python and saves its memory.

import { readFileSync, writeFileSync } from "node:fs";
import { SITE_PACKAGES, lay, startPython, unpack } from "./python.js";

const { edition, lock, stamps, bytecode } = JSON.parse(readFileSync("order.json", "utf8"));
const unpacked = (name) => unpack(new Uint8Array(readFileSync(name)).buffer);
const options = { indexURL: process.cwd(), lockFileContents: lock, _makeSnapshot: true };
let layout;
const python = await startPython("./pyodide.asm.mjs", unpacked("compiled.pack"), options, (found) => {
  layout = found;
});
// Only now, since Pyodide reads the metadata of every package that it finds as it starts.
lay(python.FS, SITE_PACKAGES, unpacked("libraries.pack"));
const module = python._module;
const linked = Object.keys(module.LDSO.loadedLibsByName);

// Bytecode is kept between builds. Python tells by a file's time whether it is still good.
for (const [name, stamp] of stamps) python.FS.utime(`${SITE_PACKAGES}/${name}`, stamp, stamp);
python.mountNodeFS("/bytecode", bytecode);
try {
  python.runPython(`
import sys
sys.pycache_prefix, sys.dont_write_bytecode = "/bytecode", False
from looplab.browser.warming import warm
warm(${JSON.stringify(edition)})
sys.pycache_prefix, sys.dont_write_bytecode = None, True
del warm
`);
  const late = Object.keys(module.LDSO.loadedLibsByName).filter((name) => !linked.includes(name));
  if (late.length) throw new Error(`Compiled modules were linked late: ${late.join(", ")}`);
  wipeFreeMemory();
  const handles = Object.entries(module.LDSO.loadedLibsByHandle).map(([at, lib]) => [at, lib.name]);
  writeFileSync("memory", python.makeMemorySnapshot());
  writeFileSync("facts.json", JSON.stringify({ layout, handles }));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
process.exit(0);

/** What was freed would be compressed and downloaded with the rest. */
function wipeFreeMemory() {
  const top = module._sbrk(0);
  const taken = [];
  for (const size of [2 ** 18, 2 ** 14, 2 ** 10, 2 ** 8, 60, 28, 12]) {
    do {
      taken.push(module._malloc(size));
      module.HEAPU8.fill(0, taken.at(-1), taken.at(-1) + size);
    } while (taken.at(-1) + size < top);
  }
  for (const address of taken) module._free(address);
}
