/** The text column: steps, predictions and tasks. */

import { changeProgress, progressOf } from "../work/progress.js";
import { all, animate, onAction, one, setAttribute, setText } from "./dom.js";

const SHOW_ME_DURATION = 1100;

export class Guide {
  articles = all("[data-step]");
  keys = this.articles.map((article) => article.dataset.step ?? "");
  /** The step last asked for, so that quick presses of Next add up. */
  #wanted = 0;
  #pendingSteps = 0;
  #stopShowing = () => {};

  /** @param {import("../engine/session.js").Session} session */
  constructor(session) {
    this.session = session;
    onAction("next", () => this.go(this.#wanted + 1));
    onAction("back", () => this.go(this.#wanted - 1));
    onAction("show", () => this.#showSolution());
    onAction("hint", () => {
      const hint = one(".hint", this.articles[this.#wanted]);
      hint.hidden = !hint.hidden;
      hint.scrollIntoView({ block: "nearest" });
    });
    for (const [index, button] of all("[data-go]").entries()) {
      button.addEventListener("click", () => this.go(index));
    }
    for (const [index, article] of this.articles.entries()) {
      for (const button of all("[data-choice]", article)) {
        button.addEventListener("click", () => this.#predict(index, Number(button.dataset.choice)));
      }
    }
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => this.#stopShowing(), true);
    session.listeners.push((reply, action) => this.#noteSolution(reply, action));
    this.#showProgress();
    for (const [key, choice] of Object.entries(progressOf(session.lesson).predictions)) {
      if (this.keys.includes(key)) this.#showChoice(this.keys.indexOf(key), choice);
    }
  }

  /** @param {number} index */
  async go(index) {
    if (!(index in this.keys) || this.session.dragging) return;
    this.#wanted = index;
    this.#pendingSteps++;
    await this.session.act({ do: "step", to: this.keys[index] });
    this.#pendingSteps--;
  }

  /** @param {Frame} frame @param {Partial<Frame>} changed */
  show(frame, changed) {
    const index = this.keys.indexOf(frame.step);
    const article = this.articles[index];
    if ("step" in changed) {
      if (this.#pendingSteps <= 1) this.#wanted = index;
      if (article.hidden) one(".words").scrollTop = 0;
      for (const other of this.articles) other.hidden = other !== article;
      for (const [at, button] of all("[data-go]").entries()) {
        setAttribute(button, "aria-current", at === index ? "step" : null);
      }
      const last = index === this.keys.length - 1;
      const [next, nextLesson] = [one("[data-action=next]"), one("#next-lesson")];
      const hadFocus = document.activeElement === next;
      one("[data-action=back]").toggleAttribute("disabled", index === 0);
      next.hidden = last;
      nextLesson.hidden = !last;
      if (last && hadFocus) one(".words").focus();
    }
    if ("notice" in changed) setText(one("#notice"), frame.notice);
    if ("solved" in changed || "step" in changed) {
      article.toggleAttribute("data-solved", frame.solved);
      for (const words of all(".solved", article)) {
        words.hidden = !frame.solved;
        if (frame.solved && !("step" in changed)) words.scrollIntoView({ block: "nearest" });
      }
    }
  }

  /** @param {number} index @param {number} choice */
  #predict(index, choice) {
    changeProgress(this.session.lesson, ({ predictions }) => {
      predictions[this.keys[index]] ??= choice;
    });
    this.#showChoice(index, choice);
    all(".task", this.articles[index])[0]?.scrollIntoView({ block: "nearest" });
    one(`[data-explains="${choice}"]`, this.articles[index]).scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index @param {number} choice */
  #showChoice(index, choice) {
    for (const [at, button] of all("[data-choice]", this.articles[index]).entries()) {
      button.setAttribute("aria-pressed", String(at === choice));
      one(`[data-explains="${at}"]`, this.articles[index]).hidden = at !== choice;
    }
  }

  #showSolution() {
    const stop = animate(SHOW_ME_DURATION, (part) => {
      if (part < 1) this.session.act({ do: "approach", part });
      else this.#stopShowing();
    });
    this.#stopShowing = () => {
      stop();
      this.#stopShowing = () => {};
      this.session.act({ do: "show" });
    };
  }

  /** Being shown the answer is not solving it. @param {Reply} reply @param {Action} action */
  #noteSolution({ work, changed }, action) {
    if (!work || !changed || action.do === "show" || !this.session.frame.solved) return;
    changeProgress(this.session.lesson, ({ solved }) => {
      solved[work.step] = work.states[work.step];
    });
    this.#showProgress();
  }

  #showProgress() {
    const { solved } = progressOf(this.session.lesson);
    for (const button of all("[data-go]"))
      button.toggleAttribute("data-done", `${button.dataset.go}` in solved);
  }
}
