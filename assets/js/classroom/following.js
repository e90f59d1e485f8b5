/** Shows the instructor's frames in place of the student's own, whose work is never touched. */

import { Stage } from "../figures/stage.js";
import { all } from "../page/dom.js";
import { say } from "../page/messages.js";

const WOULD_CHANGE_WORK =
  ".handle, [data-figure=plot], .steps, .onward, .words :is(button, input, label, select):not([data-choice]), #data input, [data-action=reset]";

/** @typedef {Record<string, [camera: string | number[], zoom: number]>} Cameras */

/** @param {import("../page/display.js").Display} display @returns {Cameras} */
export function camerasOf(display) {
  return Object.fromEntries(
    [...display.figures].flatMap(([name, figure]) =>
      figure instanceof Stage ? [[name, [figure.camera, figure.zoom]]] : [],
    ),
  );
}

export class Following {
  /** The instructor's, while it is on show. @type {Frame | null} */ frame = null;
  /** @type {Cameras} */ #ownCameras = {};
  /** @type {Cameras} */ #followedCameras = {};

  /** @param {import("../lesson.js").Page} page */
  constructor(page) {
    this.page = page;
    // The student's own engine answers when it reconnects, and would paint over the instructor.
    page.session.listeners.push(() => this.frame && page.display.show(this.frame));
    for (const kind of ["pointerdown", "click", "dblclick", "keydown"]) {
      addEventListener(kind, (event) => this.#guard(event), true);
    }
  }

  /** @param {Frame} frame @param {Cameras} cameras */
  show(frame, cameras) {
    const { display } = this.page;
    const newStep = frame.step !== this.frame?.step;
    if (!this.frame) {
      this.#ownCameras = this.#followedCameras = camerasOf(display);
      this.#mark(true);
    }
    this.frame = frame;
    display.show(frame);
    // Only those that the instructor has turned, so that a student may look from another side.

    this.#look(
      Object.entries(cameras).filter(([name, view]) => `${view}` !== `${this.#followedCameras[name]}`),
    );
    this.#followedCameras = cameras;
    // On a phone the question may lie below the step's text.
    if (newStep)
      all("article:not([hidden])[data-vote=open] .predict")[0]?.scrollIntoView({ block: "nearest" });
  }

  stop() {
    if (!this.frame) return;
    this.frame = null;
    this.#mark(false);
    this.page.display.show(this.page.session.frame);
    this.#look(Object.entries(this.#ownCameras));
    say("");
  }

  /** @param {boolean} following */
  #mark(following) {
    document.documentElement.toggleAttribute("data-following", following);
    this.page.work.pause(following);
  }

  /** @param {[string, Cameras[string]][]} cameras */
  #look(cameras) {
    for (const [name, view] of cameras) {
      const figure = this.page.display.figures.get(name);
      if (figure instanceof Stage) figure.look(...view);
    }
  }

  /** @param {Event} event */
  #guard(event) {
    const { target } = event;
    if (!this.frame || !(target instanceof Element) || !target.closest(WOULD_CHANGE_WORK)) return;
    if (event instanceof KeyboardEvent && ["Tab", "Shift", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    say("You are following the instructor. Your own work comes back afterwards.");
  }
}
