import re

from regression_geometry.lessons import catalogue, glossary
from support.servers import ROOT


def links(kind):
    for path in (ROOT / "lessons" / "course").glob("*.md"):
        yield from re.findall(rf"\]\({kind}:([^)]*)\)", path.read_text())


def test_every_link_in_the_prose_leads_somewhere():
    keys = [entry.key for entry in glossary.entries()]
    assert len(keys) == len(set(keys))
    assert set(links("glossary")) - set(keys) == set()
    assert set(links("lesson")) - set(catalogue.slugs()) == set()


def test_an_entry_is_split_from_its_other_names():
    entry = next(entry for entry in glossary.entries() if entry.key == "leverage")
    assert entry.other_names.strip() == "hat value."
    assert "Also" not in entry.meaning
