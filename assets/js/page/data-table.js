/** The Data drawer's table. Its cells are readouts; this lays out the rows that the frame lists. */

import { element, one } from "./dom.js";
import { acceptTyping } from "./typing.js";

let laidOut = "";

/**
 * @param {Frame["table"]} table
 * @param {import("../engine/session.js").Session} session
 */
export function layOutTable(table, session) {
  const shape = JSON.stringify(table);
  if (shape === laidOut) return;
  laidOut = shape;
  const head = element("tr");
  head.append(
    element("th", "Row"),
    ...table.columns.map(([, heading, tone]) => element("th", heading, tone)),
  );
  one("#data thead").replaceChildren(head);
  one("#data tbody").replaceChildren(
    ...table.rows.map((row) => {
      const line = element("tr");
      line.dataset.row = String(row);
      line.append(element("th", String(row + 1)));
      for (const [name, heading, tone, editable] of table.columns) {
        const slot = editable ? element("input") : element("span", "", tone);
        slot.dataset.readout = `${name}-${row}`;
        if (slot instanceof HTMLInputElement) {
          slot.type = "text";
          slot.autocomplete = "off";
          slot.ariaLabel = `${heading}, row ${row + 1}`;
          acceptTyping(slot, (text) => session.act({ do: "type", name, row, text }));
        }
        line.insertCell().append(slot);
      }
      return line;
    }),
  );
}
