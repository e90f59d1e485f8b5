/** The page's side of the conversation with its engine, wherever that runs. */

// Enough to keep sixty moves a second flowing over a round trip of 200 ms.
const MOVES_IN_FLIGHT = 12;
const SILENCE_BEFORE_WARNING = 2500;
const SILENCE_BEFORE_RETRY = 12000;
const SILENCE_WHILE_READING = 200000;
// Over the engine's limit, which it answers in words, and under the socket's, which would close it.
const LONGEST_SENT = 1024 * 1024;

/** @typedef {{ action: Action, id: number, answered(reply: Reply): void, forOneLink?: boolean }} Request */

/** One moment of a gesture, which the next moment makes stale. @param {Action} action */
function isPassing(action) {
  return ["move", "slide", "approach"].includes(action.do);
}

/** Apply a JSON merge patch. @param {Record<string, any>} target @param {object} patch */
export function merge(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete target[key];
    else if (Object.hasOwn(target, key) && [value, target[key]].every(isRecord)) merge(target[key], value);
    else target[key] = value;
  }
}

/** @param {unknown} value */
function isRecord(value) {
  return typeof value === "object" && !Array.isArray(value);
}

export class Session {
  /** The last state that the engine settled in. @type {Work | null} */
  work = null;
  /** Called for each reply, after `frame` is up to date. @type {((reply: Reply, action: Action) => void)[]} */
  listeners = [];
  /** Awaited before work is opened, to send what that work needs. @type {((work: Work, send: (action: Action) => Promise<Reply>) => Promise<void>)[]} */
  beforeOpening = [];

  /** @type {Request[]} */ #unsent = [];
  /** @type {Request[]} */ #unanswered = [];
  /** @type {Action | null} */ #gesture = null;
  /** @type {number[]} */ #timers = [];
  /** Stands for the present link; null while there is none. @type {object | null} */ #connection = null;
  #preparing = false;
  #patience = SILENCE_BEFORE_RETRY;
  /** @type {Promise<Reply> | undefined} */ #latest;
  #lastId = 0;
  #link;

