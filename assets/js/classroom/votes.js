/** How each step's vote looks on the page. The style sheet does the hiding. */

import { all, setAttribute } from "../page/dom.js";

/** @param {boolean} holding @param {string[]} [revealed] */
export function showVotes(holding, revealed = []) {
  for (const article of all("article[data-step]")) {
    const [right] = all("[data-right=true]", article);
    if (!right) continue;
    const shown = revealed.includes(article.dataset.step ?? "");
    const newly = shown && article.dataset.vote === "open";
    setAttribute(article, "data-vote", shown ? "revealed" : holding ? "open" : null);
    all("[data-choice]", article)[Number(right.dataset.explains)].toggleAttribute("data-correct", shown);
    if (newly) right.scrollIntoView({ block: "nearest" });
  }
}
