// A plain script, because browsers run neither modules nor workers for a page opened from disk.
if (location.protocol === "file:") {
  const banner = document.querySelector("#waiting") ?? document.body.appendChild(document.createElement("p"));
  banner.className = "banner";
  banner.setAttribute("role", "alert");
  banner.textContent =
    "These lessons need a web server. Copy this folder to any web host, " +
    "or run “python -m http.server --bind 127.0.0.1” in it and open http://127.0.0.1:8000.";
}
