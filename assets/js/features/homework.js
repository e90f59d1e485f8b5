/** On a lesson page: marks the assigned tasks, and takes a sentence for each. */

import { all, copyOf, one, setText } from "../page/dom.js";
import { say } from "../page/messages.js";
import { readPart, writeParts } from "../work/fragment.js";
import { changeAnswers, findAssignment, followTask, linkTo } from "./homework/assignment.js";

/** @param {import("../lesson.js").Page} page */
export function start({ session, display, ready }) {
  if (readPart("embed") !== null) return;
  const { assignment, problem } = findAssignment();
  if (problem) ready.then(() => say(problem));
  if (!assignment) return;
  const { tasks } = assignment;
  const template = one("[data-feature=homework]");
  const listLink = linkTo(template.dataset.list ?? "", assignment);

  const menuLinks = /** @type {HTMLAnchorElement[]} */ (all("#lessons a"));
  /** @param {string} slug */
  const pageOf = (slug) => (template.dataset.lessons ?? "").replace("SLUG", encodeURIComponent(slug));
  const assigned = new Set(tasks.map(([slug]) => new URL(pageOf(slug), location.href).href));
  for (const link of [...menuLinks, /** @type {HTMLAnchorElement} */ (one("#next-lesson"))]) {
    if (assigned.has(link.href) && !link.hasAttribute("aria-current"))
      link.href = linkTo(link.href, assignment);
  }

  for (const [index, task] of tasks.entries()) {
    const article = display.guide.articles[display.guide.keys.indexOf(task[1])];
    if (task[0] !== session.lesson || !article) continue;
    const block = copyOf(template);
    article.append(block);
    article.toggleAttribute("data-unaided", !assignment.showMe);
    setText(one(".place", block), `${index + 1} of ${tasks.length}`);
    followTask(block, assignment, task);
    const [onward, next] = [one("a", block), tasks[index + 1]];
    setText(onward, next ? "Next homework task" : "Finish and hand in");
    onward.setAttribute("href", next ? linkTo(pageOf(next[0]), assignment, next[1]) : listLink);
    Object.assign(one("#homework-list"), { hidden: false, href: listLink });
  }

  const openTask = () => {
    const step = readPart("task");
    if (step === null) return;
    writeParts({ task: null });
    display.guide.go(display.guide.keys.indexOf(step));
  };
  // After the saved work has been asked for, so that the lesson's other steps are kept.
  const opened = new Promise((resolve) => session.listeners.push(({ work }) => work && resolve(null)));
  opened.then(openTask);
  addEventListener("hashchange", openTask);

  session.listeners.push(({ work, changed }, action) => {
    if (!work || !changed || action.do === "show") return;
    if (!tasks.some(([lesson, step]) => lesson === work.lesson && step === work.step)) return;
    changeAnswers(assignment, ({ attempts }) => {
      attempts[`${work.lesson}/${work.step}`] = work.states[work.step];
    });
  });
}
