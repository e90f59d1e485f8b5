/** For preparing a class: links and embeds that keep the look, and figures for slides. */

import { all, onAction, one } from "../page/dom.js";
import { say } from "../page/messages.js";
import { linkWith, pack, readPart, writeParts } from "../work/fragment.js";
import { download } from "./prepare/download.js";
import { Look } from "./prepare/look.js";
import { pngOf, svgOf } from "./prepare/picture.js";

const CAMERA_REST = 200;

/** @param {import("../lesson.js").Page} page */
export function start({ session, display, work, ready }) {
  const root = document.documentElement;
  const more = one("[data-feature=prepare]");
  const snippet = /** @type {HTMLTextAreaElement} */ (one("#snippet"));
  const look = new Look(session, display);
  one("#share-more").append(more);
  more.hidden = false;

  const showLinks = () => {
    if (!work.current) return;
    const packed = look.packed();
    if (packed !== readPart("look")) writeParts({ look: packed });
    const parts = { work: pack(work.current), look: packed, assignment: null };
    /** @type {HTMLInputElement} */ (one("#link")).value = work.link();
    one("#open-lesson").setAttribute("href", linkWith({ ...parts, embed: null, look: null }));
    snippet.value = iframeFor(linkWith({ ...parts, embed: "1" }), one("h1").textContent ?? "");
  };
  const followLink = () => {
    root.toggleAttribute("data-embed", readPart("embed") !== null);
    if (!look.open(readPart("look"))) {
      ready.then(() => say("This link's camera and panels could not be read, so the usual ones show."));
    }
  };
  const followStep = () => {
    for (const row of all("[data-figure-of]")) {
      row.hidden = !session.frame.layout.views.includes(row.dataset.figureOf ?? "");
    }
    look.arrange();
  };

  followLink();
  followStep();
  addEventListener("hashchange", followLink);
  session.listeners.push((reply) => {
    if (reply.whole || reply.patch?.layout) followStep();
    if (reply.work) queueMicrotask(showLinks);
  });
  ready.then(showLinks);
  onAction("share", showLinks);
  one("#panels-shown").addEventListener("change", () => {
    look.arrange();
    showLinks();
  });
  let resting = 0;
  for (const stage of all("[data-orbits]")) {
    stage.addEventListener("painted", () => {
      if (look.packed() === readPart("look")) return;
      clearTimeout(resting);
      resting = setTimeout(showLinks, CAMERA_REST);
    });
  }

  for (const button of all("[data-downloads]")) {
    const name = button.closest("[data-figure-of]")?.getAttribute("data-figure-of") ?? "";
    button.addEventListener("click", async () => {
      const figure = display.figures.get(name);
      await figure?.painted();
      const svg = figure && svgOf(figure);
      if (!svg) return say("That figure is not on show, so it cannot be downloaded.");
      const kind = button.dataset.downloads;
      download(
        `${session.lesson}-${session.frame.step}-${name}.${kind}`,
        kind === "png" ? await pngOf(svg) : svg,
      );
    });
  }
}

/** Written by the browser, which knows how to escape it. @param {string} address @param {string} title */
function iframeFor(address, title) {
  const frame = document.createElement("iframe");
  const attributes = { src: address, title, width: "100%", height: "640", style: "border: 0" };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}
