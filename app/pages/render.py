"""Every page, as HTML.

A page holds no student's state and needs no Bokeh session, so each is built once and kept.
"""

import io
from functools import cache, partial
from typing import Any

import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.models import LayoutDOM
from panel.io.save import save

from regression_geometry.app.pages import markup
from regression_geometry.app.pages.controls import controls_of
from regression_geometry.app.pages.figures import bokeh_figure
from regression_geometry.app.pages.files import page_files
from regression_geometry.app.pages.plan import plan_of
from regression_geometry.app.pages.site import HOME, Site
from regression_geometry.lessons import catalogue, glossary
from regression_geometry.lessons.engine.engine import Engine
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.prose import prose_of
from regression_geometry.lessons.views import Card, Plot, Stage

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("regression_geometry.app"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.tests.update(
    plot=lambda view: isinstance(view, Plot), card=lambda view: isinstance(view, Card)
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}


def page_names() -> list[str]:
    slugs = catalogue.slugs()
    return [*catalogue.PAGES, *slugs, *(catalogue.PLAN + slug for slug in slugs)]


@cache
def page(name: str, site: Site) -> str:
    if name == HOME:
        return render("home.html", site, covers={s: _cover(s) for s in catalogue.slugs()})
    if name == "glossary":
        return render("glossary.html", site, entries=glossary.entries())
    if name in catalogue.PAGES:
        return render(f"{name}.html", site)
    if name.startswith(catalogue.PLAN):
        lesson = catalogue.lesson_class(name.removeprefix(catalogue.PLAN))
        return render(
            "plan.html", site, lesson=lesson, prose=prose_of(lesson), steps=plan_of(lesson)
        )
    return _lesson_page(catalogue.lesson_class(name), site)


def render(template: str, site: Site, **variables: Any) -> str:
    """A page with no Bokeh figure."""
    return _TEMPLATES.get_template(template).render(_common(site) | variables)


def _lesson_page(lesson: type[Lesson], site: Site) -> str:
    template = pn.Template(_TEMPLATES.get_template("lesson.html"))
    for name, view in lesson.views.items():
        if isinstance(view, Plot):
            template.add_panel(name, pn.pane.Bokeh(bokeh_figure(name, view)))
    variables = _common(site) | {
        "lesson": lesson,
        "prose": prose_of(lesson),
        "controls": controls_of(lesson),
        "opening": Engine(lesson).frame,
        "features": _TEMPLATES.list_templates(filter_func=lambda t: t.startswith("features/")),
    }
    document = template.server_doc(Document(), location=False)
    for model in document.select({"type": LayoutDOM}):
        model.update(stylesheets=[])  # Panel's own would come from a CDN.
    html = io.StringIO()
    save(document, html, template=template.template, template_variables=variables)
    return html.getvalue()


def _common(site: Site) -> dict[str, Any]:
    return {
        "site": site,
        "HOME": HOME,
        "files": page_files(),
        "course": _course(),
        "block": partial(markup.block, site=site),
        "inline": partial(markup.inline, site=site),
        "formula": markup.formula,
    }


def _course() -> dict[str, list[dict[str, Any]]]:
    """The lessons that exist, under the headings of the course's parts."""
    parts: dict[str, list[dict[str, Any]]] = {}
    for slug in catalogue.slugs():
        lesson = catalogue.lesson_class(slug)
        headings = (part for part, slugs in catalogue.PARTS.items() if slug in slugs)
        other = "Explore" if slug in catalogue.EXTRAS else "From your instructor"
        parts.setdefault(next(headings, other), []).append(
            {
                "slug": slug,
                "number": catalogue.NUMBERED.index(slug) + 1 if slug in catalogue.NUMBERED else 0,
                "prose": prose_of(lesson),
                "tasks": [step.key for step in lesson.steps if step.task],
            }
        )
    return parts


def _cover(slug: str) -> dict[str, Any]:
    """One of a lesson's figures in its starting state, for the home page to paint."""
    lesson = catalogue.lesson_class(slug)
    engine = Engine(lesson)
    name = lesson.cover or list(engine.drawings)[-1]
    engine.act({"do": "step", "to": next(s.key for s in lesson.steps if name in s.views)})
    view = lesson.views[name]
    return {
        "drawing": engine.frame["views"][name],
        "mirrored": isinstance(view, Stage) and view.mirrored,
        "equal": isinstance(view, Plot) and view.equal,
    }
