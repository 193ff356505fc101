"""Python's regular expressions as the page takes them, and Playwright's patterns for addresses."""

import re
from collections.abc import Callable
from urllib.parse import urljoin

from .connection import TillerError

Text = str | re.Pattern[str]
UrlPattern = Text | Callable[[str], bool]

FLAGS = {re.IGNORECASE: "i", re.DOTALL: "s", re.MULTILINE: "m"}
SPELLINGS = {"(?P<": "(?<", r"\A": r"(?<![\s\S])", r"\Z": r"(?![\s\S])"}


def to_javascript(pattern: re.Pattern[str]) -> tuple[str, str]:
    """Its source and its flags."""
    if pattern.flags & re.VERBOSE:
        raise TillerError("unsupported: a page's regular expressions have no re.VERBOSE")
    source = re.sub(r"^\(\?[aimsu]+\)", "", pattern.pattern)
    source = re.sub(
        r"\\.|\(\?P<|\(\?P=(\w+)\)",
        lambda part: rf"\k<{part[1]}>" if part[1] else SPELLINGS.get(part[0], part[0]),
        source,
    )
    return source, "".join(letter for flag, letter in FLAGS.items() if pattern.flags & flag)


def text_fields(name: str, text: Text) -> dict[str, str]:
    if isinstance(text, str):
        return {name: text}
    source, flags = to_javascript(text)
    return {name: source, "flags": flags}


def fits_url(pattern: UrlPattern, url: str, base_url: str = "") -> bool:
    """In a text, ** is anything, * anything but a slash, and {a,b} either."""
    if isinstance(pattern, re.Pattern):
        return pattern.search(url) is not None
    if not isinstance(pattern, str):
        return pattern(url)
    whole = pattern if pattern.startswith("*") else urljoin(base_url, pattern)

    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("{"):
            return f"(?:{'|'.join(map(re.escape, part[0][1:-1].split(',')))})"
        return {"/**/": "/(?:.*/)?", "**": ".*", "*": "[^/]*"}.get(part[0]) or re.escape(part[0][-1])

    source = re.sub(r"/\*\*/|\*\*?|\{.*?\}|\\?.", translated, whole)
    return re.fullmatch(source + ("/?" if whole.count("/") == 2 else ""), url) is not None
