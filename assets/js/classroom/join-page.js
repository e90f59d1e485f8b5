/** The page that takes a code, typed or from a QR code, and leads to the instructor's lesson. */

import { one, setText } from "../page/dom.js";
import { recall, remember, takePart } from "./membership.js";
import { lessonAddress, linkToRoom } from "./room-link.js";

const box = /** @type {HTMLInputElement} */ (one("#room-code"));
const tell = (/** @type {string} */ words) => setText(one("#join-problem"), words);
/** @type {import("./room-link.js").RoomLink | undefined} */
let link;

/** @param {string} [invitation] */
function join(invitation) {
  const code = box.value.replace(/[\s-]/g, "").toUpperCase();
  // Joining the same room again is coming back, and must not make a second voter.
  const earlier = recall("student");
  const seat = earlier?.code === code ? earlier : { sent: 0, votes: {}, lines: {}, ticket: "" };
  tell("Joining…");
  link?.end();
  link = linkToRoom({
    open: () => link?.send({ do: "join", code, invitation, ticket: seat.ticket }),
    close: () => tell("No connection to the server. Trying again…"),
    message({ joined, absent, error }) {
      if (!joined && !absent && !error) return;
      link?.end();
      if (!joined) tell(error ?? `No room with the code ${absent} is open. Check it against the screen.`);
      else if (remember("student", { ...seat, code, ticket: joined.ticket }) && takePart("student")) {
        location.replace(lessonAddress(joined.lesson));
      } else tell("This browser does not let the page store anything, which joining a class needs.");
    },
  });
}

function readLink() {
  const [code, invitation] = location.hash.slice(1).split(".");
  if (!code) return;
  box.value = code;
  join(invitation);
}

one("#join-form").addEventListener("submit", (event) => {
  event.preventDefault();
  join();
});
addEventListener("hashchange", readLink);
readLink();
