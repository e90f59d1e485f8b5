"""How pages name each other and their files. All addresses are relative, so any prefix works."""

from dataclasses import dataclass

from regression_geometry.app.pages.files import files_version

HOME = "index"


@dataclass(frozen=True)
class Site:
    engine: str
    """Where the engine runs: "server" or "browser"."""

    @property
    def served(self) -> bool:
        return self.engine == "server"

    def page(self, slug: str) -> str:
        if not self.served:
            return f"{slug}.html"
        return "app" if slug == HOME else f"app?lesson={slug}"

    def file(self, name: str) -> str:
        return f"{'app/' if self.served else ''}assets/{files_version()}/{name}"


SERVED = Site("server")
EXPORTED = Site("browser")
