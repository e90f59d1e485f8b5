// Evaluated in a page: what is clipped, or lies on top of something else.
() => {
  const faults = [];
  const shown = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((node) => node.getClientRects().length);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const node of shown(".card .lines, .caption, .panel h2, .cameras")) {
    const tall = node.matches(".lines") && node.scrollHeight > node.clientHeight + 3;
    if (tall || node.scrollWidth > node.clientWidth + 1) faults.push(`clipped: ${node.innerText}`);
  }
  for (const figure of shown(".figure")) {
    const frame = figure.getBoundingClientRect();
    const labels = shown("text:not([display])", figure).map((node) => {
      const { left, right, top, height } = node.getBoundingClientRect();
      // The box of a line of text is taller than its letters.
      return { text: node.textContent, left, right, top: top + height / 4, bottom: top + (height * 3) / 4 };
    });
    for (const [index, a] of labels.entries()) {
      if (a.left < frame.left - 2 || a.right > frame.right + 2 || a.top < frame.top || a.bottom > frame.bottom) {
        faults.push(`label cut off: ${a.text}`);
      }
      for (const b of labels.slice(index + 1)) {
        const apart = a.right - 2 < b.left || b.right - 2 < a.left || a.bottom < b.top || b.bottom < a.top;
        if (!apart) faults.push(`labels overlap: ${a.text}, ${b.text}`);
      }
    }
    for (const handle of shown(".handle.unseen", figure)) faults.push(`out of view: ${handle.dataset.handle}`);
  }
  return faults;
};
