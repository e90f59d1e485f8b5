/** Fetching the runtime that `app/export/runtime.py` packed. */

const LONGEST_SILENCE = 30000;

/**
 * @typedef {{ path: string, size: number }} Packed
 * @typedef {{ files: Record<string, Packed>, packages: string[], libraries: Record<string, string[]>, lock: object }} Index
 */

/** The one file whose name never changes. @param {string} page @returns {Promise<Index>} */
export async function readIndex(page) {
  const signal = AbortSignal.timeout(LONGEST_SILENCE);
  /** @type {Index} */
  const index = await (await get(new URL("runtime.json", page), { cache: "no-cache", signal })).json();
  for (const file of Object.values(index.files)) file.path = new URL(file.path, page).href;
  return index;
}

/**
 * The files' contents, unpacked. A slow link may take any time, but a silent one is given up.
 * @param {Packed[]} files
 * @param {(part: number) => void} progress
 */
export async function download(files, progress) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const silence = new AbortController();
  let received = 0;
  let timer = 0;

  /** @param {number} bytes */
  function count(bytes) {
    received += bytes;
    progress(received / total);
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), LONGEST_SILENCE);
  }

  /** @param {Packed} file @param {RequestCache} cache */
  async function unpacked({ path }, cache) {
    const { body } = await get(path, { cache, signal: silence.signal });
    const counted = new TransformStream({
      transform(chunk, onward) {
        count(chunk.length);
        onward.enqueue(chunk);
      },
    });
    return new Response(
      body?.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip")),
    ).arrayBuffer();
  }

  count(0);
  try {
    // A name stands for its contents, so any cached copy will do, unless it proves damaged.
    return await Promise.all(
      files.map((file) => unpacked(file, "force-cache").catch(() => unpacked(file, "reload"))),
    );
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string | URL} address @param {RequestInit} options */
async function get(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`${address} answered ${response.status}.`);
  return response;
}
