/** The Class drawer: opening a room, and carrying on in the one that this tab is in. */

import { Instructor } from "../classroom/instructor.js";
import { askAboutKey, startKeyForm } from "../classroom/key.js";
import { partOfThisTab, recall } from "../classroom/membership.js";
import { Student } from "../classroom/student.js";
import { onAction, one, setAttribute, setText } from "../page/dom.js";
import { openDrawer } from "../page/drawers.js";
import { readPart, writeParts } from "../work/fragment.js";

/** @param {"instructor" | "student" | null} part */
function showPart(part) {
  setAttribute(document.documentElement, "data-class", part);
  if (one("#class").hasAttribute("open")) openDrawer("");
}

/** @param {import("../lesson.js").Page} page */
export function start(page) {
  /** @type {Instructor | undefined} */
  let instructor;
  /** @param {import("../classroom/membership.js").Led | null} room */
  const lead = (room) => {
    instructor ??= new Instructor(page, () => showPart(null));
    showPart("instructor");
    instructor.lead(room);
  };

  startKeyForm(() => (recall("instructor") ? offerRooms() : lead(null)));
  onAction("class", offerRooms);
  onAction("open-room", () => lead(null));
  onAction("resume-room", () => lead(recall("instructor")));
  onAction("forget-key", () => askAboutKey("DELETE").then(offerRooms));

  const [part, seat, led] = [partOfThisTab(), recall("student"), recall("instructor")];
  if (part === "instructor" && led) lead(led);
  if (part === "student" && seat) {
    showPart("student");
    new Student(page, seat, () => showPart(null));
  }
  if (readPart("class") !== null) {
    writeParts({ class: null });
    openDrawer("class");
    offerRooms();
  }
}

async function offerRooms() {
  const { instructor, problem } = await askAboutKey("GET");
  const earlier = recall("instructor");
  setText(one("#key-problem"), problem);
  one("#class-locked").hidden = instructor || Boolean(problem);
  one("#key-form").hidden = one("#class-locked").hidden;
  one("#class-unlocked").hidden = !instructor || Boolean(problem);
  one("[data-action=resume-room]").hidden = !earlier;
  setText(one("[data-action=resume-room]"), `Carry on with room ${earlier?.code}`);
}
