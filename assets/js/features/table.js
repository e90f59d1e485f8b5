/** The sandbox's table: opening one, deciding how to read it, sharing it and downloading it. */

import { all, copyOf, element, onAction, one, setText } from "../page/dom.js";
import { openDrawer } from "../page/drawers.js";
import { say } from "../page/messages.js";
import { download } from "../tables/bytes.js";
import { Courier, isFile, originOf } from "../tables/courier.js";
import { isSavedFile, linkPart, readSavedFile, savedFile } from "../tables/sharing.js";
import { recall } from "../tables/store.js";
import { readPart, writeParts } from "../work/fragment.js";

/** @typedef {import("../tables/courier.js").Answer} Answer */
/** @typedef {import("../tables/courier.js").Origin} Origin */
/** @typedef {import("../tables/courier.js").Question} Question */

/** @param {import("../lesson.js").Page} page */
export function start(page) {
  one(".words").prepend(one("#table-bar"));
  one("#share > p").id = "link-is-whole";
  one("#link").before(one("#table-share"));
  one("#data table").before(one("#table-row"));
  const tables = new Tables(page);
  tables.listen();
  page.ready.then(() => followInvitation(page));
}

/** A lesson's "Try this on my data" names a step and an estimator. @param {import("../lesson.js").Page} page */
async function followInvitation({ session, work }) {
  const [step, estimator] = readPart("try")?.split(".") ?? [];
  if (!step) return;
  writeParts({ try: null });
  await session.act({ do: "step", to: step });
  if (work.current?.states.free.estimator !== estimator)
    await session.act({ do: "set", name: "estimator", value: estimator });
}

class Tables {
  #described = "";
  #reading = false;

  /** @param {import("../lesson.js").Page} page */
  constructor({ session, work, ready }) {
    this.session = session;
    this.work = work;
    this.ready = ready;
    this.courier = new Courier(session, (part) => this.#showProgress(part));
  }

  get origin() {
    return originOf(this.session.work);
  }

  listen() {
    const chooser = /** @type {HTMLInputElement} */ (one("#table-file"));
    chooser.addEventListener("change", async () => {
      const [file] = chooser.files ?? [];
      if (file) await this.open(file, file.name);
      chooser.value = "";
    });
    onAction("open-file", () => chooser.click());
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    addEventListener("drop", (event) => {
      const [file] = event.dataTransfer?.files ?? [];
      if (!file) return;
      event.preventDefault();
      this.open(file, file.name);
    });
    addEventListener("paste", ({ target, clipboardData }) => {
      if (target instanceof Element && target.matches("input[type=text], textarea")) return;
      const text = clipboardData?.getData("text/plain") ?? "";
      const [file] = clipboardData?.files ?? [];
      if (text.trim().includes("\n")) this.open(new Blob([text]), "Pasted table");
      else if (file) this.open(file, file.name);
    });
    const pasted = /** @type {HTMLTextAreaElement} */ (one("#table-text"));
    onAction("read-text", () => this.open(new Blob([pasted.value]), "Pasted table"));
    for (const button of all("[data-bundled]")) {
      const source = button.dataset.bundled ?? "";
      button.addEventListener("click", () => this.#read({ source, name: "", choices: {} }));
    }
    for (const field of /** @type {HTMLInputElement[]} */ (all("[data-reading]"))) {
      field.addEventListener("change", () => this.#decide(field.dataset.reading ?? "", field.value.trim()));
    }
    const row = /** @type {HTMLInputElement} */ (one("#table-row input"));
    row.addEventListener("change", () =>
      this.session.act({ do: "pick", row: (parseInt(row.value, 10) || 0) - 1 }),
    );
    onAction("download-table", () => this.#download("table", `${this.#stem()}-edited.csv`));
    onAction("download-fit", () => this.#download("fit", "fit-data.csv"));
    onAction("save-work", () => this.#save());
    this.session.listeners.push((/** @type {Answer} */ reply, action) => {
      if (reply.work) this.#follow();
      // A column that was just chosen can be read in two ways: ask, and then choose it again.
      if (reply.question && action.do !== "read")
        this.#ask(reply.question, async (key, value) => {
          if ((await this.#decide(key, value)) && action.do === "set") this.session.act(action);
        });
    });
  }

  /** @param {Blob} file @param {string} name */
  async open(file, name) {
    await this.#whileBusy(async () => {
      const { limit, tooLarge = "" } = one("#table-bar").dataset;
      const saved = await isSavedFile(file);
      // Base64 makes a saved table a third larger.
      if (file.size > Number(limit) * (saved ? 1.4 : 1)) return say(tooLarge);
      if (!saved)
        return this.#read({ source: "", name, choices: {} }, new Uint8Array(await file.arrayBuffer()));
      const { work, bytes, problem } = await readSavedFile(file);
      this.courier.offered = bytes;
      const refusal = problem ?? (await this.work.open(work));
      this.courier.offered = undefined;
      say(refusal ? `That file could not be opened. ${refusal} Your own work is as it was.` : "");
    });
  }

  /** @param {() => Promise<unknown>} task */
  async #whileBusy(task) {
    if (this.#reading) return say("One table is still being read. Please wait for it.");
    this.#reading = true;
    one("#table-bar").setAttribute("aria-busy", "true");
    try {
      await this.ready;
      await task();
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      say("The browser could not read that file. If it is a folder, open a file inside it.");
    } finally {
      this.#reading = false;
      one("#table-bar").removeAttribute("aria-busy");
    }
  }

  /** @param {Origin} origin @param {Uint8Array<ArrayBuffer>} [bytes] @returns {Promise<boolean>} */
  async #read(origin, bytes) {
    const isNew = origin.source !== this.origin.source;
    const { error, question, source = "" } = await this.courier.read(origin, bytes);
    if (question) {
      const choose = (/** @type {string} */ key, /** @type {string} */ value) =>
        this.#read({ ...origin, source, choices: { ...origin.choices, [key]: value } });
      this.#ask(question, choose);
    } else if (!error) {
      one("#table-doubt").replaceChildren();
      if (isNew) openDrawer("");
      if (this.courier.unstored.has(source))
        say("This browser will not store the table. To keep it, press Share and save a file.");
    }
    return !error;
  }

  /** Read the present table again, with one thing settled. @param {string} key @param {string} value */
  async #decide(key, value) {
    const { [key]: _, ...choices } = this.origin.choices;
    const taken = await this.#read({
      ...this.origin,
      choices: value ? { ...choices, [key]: value } : choices,
    });
    this.#showChoices();
    return taken;
  }

