/** A socket on the Panel server that reconnects by itself. */

const LONGEST_WAIT = 2000;
// A network that swallows packets would otherwise hold one attempt for minutes.
const LONGEST_ATTEMPT = 15000;

/**
 * @param {LinkEvents} events
 * @param {string} [path] Relative to the page.
 * @returns {Link & { end(): void }}
 */
export function connect(events, path = "app/live") {
  const address = new URL(path, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let wait = 100;
  let retry = 0;
  let socket = attempt();

  function attempt() {
    const opened = new WebSocket(address);
    retry = setTimeout(startAgain, LONGEST_ATTEMPT);
    opened.onopen = () => {
      clearTimeout(retry);
      events.open();
    };
    opened.onmessage = ({ data }) => {
      wait = 100;
      events.message(data);
    };
    opened.onclose = ({ reason }) => startAgain(reason === "ping timed out" ? "" : reason);
    return opened;
  }

  function end() {
    clearTimeout(retry);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** @param {string} [reason] The server's own words, if it gave any. */
  function startAgain(reason) {
    end();
    events.close();
    events.status(
      reason || "No connection to the server. Keep this page open, and nothing is lost. Trying again…",
    );
    // The spread keeps a whole class from coming back in the same instant.
    retry = setTimeout(() => (socket = attempt()), wait * (0.5 + Math.random()));
    wait = Math.min(LONGEST_WAIT, wait * 2);
  }

  return { send: (text) => socket.send(text), stalled: () => startAgain(), end };
}
