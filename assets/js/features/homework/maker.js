/** The instructor's page for setting homework. The whole assignment is in its link. */

import { all, one, setText } from "../../page/dom.js";
import { startCopying } from "../../page/drawers.js";
import { load, save } from "../../work/storage.js";
import { linkTo, randomId, VERSION } from "./assignment.js";

const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (one(`#${id}`));
const boxesIn = (/** @type {ParentNode} */ part) =>
  /** @type {HTMLInputElement[]} */ (all("[data-task]", part));
const form = one("#maker");

const draft = load("assignment-draft", VERSION);
let id = draft?.id ?? randomId();
field("title").value = draft?.title ?? "";
field("note").value = draft?.note ?? "";
field("show-me").checked = draft?.showMe ?? false;
for (const box of boxesIn(form)) {
  box.checked = draft?.tasks?.some((/** @type {string[]} */ task) => task.join("/") === box.dataset.task);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && "whole" in target.dataset) {
    for (const box of boxesIn(target.closest("fieldset") ?? form)) box.checked = target.checked;
  }
  // Any change makes another assignment, so that next week's files cannot pass for this week's.
  id = randomId();
  show();
});
startCopying();
show();

function show() {
  for (const whole of /** @type {HTMLInputElement[]} */ (all("[data-whole]"))) {
    const ticks = boxesIn(whole.closest("fieldset") ?? form).map((box) => box.checked);
    whole.checked = ticks.every(Boolean);
    whole.indeterminate = !whole.checked && ticks.some(Boolean);
  }
  const tasks = boxesIn(form)
    .filter((box) => box.checked)
    .map((box) => /** @type {import("./assignment.js").Task} */ (box.dataset.task?.split("/")));
  const [title, note, showMe] = [
    field("title").value.trim(),
    field("note").value.trim(),
    field("show-me").checked,
  ];
  const assignment = { version: VERSION, id, title, note, showMe, tasks };
  save("assignment-draft", assignment);
  const link = linkTo(form.dataset.list ?? "", assignment);
  field("link").value = link;
  one("#preview").setAttribute("href", link);
  one("#made").hidden = !tasks.length;
  const count = tasks.length === 1 ? "1 task" : `${tasks.length} tasks`;
  setText(one("#count"), tasks.length ? `The link for ${count}:` : "Tick at least one task to get a link.");
  one("#only-here").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
}
