// The student's files, as JupyterLite keeps them in IndexedDB, and Python's copy of them.
//
// Python works on a copy in memory. That is quick, suits SQLite, and needs no service worker.

import { lay, unpack } from "./python.js";

const ROOT = "/drive";
const STORE = "files";
const NOT_STORED = /^kit(\/|$)|(^|\/)__pycache__(\/|$)/;
const [FILE, FOLDER] = ["file", "directory"];

/** Run `action(store)` in one transaction, and give its result once that is on disk. */
export async function inStorage(name, mode, action) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  try {
    // On a first visit, JupyterLite may have made the database for its settings alone.
    if (mode === "readonly" && !database.objectStoreNames.contains(STORE)) return undefined;
    const transaction = database.transaction(STORE, mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([action(transaction.objectStore(STORE)), ended]))[0];
  } finally {
    database.close();
  }
}

export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Drive {
  /** What is not in storage is as the site gives it, in the pack `course`. */
  constructor(FS, storage, course) {
    Object.assign(this, { FS, storage, given: new Map(unpack(course)), last: Promise.resolve() });
    /** By path, when the stored file was saved and how the copy looked, as of the last sync. */
    this.known = new Map();
    lay(FS, `${ROOT}/kit/course_originals`, this.given);
    for (const [path, data] of this.given) this.#write(path, data.slice());
    FS.chdir(ROOT);
  }

  /** Store what Python has written, and fetch what was saved. It gives the paths that it stored. */
  sync() {
    return (this.last = this.last.catch(() => {}).then(() => this.#sync()));
  }

  async #sync() {
    const stamp = new Date().toISOString();
    let sent;
    const records = await inStorage(this.storage, "readwrite", async (store) => {
      const stored = new Map((await resultOf(store.getAll())).map((one) => [one.path, one]));
      sent = this.#send(store, stored, stamp);
      return stored;
    });
    for (const [path, look] of sent) {
      look ? this.known.set(path, { stamp, look }) : this.known.delete(path);
    }
    this.#receive(records);
    return [...sent.keys()];
  }

  #send(store, stored, stamp) {
    const [looks, sent] = [this.#looks(), new Map()];
    const put = (path, fields) => {
      const created = stored.get(path)?.created ?? stamp;
      const name = path.split("/").at(-1);
      stored.set(path, { name, path, created, last_modified: stamp, writable: true, ...fields });
      store.put(stored.get(path), path);
    };
    const wasSaved = (path) => stored.get(path)?.last_modified !== this.known.get(path)?.stamp;
    for (const [path, look] of looks) {
      if (look === FOLDER) {
        if (!stored.has(path) && !this.known.has(path)) put(path, FOLDER_FIELDS);
      } else if (look !== this.known.get(path)?.look) {
        const fields = fieldsOf(path, this.FS.readFile(`${ROOT}/${path}`));
        if (stored.has(path) && wasSaved(path) && !path.startsWith(".")) {
          // It was saved in an editor meanwhile. That version keeps the name, and neither is lost.
          put(path.replace(/(\.[^./]*)?$/, `-${Date.now()}$1`), fields);
          this.known.set(path, { stamp: null, look });
        } else {
          put(path, fields);
          sent.set(path, look);
        }
      }
    }
    for (const path of this.known.keys()) {
      if (looks.has(path)) continue;
      sent.set(path, null);
      const isInUse = (other) => other.startsWith(`${path}/`) && (!this.known.has(other) || wasSaved(other));
      if (!wasSaved(path) && ![...stored.keys()].some(isInUse) && stored.delete(path)) store.delete(path);
    }
    return sent;
  }

  #receive(stored) {
    const looks = this.#looks();
    // Whatever Python has changed since is left for the next sync.
    const isAsKnown = (path) => looks.get(path) === this.known.get(path)?.look;
    for (const [path, { stamp, look }] of [...this.known].sort().reverse()) {
      if (!stamp || stored.has(path) || !isAsKnown(path)) continue;
      this.known.delete(path);
      if (this.given.has(path)) this.#write(path, this.given.get(path).slice());
      else if (look !== FOLDER) this.FS.unlink(`${ROOT}/${path}`);
      else if (this.FS.readdir(`${ROOT}/${path}`).length === 2) this.FS.rmdir(`${ROOT}/${path}`);
    }
    for (const [path, record] of stored) {
      const stamp = record.last_modified;
      if (NOT_STORED.test(path) || stamp === this.known.get(path)?.stamp) continue;
      if (record.type === FOLDER) {
        this.FS.mkdirTree(`${ROOT}/${path}`);
        this.known.set(path, { stamp, look: FOLDER });
      } else if (isAsKnown(path)) {
        this.#write(path, bytesOf(record), stamp);
      }
    }
  }

  #write(path, data, stamp) {
    lay(this.FS, ROOT, [[path, data]]);
    const saved = stamp ? Date.parse(stamp) - 1 : 1; // never the time of a write of Python's
    this.FS.utime(`${ROOT}/${path}`, saved, saved);
    this.known.set(path, { stamp, look: this.#look(path) });
  }

  #look(path) {
    const { mode, mtime, size, ino } = this.FS.lstat(`${ROOT}/${path}`);
    return this.FS.isDir(mode) ? FOLDER : this.FS.isFile(mode) && `${+mtime} ${size} ${ino}`;
  }

  #looks(folder = "", found = new Map()) {
    for (const name of this.FS.readdir(`${ROOT}/${folder}`)) {
      const path = folder + name;
      const look = name !== "." && name !== ".." && !NOT_STORED.test(path) && this.#look(path);
      if (look) found.set(path, look);
      if (look === FOLDER) this.#looks(`${path}/`, found);
    }
    return found;
  }
}

const FOLDER_FIELDS = { type: FOLDER, format: "json", mimetype: "", content: null, size: 0 };

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content ?? ""), (c) => c.charCodeAt(0));
  const isText = format === "text" || typeof content === "string";
  return new TextEncoder().encode(isText ? content : `${JSON.stringify(content, null, 1)}\n`);
}

function fieldsOf(path, data) {
  const file = { type: path.endsWith(".ipynb") ? "notebook" : FILE, size: data.length };
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data);
    return file.type === FILE
      ? { ...file, format: "text", mimetype: "text/plain", content: text }
      : { ...file, format: "json", mimetype: "application/json", content: JSON.parse(text) };
  } catch {
    const content = btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    return { ...file, format: "base64", mimetype: "application/octet-stream", content };
  }
}