  /**
   * @param {string} lesson
   * @param {Frame} frame What the page shows until the engine answers.
   * @param {(events: LinkEvents) => Link} connect
   * @param {{ answering(yes: boolean): void, busy(yes: boolean): void, status: LinkEvents["status"] }} page
   */
  constructor(lesson, frame, connect, page) {
    this.lesson = lesson;
    this.frame = frame;
    this.page = page;
    this.#link = connect({
      open: () => this.#resume(),
      message: (text) => this.#receive(JSON.parse(text)),
      close: () => this.#suspend(),
      status: page.status,
    });
  }

  /**
   * Nothing is lost while there is no link: actions wait, and only stale moves are dropped.
   * @param {Action} action
   * @returns {Promise<Reply>} Its reply, or that of the move that replaced it.
   */
  act(action) {
    this.#gesture = isPassing(action) ? action : null;
    this.#latest = new Promise((resolve) => {
      const stale = this.#unsent.at(-1);
      /** @type {Request["answered"]} */
      let answered = resolve;
      if (stale && isPassing(action) && stale.action.do === action.do) {
        this.#unsent.pop();
        answered = (reply) => [stale.answered, resolve].forEach((tell) => void tell(reply));
      }
      this.#unsent.push({ action, id: 0, answered });
      this.page.busy(true);
      this.#flush();
    });
    return this.#latest;
  }

  /** Whether a handle is on the move. Its release belongs to this step and this work. */
  get dragging() {
    return this.#gesture?.do === "move";
  }

  /** Resolves once every action so far has been answered. */
  async caughtUp() {
    let awaited;
    while (awaited !== this.#latest) {
      awaited = this.#latest;
      await awaited;
    }
  }

  /** @param {unknown} work Stored work, or null for the lesson's beginning. */
  open(work) {
    return this.act({ do: "open", lesson: this.lesson, work });
  }

  #resume() {
    if (this.#gesture && !this.#unsent.length)
      this.#unsent.push({ action: this.#gesture, id: 0, answered() {} });
    // Work that is about to be opened may be refused, so the last good work goes first.
    if (this.work)
      this.#unsent.unshift({
        action: { do: "open", lesson: this.lesson, work: this.work },
        id: 0,
        forOneLink: true,
        answered: ({ error }) => error && this.page.status(`Your work could not be opened again. ${error}`),
      });
    this.#connection = {};
    this.#flush();
  }

  #suspend() {
    this.#connection = null;
    this.#preparing = false;
    this.#unsent = [...this.#unanswered.splice(0), ...this.#unsent].filter(({ forOneLink }) => !forOneLink);
    this.#watch();
    this.page.answering(false);
  }

  #flush() {
    while (this.#connection && !this.#preparing && this.#unsent.length) {
      const request = this.#unsent[0];
      const crowded = this.#unanswered.length >= MOVES_IN_FLIGHT;
      if (crowded && (this.#unsent.length === 1 || !isPassing(request.action))) return;
      if (request.action.do === "open" && request.action.work && this.beforeOpening.length) {
        this.#prepare(/** @type {Work} */ (request.action.work));
      } else this.#sendNext();
    }
  }

  /** If the link drops meanwhile this never finishes, and the next link prepares again. @param {Work} work */
  async #prepare(work) {
    this.#preparing = true;
    const connection = this.#connection;
    /** @param {Action} action @returns {Promise<Reply>} */
    const send = (action) =>
      new Promise((answered) => {
        if (this.#connection === connection)
          this.#send({ action: { ...action, preparation: true }, id: 0, answered, forOneLink: true });
      });
    for (const prepare of this.beforeOpening) await prepare(work, send);
    if (this.#connection !== connection) return;
    this.#preparing = false;
    this.#sendNext();
    this.#flush();
  }

  #sendNext() {
    this.#send(/** @type {Request} */ (this.#unsent.shift()));
  }

  /** @param {Request} request */
  #send(request) {
    request.id = ++this.#lastId;
    this.#unanswered.push(request);
    this.#link.send(JSON.stringify({ ...request.action, id: request.id }).slice(0, LONGEST_SENT));
    if (this.#unanswered.length === 1) this.#watch();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    // A message too large to read is answered without its id.
    const count = reply.id ? this.#unanswered.findIndex(({ id }) => id === reply.id) + 1 : 1;
    const answered = this.#unanswered.splice(0, count);
    if (reply.whole) this.frame = reply.whole;
    if (reply.patch) merge(this.frame, reply.patch);
    if (reply.work) this.work = reply.work;
    const action = answered.at(-1)?.action ?? { do: "" };
    for (const listener of this.listeners) listener(reply, action);
    for (const request of answered) request.answered(reply);
    if (reply.whole || reply.patch) this.page.answering(true);
    if (!this.#unsent.length && !this.#unanswered.length) this.#patience = SILENCE_BEFORE_RETRY;
    this.#watch();
    this.#flush();
    this.page.busy(this.#unsent.length + this.#unanswered.length > 0);
  }

  /** A link can die without closing, so silence is what tells. */
  #watch() {
    this.#timers.splice(0).forEach(clearTimeout);
    if (!this.#unanswered.length) return;
    // Only work that needs preparing has a file to read.
    const reading = this.beforeOpening.length && ["read", "open"].includes(this.#unanswered[0].action.do);
    const patience = Math.max(this.#patience, reading ? SILENCE_WHILE_READING : 0);
    const warn = () => {
      this.page.status(`${reading ? "Reading the data" : "Waiting for an answer"}. Keep this page open.`);
      this.page.answering(false);
    };
    const retry = () => {
      // The silence may have been a long calculation, which must get to finish in the end.
      this.#patience = Math.min(4 * this.#patience, SILENCE_WHILE_READING);
      this.#link.stalled();
    };
    this.#timers.push(setTimeout(warn, SILENCE_BEFORE_WARNING), setTimeout(retry, patience));
  }
}
