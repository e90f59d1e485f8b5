/** The student's homework page: the tasks, how far each is, and the result file. */

import { all, one, setText } from "../../page/dom.js";
import { download } from "../prepare/download.js";
import {
  answersTo,
  answerTo,
  changeAnswers,
  findAssignment,
  followTask,
  linkTo,
  putAway,
} from "./assignment.js";

const RESULT = { format: "regression-geometry-result", version: 1 };

addEventListener("hashchange", () => location.reload());
const { assignment, problem } = findAssignment();
if (assignment) show(assignment);
else warn(problem ?? "There is no assignment here yet. Open the link that your instructor gave you.");

/** @param {string} words */
function warn(words) {
  setText(one("#problem"), words);
}

/** @param {import("./assignment.js").Assignment} assignment */
function show(assignment) {
  const rows = new Map(all("[data-task]").map((row) => [row.dataset.task, row]));
  const absent = assignment.tasks.map((task) => task.join("/")).filter((key) => !rows.has(key));
  if (absent.length)
    warn(`This site lacks some of the tasks: ${absent.join(", ")}. Please tell your instructor.`);
  if (!changeAnswers(assignment, () => {})) {
    warn(
      "This browser is not keeping your answers from page to page. Open the link in a tab of its own, and allow site data.",
    );
  }
  setText(one("h1"), assignment.title || "Homework");
  setText(one("#note"), assignment.note);
  const list = one("#tasks");
  list.replaceChildren();
  for (const task of assignment.tasks) {
    const row = rows.get(task.join("/"));
    if (!row) continue;
    const link = /** @type {HTMLAnchorElement} */ (one("a", row));
    link.href = linkTo(link.href, assignment, task[1]);
    followTask(row, assignment, task);
    list.append(row);
  }

  const name = /** @type {HTMLInputElement} */ (one("#name"));
  name.value = answersTo(assignment).name;
  name.addEventListener("input", () =>
    changeAnswers(assignment, (answers) => {
      answers.name = name.value;
    }),
  );
  one("#hand-in").addEventListener("submit", (event) => {
    event.preventDefault();
    const file = `${["result", assignment.title, name.value].map(plainWords).filter(Boolean).join("-")}.json`;
    const result = {
      ...RESULT,
      name: name.value.trim(),
      browser: answersTo(assignment).browser,
      saved: new Date().toISOString(),
      assignment,
      answers: assignment.tasks.map((task) => answerTo(assignment, task)),
    };
    download(file, new Blob([JSON.stringify(result)], { type: "application/json" }));
    const open = all("[data-task]").filter((row) =>
      row.querySelector("[data-part]:not([data-ticked])"),
    ).length;
    const rest = open ? ` Unfinished tasks: ${open}. You can go on and download it again.` : "";
    setText(one("#handed"), `Your downloads now hold ${file}. Send that file to your instructor.${rest}`);
  });
  one("#put-away").addEventListener("click", putAway);
  one("#assignment").hidden = false;
}

/** For a file's name on any system. @param {string} text */
function plainWords(text) {
  return [...(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-")].slice(0, 30).join("");
}
