/** A text box that holds a number. Python reads what was typed. */

/**
 * @param {HTMLInputElement} input
 * @param {(text: string) => Promise<Reply>} submit
 */
export function acceptTyping(input, submit) {
  input.addEventListener("focus", () => input.select());
  input.addEventListener("change", async () => {
    const typed = input.value;
    if (typed === input.defaultValue) return;
    await submit(typed);
    // Taken or refused, the box goes back to showing what the engine holds.
    if (input.value === typed) input.value = input.defaultValue;
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") input.value = input.defaultValue;
  });
}
