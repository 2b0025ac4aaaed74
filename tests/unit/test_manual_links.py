"""The manual's links lead somewhere, and the README lists its pages."""

import re
from pathlib import Path

from helpers import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    found = re.findall(r"\]\((?!https?://)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def broken_links(page: Path) -> list[tuple[str, str]]:
    return [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_link_leads_to_a_file_and_a_heading():
    assert {str(page.relative_to(ROOT)): broken for page in PAGES if (broken := broken_links(page))} == {}


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A shop's `run`, twice\n```sh\n# comment\n```\n"
        "[a](#a-shops-run-twice) [b](page.md#comment) ![c](gone.png) [d](https://example.com/#x)\n"
    )
    assert broken_links(page) == [("page.md", "comment"), ("gone.png", "")]


def test_every_page_is_in_an_index():
    indexes = (ROOT / "README.md", ROOT / "docs/sources/README.md")
    listed = {target for index in indexes for target, _ in links(index)}
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page.resolve() not in listed] == []
