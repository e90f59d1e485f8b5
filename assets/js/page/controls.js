/** Sliders, switches, lists and buttons: they send actions, and frames set their values. */

import { all, childrenOf, copyOf, element, one, setText } from "./dom.js";
import { fillInput } from "./readouts.js";
import { acceptTyping } from "./typing.js";

/** @param {HTMLElement} control */
const inputsOf = (control) => /** @type {HTMLInputElement[]} */ (all("input", control));

export class Controls {
  #byName = new Map(all("[data-control]").map((control) => [control.dataset.control ?? "", control]));
  #group = one(".controls");
  /** Controls whose own changes are still on their way; a frame must not set them back. @type {Map<string, Promise<Reply>>} */
  #busy = new Map();

  /** @param {import("../engine/session.js").Session} session */
  constructor(session) {
    this.session = session;
    for (const [name, control] of this.#byName) this.#listen(name, control);
  }

  /** @param {Frame} frame @param {Partial<Frame>} changed */
  show(frame, changed) {
    if ("step" in changed || changed.layout) {
      const shown = frame.layout.controls;
      const slot = one(`[data-step="${frame.step}"] .control-slot`);
      if (this.#group.parentNode !== slot) {
        slot.append(this.#group);
        for (const [name, control] of this.#byName) control.hidden = !shown.includes(name);
        this.#group.append(...shown.flatMap((name) => this.#byName.get(name) ?? []));
      }
    }
    for (const name of Object.keys(changed.controls ?? {})) this.#fill(name, frame.controls[name]);
  }

  /** @param {string} name @param {HTMLElement} control */
  #listen(name, control) {
    const { kind } = control.dataset;
    if (kind === "button") {
      control.addEventListener("click", () => this.session.act({ do: "press", name }));
    } else if (kind === "slider") {
      const [box, slider] = inputsOf(control);
      let moved = false;
      const send = (/** @type {string} */ verb) => {
        moved = verb === "slide";
        this.#send(verb, name, slider.valueAsNumber);
      };
      acceptTyping(box, (text) => this.session.act({ do: "type", name, text }));
      slider.addEventListener("input", () => send("slide"));
      // A slider let go where it began fires no change.
      for (const end of ["change", "pointerup", "pointercancel"]) {
        slider.addEventListener(end, () => moved && send("set"));
      }
    } else {
      control.addEventListener("change", () => this.#send("set", name, this.#valueOf(name, control)));
    }
  }

  /** @param {string} name @param {HTMLElement} control */
  #valueOf(name, control) {
    const { kind } = control.dataset;
    if (kind === "switch") return inputsOf(control)[0].checked;
    const values = (this.session.frame.controls[name].options ?? []).map(([value]) => value);
    if (kind === "list")
      return values[/** @type {HTMLSelectElement} */ (one("select", control)).selectedIndex];
    const ticked = values.filter((_, index) => inputsOf(control)[index].checked);
    return kind === "one" ? ticked[0] : ticked;
  }

  /** @param {string} verb @param {string} name @param {unknown} value */
  async #send(verb, name, value) {
    const sent = this.session.act({ do: verb, name, value });
    this.#busy.set(name, sent);
    await sent;
    if (this.#busy.get(name) !== sent || verb === "slide") return;
    this.#busy.delete(name);
    this.#fill(name, this.session.frame.controls[name]);
  }

  /** @param {string} name @param {ControlFrame | undefined} state */
  #fill(name, state) {
    const control = this.#byName.get(name);
    if (!control || !state) return;
    const { kind } = control.dataset;
    const { value, options = [] } = state;
    if (kind === "slider") {
      const [box, slider] = inputsOf(control);
      fillInput(box, state.text ?? "");
      if (!this.#busy.has(name)) slider.value = String(value);
    } else if (this.#busy.has(name)) {
      return;
    } else if (kind === "switch") {
      inputsOf(control)[0].checked = value === true;
    } else if (kind === "list") {
      const items = childrenOf(one("select", control), options.length, () => element("option"));
      for (const [index, item] of items.entries()) {
        setText(item, options[index][1]);
        item.selected = options[index][0] === value;
      }
    } else {
      const items = childrenOf(one(".options", control), options.length, () =>
        copyOf(one("template", control)),
      );
      for (const [index, item] of items.entries()) {
        setText(one("span", item), options[index][1]);
        inputsOf(item)[0].checked = [value].flat().includes(options[index][0]);
      }
    }
    for (const input of all("input, select", control)) input.toggleAttribute("disabled", state.locked);
  }
}
