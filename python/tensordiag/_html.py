"""The text report as HTML, for notebooks."""

import html
import re

# The renderer removes every escape code of a log, so those that remain are its own.
_STYLED = re.compile(r"\x1b\[([\d;]+)m([^\x1b]*)\x1b\[0m")

# The colours can be read on both a light and a dark page.
_CSS = {
    "1": "font-weight:bold",
    "31": "color:#e5484d",
    "32": "color:#2a9152",
    "33": "color:#b7791f",
    "34": "color:#3b82f6",
    "36": "color:#0e8fa3",
}


def from_terminal(text: str) -> str:
    """One ``pre`` element, which MathJax leaves alone, holding nothing but text and colours."""

    def span(match: re.Match[str]) -> str:
        style = ";".join(_CSS[code] for code in match[1].split(";") if code in _CSS)
        return f'<span style="{style}">{match[2]}</span>'

    body = _STYLED.sub(span, html.escape(text.rstrip("\n")))
    return f'<pre class="tensordiag" style="white-space:pre;overflow-x:auto;line-height:1.3">{body}</pre>'