  /** @param {Question} question @param {(key: string, value: string) => unknown} choose */
  #ask(question, choose) {
    say("");
    one("#table-doubt").replaceChildren(questionBox(question, choose));
    openDrawer("table");
    one("#table-doubt button").focus();
  }

  #showChoices() {
    const { source, choices } = this.origin;
    one("#table-reading").hidden = !isFile(source);
    for (const field of /** @type {HTMLInputElement[]} */ (all("[data-reading]"))) {
      field.value = choices[field.dataset.reading ?? ""] ?? "";
    }
  }

  /** Bring the link and the open questions into line with the table. */
  async #follow() {
    const { source, choices } = this.origin;
    const described = JSON.stringify([source, choices]);
    if (described === this.#described && isFile(source) === (readPart("table") !== null)) return;
    const isNew = described !== this.#described;
    this.#described = described;
    if (isNew) this.#showQuestions();
    const bytes = isFile(source) ? await recall(source) : undefined;
    const table = bytes ? await linkPart(bytes) : null;
    if (described !== this.#described) return;
    writeParts({ table });
    /** @type {HTMLInputElement} */ (one("#link")).value = this.work.link();
    one("#table-in-link").hidden = !table;
    const isWhole = !isFile(source) || !!table;
    one("#link-is-whole").hidden = !isWhole;
    one("#table-not-in-link").hidden = isWhole;
  }

  async #showQuestions() {
    this.#showChoices();
    /** @type {Answer} */
    const { questions = [] } = isFile(this.origin.source) ? await this.session.act({ do: "questions" }) : {};
    const boxes = questions.map((each) => questionBox(each, (key, value) => this.#decide(key, value)));
    one("#table-questions").replaceChildren(...boxes);
    setText(one("#table-asks"), boxes.length ? ` · ${boxes.length} to check` : "");
  }

  /** @param {number | null} part */
  #showProgress(part) {
    const bar = /** @type {HTMLProgressElement} */ (one("#table-bar progress"));
    if (part === null) bar.removeAttribute("value");
    else bar.value = part;
  }

  /** @param {string} what @param {string} name */
  async #download(what, name) {
    const parts = [];
    const before = JSON.stringify(this.session.work?.states);
    for (let from = /** @type {number | null | undefined} */ (0); typeof from === "number"; ) {
      /** @type {Answer} */
      const { csv, next } = await this.session.act({ do: "download", what, from });
      if (csv === undefined) return;
      if (JSON.stringify(this.session.work?.states) !== before)
        return say("The data changed while they were being written. Download them again.");
      parts.push(csv);
      from = next;
    }
    download(name, parts, "text/csv");
  }

  async #save() {
    const { work } = this.session;
    if (work) {
      const text = savedFile(work, await recall(this.origin.source));
      download(`${this.#stem()}.sandbox.json`, [text], "application/json");
    }
  }

  #stem() {
    return this.origin.name.replace(/\.\w{1,4}$/, "").replace(/[^\p{L}\p{N}_]+/gu, "-") || "table";
  }
}

/** @param {Question} question @param {(key: string, value: string) => unknown} choose */
function questionBox({ key, text, options }, choose) {
  const box = copyOf(one("#table-question"));
  setText(one("p", box), text);
  for (const { value, label } of options) {
    const button = one(".choices", box).appendChild(element("button", label));
    button.type = "button";
    button.addEventListener("click", () => choose(key, value));
  }
  return box;
}
