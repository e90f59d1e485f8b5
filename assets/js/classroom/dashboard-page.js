/** A Bokeh session does not outlive its connection, so the dashboard loads again when the server is back. */

import { one } from "../page/dom.js";
import { linkToRoom } from "./room-link.js";

const offline = one("#offline");
linkToRoom({
  open: () => offline.hidden || location.reload(),
  close: () => (offline.hidden = false),
  message() {},
});
