/** The instructor's page in a room. It owns the room's plan, so it can open the room again. */

import { all, onAction, one, setAttribute, setText } from "../page/dom.js";
import { openDrawer } from "../page/drawers.js";
import { say } from "../page/messages.js";
import { Broadcast } from "./broadcast.js";
import { remember, takePart } from "./membership.js";
import { APP, linkToRoom } from "./room-link.js";
import { showVotes } from "./votes.js";

const LONGEST_SENT = 200_000;
/** @returns {import("./membership.js").Led} */
const newRoom = () => ({ code: "", following: false, holding: true, revealed: {}, sent: null });

export class Instructor {
  /** @type {import("./room-link.js").RoomLink | null} */ #link = null;
  /** @type {{ connected: number, votes: Record<string, number[]>, solved: Record<string, number> } | null} */
  #counts = null;
  #room = newRoom();
  #pace = 0;
  #lastPlan = "";

  /** @param {import("../lesson.js").Page} page @param {() => void} onLeaving */
  constructor(page, onLeaving) {
    this.page = page;
    this.onLeaving = onLeaving;
    this.lesson = page.session.lesson;
    this.broadcast = new Broadcast(page, (message) => this.#link?.send(message));
    this.holding = /** @type {HTMLInputElement} */ (one("#class-holding"));
    this.holding.addEventListener("change", () => this.#decide({ holding: this.holding.checked }));
    // Forgetting where they were sent, or latecomers would be taken back there afterwards.
    onAction("follow-me", () => this.#decide({ following: !this.#room.following, sent: null }));
    onAction("send-here", () => this.#sendEveryoneHere());
    onAction("reveal-answer", () => this.#toggleAnswer());
    onAction("show-code", () => this.#showInvitation());
    onAction("close-room", () => this.#link?.send({ do: "close" }));
    addEventListener("reveal", (event) => this.#reveal(/** @type {CustomEvent} */ (event).detail.step, true));
    page.session.listeners.push(({ work }) => work && this.#decide({}));
  }

  /** @param {import("./membership.js").Led | null} room Null for a new one. */
  async lead(room) {
    this.#room = room ?? newRoom();
    this.#show();
    await this.page.ready;
    this.#link?.end();
    this.#link = linkToRoom({
      open: () => {
        const site = new URL(".", APP).href;
        this.#link?.send({ do: "open", code: this.#room.code || null, plan: this.#plan(), site });
      },
      message: (message) => this.#receive(message),
      close: () => this.#pause(),
    });
  }

  /** @param {import("./room-link.js").RoomMessage} message */
  #receive({ shown, counts, opened, pace, dismissed, closed, error }) {
    if (shown) this.broadcast.answered();
    if (error && this.#pace) say(error);
    else if (error || dismissed) this.#leave(error ?? dismissed, closed);
    if (counts) {
      this.#counts = counts;
      this.#show();
    }
    if (opened) {
      const isNew = !this.#room.code;
      this.#pace = pace;
      this.#lastPlan = "";
      fillInvitation(opened);
      takePart("instructor");
      this.#decide({ code: opened.code, following: this.#room.following });
      if (isNew) this.#showInvitation();
    }
  }

  /** @param {Partial<import("./membership.js").Led>} changes */
  #decide(changes) {
    if (!this.#link) return;
    Object.assign(this.#room, changes);
    if (this.#room.code) remember("instructor", this.#room);
    this.#show();
    if (!this.#pace) return;
    const plan = this.#plan();
    const text = JSON.stringify(plan);
    if (text !== this.#lastPlan) this.#link.send({ do: "steer", plan });
    this.#lastPlan = text;
    if (changes.following) this.broadcast.start(this.#pace);
    else if (!this.#room.following) this.broadcast.stop();
  }

  #plan() {
    const { step, views, readouts, table } = this.page.session.frame;
    const { following, holding, revealed, sent } = this.#room;
    const box = (views.data ?? views.own)?.box ?? null;
    // A long table comes a page at a time, and a page of points would misrepresent the data.
    const whole = (readouts.n?.[2] ?? table.rows.length) === table.rows.length;
    const points = (whole ? table.rows : [])
      .map((row) => ["x", "y"].map((name) => readouts[`${name}-${row}`]?.[2]))
      .filter((point) => point.every((value) => typeof value === "number"));
    return { lesson: this.lesson, step, following, holding, revealed, sent, box, points };
  }

  /** This step's state alone: the others may hold the instructor's solutions. */
  #sendEveryoneHere() {
    const { work } = this.page.session;
    if (!work) return;
    const key = one(`article[data-step="${work.step}"]`).dataset.state ?? "";
    const sent = { id: Date.now(), work: { ...work, states: { [key]: work.states[key] } } };
    if (JSON.stringify(sent).length > LONGEST_SENT) {
      say("This state is too large to send: the limit is 200 kB. The class can still follow you.");
      return;
    }
    this.#decide({ following: false, sent });
    const button = one("[data-action=send-here]");
    button.toggleAttribute("data-done", true);
    setTimeout(() => button.removeAttribute("data-done"), 1500);
  }

  #toggleAnswer() {
    const { step } = this.page.session.frame;
    const shown = !this.#room.revealed[this.lesson]?.includes(step);
    this.#reveal(step, shown);
    // The projector holds its own answers back, and should keep in step with the phones.
    const [projected] = all(`[data-present] article[data-step="${step}"]`);
    if (projected && projected.hasAttribute("data-revealed") !== shown) one("[data-key=a]").click();
  }

  /** @param {string} step @param {boolean} shown */
  #reveal(step, shown) {
    const { revealed } = this.#room;
    const others = revealed[this.lesson]?.filter((key) => key !== step) ?? [];
    this.#decide({ revealed: { ...revealed, [this.lesson]: shown ? [...others, step] : others } });
  }

  #showInvitation() {
    openDrawer("");
    /** @type {HTMLDialogElement} */ (one("#invitation")).showModal();
    one("#invitation button").focus({ preventScroll: true });
  }

  #show() {
    const { code, following, holding, revealed } = this.#room;
    const { step } = this.page.session.frame;
    const counts = this.#counts;
    const votes = counts?.votes[step];
    const words = [
      counts ? `${counts.connected} here` : "connecting…",
      votes && `${votes.reduce((sum, count) => sum + count, 0)} voted`,
      counts && step in counts.solved && `${counts.solved[step]} solved`,
    ];
    setText(one("#class-status"), words.filter(Boolean).join(" · "));
    for (const slot of all("[data-room-code]")) setText(slot, code);
    setText(one("#invitation-count"), String(counts?.connected ?? 0));
    showVotes(holding, revealed[this.lesson]);
    const article = one(`article[data-step="${step}"]`);
    const choices = all("[data-choice]", article);
    const isRevealed = article.dataset.vote === "revealed";
    // Only then: a count on the projector would sway those who have yet to vote.
    for (const [index, choice] of choices.entries()) {
      setAttribute(choice, "data-votes", isRevealed && votes ? String(votes[index]) : null);
    }
    one("[data-action=reveal-answer]").toggleAttribute("disabled", !choices.length);
    one("[data-action=reveal-answer]").setAttribute("aria-pressed", String(isRevealed));
    one("[data-action=follow-me]").setAttribute("aria-pressed", String(following));
    this.holding.checked = holding;
  }

  #pause() {
    this.#pace = 0;
    this.#counts = null;
    this.broadcast.stop();
    this.#show();
  }

  /** @param {string} why @param {boolean} closed Whether the room is gone, and not just this tab. */
  #leave(why, closed) {
    this.#link?.end();
    this.#link = null;
    this.#pause();
    takePart("");
    if (closed) remember("instructor", null);
    showVotes(false);
    for (const choice of all("[data-votes]")) choice.removeAttribute("data-votes");
    this.onLeaving();
    say(why);
  }
}

/** @param {{ code: string, address: string, link: string, qr: string, reachable: boolean }} opened */
function fillInvitation({ code, address, link, qr, reachable }) {
  one("#invitation img").setAttribute("src", qr);
  one("#invitation-address").setAttribute("href", link);
  setText(one("#invitation-address"), address.replace(/^http:\/\//, ""));
  one("#invitation-unreachable").hidden = reachable;
  one("#class-dashboard").setAttribute("href", `${APP}/class?room=${code}`);
}
