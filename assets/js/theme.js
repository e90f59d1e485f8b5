// A plain script, so that the theme is set before the first paint.
{
  const key = "regression-geometry:theme";
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {string | null} */
  let chosen = null;

  const apply = () => {
    root.dataset.theme = chosen ?? (prefersDark.matches ? "dark" : "light");
    dispatchEvent(new Event("restyle"));
  };

  try {
    chosen = localStorage.getItem(key);
  } catch {
    // Storage is denied in some embedded pages.
  }
  apply();
  prefersDark.addEventListener("change", apply);
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-action=theme]"))) return;
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    apply();
    try {
      localStorage.setItem(key, chosen);
    } catch {
      // The choice then lasts for this page only.
    }
  });
}
