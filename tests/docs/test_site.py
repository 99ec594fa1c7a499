"""The parts of scripts/docs that need none of the site's tools."""

import re

import pytest
from blocks import ROOT

import site_c_header
import site_links


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ('<a href="other.html#there"><a href="#here"><a href="/other.html">', None),
        ('<a href="https://example.com/page#anchor">', None),
        ('<a href="gone.html">', "gone.html leads to no file"),
        ('<img src="gone.png">', "gone.png leads to no file"),
        ('<a href="other.html#here">', "other.html#here leads to no anchor"),
        ('<a href="#there">', "#there leads to no anchor"),
    ],
)
def test_broken_links_are_found(html, complaint, tmp_path):
    page = tmp_path.resolve() / "index.html"
    page.write_text(f'<h1 id="here"></h1>{html}')
    (tmp_path / "other.html").write_text('<a name="there"></a>')
    assert site_links.broken_links(tmp_path) == ([f"{page}: {complaint}"] if complaint else [])


def test_an_empty_site_does_not_pass(tmp_path):
    assert site_links.broken_links(tmp_path)


def test_each_comment_of_the_c_header_becomes_documentation():
    marked = site_c_header.marked((ROOT / "include/lightwell/lightwell.h").read_text())
    assert not re.findall(r"/\*(?!\*).*|----.*", marked)
    assert marked.count("@{") == marked.count("@}") > 1


def test_a_comment_after_a_field_belongs_to_that_field():
    marked = site_c_header.marked("struct {\n    /* Before. */\n    int a; /* After. */\n};\n")
    assert "    /** Before. */\n    int a; /**< After. */\n" in marked


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]+\.md)", (ROOT / "README.md").read_text()))
    pages = {str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md")}
    assert not pages - linked
