/** The link to an engine that runs in this browser, in a worker. */

const LONGEST_WAIT = 15000;
const MOST_CRASHES = 3;

/**
 * What the worker says, besides replies, which are text.
 * @typedef {{ words: string, progress: number } | { ready: true } | { failed: "download" | "browser" | "engine" }} News
 */

/** @param {LinkEvents} events @returns {Link} */
export function connect(events) {
  const { libraries = "" } = document.documentElement.dataset;
  let wait = 1000;
  let crashes = 0;
  let worker = start();

  function start() {
    const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started.onerror = () => startAgain("download");
    started.onmessage = (/** @type {MessageEvent<string | News>} */ { data }) => {
      if (typeof data === "string") events.message(data);
      else if ("ready" in data) events.open();
      else if ("failed" in data) startAgain(data.failed);
      else events.status(data.words, data.progress);
    };
    started.postMessage({ page: location.href, libraries: libraries.split(" ") });
    return started;
  }

  /** @param {"download" | "browser" | "engine"} cause */
  function startAgain(cause) {
    worker.onerror = worker.onmessage = null;
    worker.terminate();
    events.close();
    if (cause === "browser") {
      events.status("This browser cannot run the lessons. Please update it, or allow WebAssembly.");
    } else if (cause === "engine" && ++crashes >= MOST_CRASHES) {
      events.status(
        "The lesson keeps stopping, perhaps for lack of memory. All but your last change is saved. Please reload.",
      );
    } else {
      const what = cause === "download" ? "could not be downloaded" : "stopped";
      events.status(`The lesson ${what}. Keep this page open. Trying again…`);
      setTimeout(() => (worker = start()), wait);
      wait = Math.min(LONGEST_WAIT, wait * 2);
    }
  }

  return {
    send: (text) => worker.postMessage(text),
    // A worker's link cannot drop, so silence means a long calculation, which a restart would repeat.
    stalled: () => events.status("Still working. Keep this page open, and nothing is lost."),
  };
}
