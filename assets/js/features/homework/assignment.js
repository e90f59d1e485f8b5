/** An assignment, as its link holds it, and what this browser has done towards it. */

import { all } from "../../page/dom.js";
import { pack, readPart, unpack } from "../../work/fragment.js";
import { progressOf } from "../../work/progress.js";
import { load, save } from "../../work/storage.js";

export const VERSION = 1;

/**
 * @typedef {[lesson: string, step: string]} Task
 * @typedef {{ version: number, id: string, title: string, note: string, showMe: boolean, tasks: Task[] }} Assignment
 * @typedef {{ version: number, browser: string, name: string, sentences: Record<string, string>, attempts: Record<string, object> }} Answers
 */

/** For pages whose storage is denied. @type {Answers | undefined} */
let unsaved;

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The link's assignment, which is then remembered; else the one remembered. @returns {{ assignment?: Assignment, problem?: string }} */
export function findAssignment() {
  const packed = readPart("assignment");
  /** @type {any} */
  const found = packed === null ? load("assignment", VERSION) : unpack(packed);
  if (isAssignment(found)) {
    save("assignment", found);
    return { assignment: found };
  }
  if (packed === null) return {};
  const why = found?.version > VERSION ? "was made by a newer release" : "is damaged or incomplete";
  return { problem: `This assignment link ${why}. Open it again from where your instructor posted it.` };
}

export function putAway() {
  save("assignment", { version: VERSION });
}

/** @param {any} value @returns {value is Assignment} */
function isAssignment(value) {
  const isText = (/** @type {unknown} */ part) => typeof part === "string";
  return (
    value?.version === VERSION &&
    [value.id, value.title, value.note].every(isText) &&
    Array.isArray(value.tasks) &&
    value.tasks.length > 0 &&
    value.tasks.every(
      (/** @type {unknown} */ task) => Array.isArray(task) && task.length === 2 && task.every(isText),
    )
  );
}

/** @param {string} page An address. @param {Assignment} assignment @param {string} [step] To open at. */
export function linkTo(page, assignment, step) {
  const address = new URL(page, location.href);
  address.hash = new URLSearchParams({
    assignment: pack(assignment),
    ...(step && { task: step }),
  }).toString();
  return address.href;
}

/** @param {Assignment} assignment @returns {Answers} */
export function answersTo({ id }) {
  const { browser = "", name = "", sentences, attempts } = unsaved ?? load(`homework:${id}`, VERSION) ?? {};
  return { version: VERSION, browser, name, sentences: { ...sentences }, attempts: { ...attempts } };
}

/**
 * Read afresh before each change, so that two tabs add up.
 * @param {Assignment} assignment @param {(answers: Answers) => void} change
 * @returns {boolean} Whether it will outlast the page.
 */
export function changeAnswers(assignment, change) {
  const answers = answersTo(assignment);
  answers.browser ||= randomId();
  change(answers);
  const kept = save(`homework:${assignment.id}`, answers);
  unsaved = kept ? undefined : answers;
  return kept;
}

/** The first prediction, the state that solved the task or else the last one tried, and the sentence. @param {Assignment} assignment @param {Task} task */
export function answerTo(assignment, [lesson, step]) {
  const [{ predictions, solved }, { attempts, sentences }] = [progressOf(lesson), answersTo(assignment)];
  const key = `${lesson}/${step}`;
  /** @param {Record<string, any>} record */
  const own = (record) => (Object.hasOwn(record, step) ? record[step] : null);
  return {
    lesson,
    step,
    prediction: own(predictions),
    state: own(solved) ?? attempts[key] ?? null,
    sentence: sentences[key] ?? "",
  };
}

/** Tie a task's block to its sentence, and tick what is done. @param {HTMLElement} block @param {Assignment} assignment @param {Task} task */
export function followTask(block, assignment, task) {
  const [box] = /** @type {HTMLTextAreaElement[]} */ (all("textarea", block));
  const show = () => {
    const { prediction, sentence } = answerTo(assignment, task);
    const solved = Object.hasOwn(progressOf(task[0]).solved, task[1]);
    /** @type {Record<string, boolean>} */
    const done = { predicted: prediction !== null, solved, explained: sentence.trim() !== "" };
    for (const part of all("[data-part]", block)) {
      const ticked = done[part.dataset.part ?? ""];
      part.toggleAttribute("data-ticked", ticked);
      part.textContent = `${ticked ? "✓" : "not"} ${part.dataset.part}`;
    }
    if (box.value !== sentence) box.value = sentence;
  };
  box.addEventListener("input", () => {
    changeAnswers(assignment, ({ sentences }) => {
      sentences[task.join("/")] = box.value;
    });
    show();
  });
  for (const kind of ["progress-changed", "storage", "pageshow"]) addEventListener(kind, show);
  show();
}
