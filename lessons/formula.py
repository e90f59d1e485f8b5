"""The formula notation of prose, cards and labels, read into coloured spans.

Single letters are italic and carry their quantity's colour. Words of three or more letters, and
anything in "double quotes", stay upright. Subscripts and superscripts are Unicode (x₁, Xᵀ, R²) or
`_c` and `^k`. 𝟏 is the column of ones, `[6](residual)` colours a part, and `{rss}` is a readout.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

Tone = Literal["ink", "fit", "residual", "column", "candidate", "other", "accent", "muted"]
TONES: tuple[str, ...] = get_args(Tone)

_SYMBOL_TONES = {
    "y": "ink",
    "ŷ": "fit",
    "e": "residual",
    "x": "column",
    "X": "column",
    "g": "candidate",
    "z": "other",
}
_TOKEN = re.compile(
    rf"""\{{(?P<readout>[\w-]+)\}}
    | \[(?P<part>[^\[\]]*)\]\((?P<tone>{"|".join(TONES)})\)
    | "(?P<words>[^"]*)"
    | (?P<ones>𝟏)
    | (?P<sub>[₀-₉ᵢⱼₖ₊₋₍₎]+ | _[A-Za-z0-9]+)
    | (?P<sup>[⁰¹²³⁴-⁹ᵀⁿᵏ⁺⁻]+ | \^[A-Za-z0-9−½]+)
    | (?P<word>[A-Za-z]{{3,}})
    | (?P<letter>[A-Za-zα-ωŷȳỹẽ][\u0300-\u036f]?)
    """,
    re.VERBOSE,
)


class Span(NamedTuple):
    """A run of text. `style` holds class names; `row` ties it to an observation."""

    text: str
    style: str = ""
    row: int = -1


@lru_cache(maxsize=4096)
def spans(formula: str, tone: str = "") -> tuple[Span, ...]:
    """`formula` as spans, all in `tone` if one is given. A readout has the style "readout"."""
    found: list[Span] = []
    end, symbol_tone = 0, tone
    for token in _TOKEN.finditer(formula):
        if token.start() > end:
            found.append(Span(formula[end : token.start()], tone))
            symbol_tone = tone
        end, text = token.end(), token.group()
        match token.lastgroup:
            case "readout":
                found.append(Span(token["readout"], f"readout {tone}".strip()))
            case "tone":
                found.extend(spans(token["part"], token["tone"]))
            case "words" | "word":
                symbol_tone = tone
                found.append(Span(text.strip('"'), tone))
            case "ones":
                symbol_tone = tone or "column"
                found.append(Span("1", f"bold {symbol_tone}"))
            case "letter":
                symbol_tone = tone or _SYMBOL_TONES.get(text[0], "")
                found.append(Span(text, f"letter {symbol_tone}".strip()))
            case script:
                # Many phone fonts lack the Unicode forms, so the page raises plain characters.
                plain = text[1:] if text[0] in "_^" else unicodedata.normalize("NFKC", text)
                found.append(Span(plain, f"{script} {symbol_tone}".strip()))
    if end < len(formula):
        found.append(Span(formula[end:], tone))
    return tuple(found)
