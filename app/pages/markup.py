"""Markdown with `$formulas$` and `{readouts}`, as HTML. HTML in the source stays text.

`[words](fit)` colours words; `[words](lesson:SLUG)` and `[words](glossary:TERM)` are links.
"""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from regression_geometry.app.pages.site import Site
from regression_geometry.lessons.formula import TONES, Span, spans

_LIVE = re.compile(r"\$([^$]+)\$|(\{[\w-]+\})")


def block(text: str, site: Site) -> Markup:
    return Markup(_MARKDOWN.render(text, {"site": site}))


def inline(text: str, site: Site) -> Markup:
    return Markup(_MARKDOWN.renderInline(text, {"site": site}))


def formula(source: str, tone: str = "") -> Markup:
    return Markup('<span class="formula">{}</span>').format(
        Markup().join(map(_span, spans(source, tone)))
    )


def _span(span: Span) -> Markup:
    if span.style.startswith("readout"):
        return Markup('<span class="{}" data-readout="{}"></span>').format(span.style, span.text)
    if not span.style:
        return Markup.escape(span.text)
    return Markup('<span class="{}">{}</span>').format(span.style, span.text)


def _read_live(state: StateInline, silent: bool) -> bool:
    match = _LIVE.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        html = formula(match[1]) if match[1] else _span(spans(match[2])[0])
        state.push("html_inline", "", 0).content = str(html)
    state.pos = match.end()
    return True


def _open_link(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    token = tokens[at]
    target = str(token.attrs["href"])
    kind, _, name = target.partition(":")
    if target in TONES:
        closing = next(later for later in tokens[at:] if later.type == "link_close")
        token.tag = closing.tag = "span"
        token.attrs = {"class": target}
    elif kind == "lesson":
        token.attrs["href"] = env["site"].page(name)
    elif kind == "glossary":
        token.attrs |= {"href": f"{env['site'].page(kind)}#{name}", "class": "term"}
    return str(renderer.renderToken(tokens, at, options, env))


# Images are off: one could make a request to another site.
_MARKDOWN = MarkdownIt("js-default").disable("image")
_MARKDOWN.inline.ruler.before("escape", "live", _read_live)
_MARKDOWN.add_render_rule("link_open", _open_link)
