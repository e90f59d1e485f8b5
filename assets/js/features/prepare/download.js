/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(contents);
  link.click();
  // Safari reads it only after asking where to save.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}
