"""Reads the manual's Markdown."""

import re

from case import SOURCE

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "references").glob("*.md"))]
FENCED = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


def list_examples(page):
    """The page's `sh` and `console` blocks, each as its language and its text."""
    return [block for block in FENCED.findall(page.read_text()) if block[0] in ("sh", "console")]


def read_prose(page):
    return FENCED.sub("", page.read_text())


def list_links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", read_prose(page)) if "://" not in link]


def list_anchors(page):
    """As GitHub makes them from the headings."""
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", read_prose(page))]


def split_transcript(text):
    """A console block's commands, each with the output that is shown after it."""
    return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text)


def to_pattern(shown):
    """In the manual, … stands for anything."""
    return ".+".join(map(re.escape, shown.split("…")))
