/** A lesson page: joins the engine, the display and the student's work. */

import { Session } from "./engine/session.js";
import { Display } from "./page/display.js";
import { all, onAction, one } from "./page/dom.js";
import { startDrawers } from "./page/drawers.js";
import { announce, say, showWaiting } from "./page/messages.js";
import { WorkHistory } from "./work/history.js";

/**
 * What a feature's `start(page)` is given.
 * @typedef {{ session: Session, display: Display, work: WorkHistory, ready: Promise<void> }} Page
 */

const root = document.documentElement;
const { lesson = "", site = "" } = root.dataset;
const { connect } = await import(site === "server" ? "./engine/socket.js" : "./export/worker-link.js");

let drawn = false;
let answering = false;
const showEngine = () => {
  const engine = drawn && answering ? site : "none";
  if (root.dataset.engine !== engine) root.dataset.engine = engine;
};

const session = new Session(lesson, JSON.parse(one("#opening").textContent ?? ""), connect, {
  status: showWaiting,
  busy: (yes) => root.toggleAttribute("data-busy", yes),
  answering(yes) {
    answering = yes;
    showEngine();
  },
});
const display = new Display(session);
display.show(session.frame);
session.listeners.push((reply, action) => {
  if (reply.whole || reply.patch) display.show(session.frame, reply.patch);
  if (action.do === "open") return;
  if (reply.error || reply.work) say(reply.error ?? "");
  if (reply.changed)
    announce(
      Object.values(session.frame.views)
        .map(({ description }) => description)
        .join(" "),
    );
});
const work = new WorkHistory(session);
onAction("reset", () => session.act({ do: "reset" }));
startDrawers();

/** @type {() => void} */
let becomeReady = () => {};
/** @type {Page} */
const page = { session, display, work, ready: new Promise((resolve) => (becomeReady = resolve)) };
const features = all("[data-feature]").map(({ dataset }) => import(`./features/${dataset.feature}.js`));
for (const feature of await Promise.all(features)) feature.start(page);

await work.start();
await display.painted();
drawn = true;
showEngine();
becomeReady();
