/** The engine in a worker: it starts Python, and then carries text to and from a Conversation. */

import { download, readIndex } from "./download.js";

const DOWNLOAD_SHARE = 0.7;

const START = `
from pathlib import Path
from regression_geometry.lessons.engine.conversation import Conversation

if (own_lessons := Path(packages) / "own_lessons").exists():
    from regression_geometry.lessons.own import load_folder
    load_folder(own_lessons, check=False)
Conversation()
`;

/** @type {"download" | "browser" | "engine"} */
let likelyFault = "browser";

/** @param {import("./worker-link.js").News | string} news */
const tell = (news) => postMessage(news);

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  tell({ failed: likelyFault });
}

self.onmessage = ({ data }) => start(data).then(converse).catch(fail);

/** @param {{ page: string, libraries: string[] }} wanted */
async function start({ page, libraries }) {
  if (!(self.WebAssembly && self.DecompressionStream)) throw new Error("WebAssembly is not available.");
  likelyFault = "download";
  const index = await readIndex(page);
  const packages = [
    ...new Set([...index.packages, ...libraries.flatMap((name) => index.libraries[name] ?? [])]),
  ];
  const [loader, bindings, [interpreter, standardLibrary, ...archives]] = await Promise.all([
    import(index.files.loader.path),
    import(index.files.bindings.path),
    download(
      ["interpreter", "standard-library", ...packages].map((name) => index.files[name]),
      (part) => tell({ words: "Loading the lesson…", progress: DOWNLOAD_SHARE * part }),
    ),
  ]);

  likelyFault = "browser";
  // Pyodide itself would only warn, and then never finish.
  if (!WebAssembly.validate(interpreter)) throw new Error("This browser's WebAssembly is too old.");

  likelyFault = "engine";
  tell({ words: "Starting the lesson…", progress: DOWNLOAD_SHARE });
  // Pyodide fetches its two parts by name. From here on, the worker can reach nothing else.
  self.fetch = async (address) =>
    `${address}`.endsWith(".wasm")
      ? new Response(interpreter, { headers: { "Content-Type": "application/wasm" } })
      : new Response(standardLibrary);
  const python = await loader.loadPyodide({
    indexURL: new URL(".", page).href,
    createPyodideModule: bindings.default,
    lockFileContents: index.lock,
  });
  self.fetch = () => Promise.reject(new Error("The lessons make no requests."));

  tell({ words: "Starting the lesson…", progress: 0.85 });
  const folder = python.runPython("import site; packages = site.getsitepackages()[0]; packages");
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir: folder });
  return python.runPython(START);
}

/** @param {{ waiting: { length: number }, receive(text: string): void, reply(): string }} conversation */
function converse({ waiting, receive, reply }) {
  // Each reply takes a turn of its own, so that moves which have already arrived can replace it.
  const turns = new MessageChannel();
  /** @param {(text: string) => void} work @returns {(event: MessageEvent) => void} */
  const guarded = (work) => (event) => {
    try {
      work(event.data);
    } catch (error) {
      fail(error);
    }
  };
  turns.port1.onmessage = guarded(() => {
    tell(reply());
    if (waiting.length) turns.port2.postMessage("");
  });
  self.onmessage = guarded((text) => {
    if (!waiting.length) turns.port2.postMessage("");
    receive(text);
  });
  tell({ ready: true });
}
