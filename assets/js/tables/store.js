/** The files that the student has opened, by the name that the engine gave their contents. */

const DATABASE = "regression-geometry";
const STORE = "tables";
const MOST_KEPT = 10;

/** For the page's life, also where storage is denied. @type {Map<string, Uint8Array<ArrayBuffer>>} */
const remembered = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("used", "used");
  const database = await resultOf(request);
  const tables = database.transaction(STORE, mode).objectStore(STORE);
  database.close();
  return tables;
}

/** @param {string} source @returns {Promise<Uint8Array<ArrayBuffer> | undefined>} */
export async function recall(source) {
  try {
    return remembered.get(source) ?? (await resultOf((await store("readonly")).get(source)))?.bytes;
  } catch {
    return undefined;
  }
}

/** @param {string} source @param {Uint8Array<ArrayBuffer>} bytes */
export function remember(source, bytes) {
  remembered.set(source, bytes);
}

/** Store a remembered table. @param {string} source @returns {Promise<boolean>} Whether it will outlast the page. */
export async function keep(source) {
  const bytes = remembered.get(source);
  if (!bytes) return true;
  try {
    const tables = await store("readwrite");
    tables.put({ bytes, used: Date.now() }, source);
    const oldestFirst = await resultOf(tables.index("used").getAllKeys());
    for (const key of oldestFirst.slice(0, -MOST_KEPT)) tables.delete(key);
    return await new Promise((resolve) => {
      tables.transaction.oncomplete = () => resolve(true);
      tables.transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}
