"""The site serves the whole manual, and each of its links leads somewhere."""

import io
import re
import zipfile
from collections import Counter
from urllib.parse import urldefrag, urljoin

import pytest

from tests.harness import ROOT

pytestmark = [pytest.mark.django_db, pytest.mark.first_pass_only]

DOCS = sorted((ROOT / "docs").glob("*.md"))


def links_in(html):
    content = html.partition("<main")[2].partition("</main>")[0]
    targets = re.findall(r'<(?:a href|img src)="([^"]*)"', content)
    return [target for target in targets if not target.startswith("https://")]


def test_every_page_is_reached_and_every_link_and_anchor_works(client, make_player):
    # A signed-in reader's pages have more ids of their own, which a heading must not repeat.
    client.force_login(make_player())
    anchors, waiting = {}, [("the footer", "/manual/")]
    while waiting:
        source, link = waiting.pop()
        address, anchor = urldefrag(link)
        if address not in anchors:
            answer = client.get(address)
            assert answer.status_code == 200, f"{source} links to {link}"
            html = "" if answer.streaming else answer.text
            anchors[address] = Counter(re.findall(r' id="([^"]+)"', html))
            assert max(anchors[address].values(), default=1) == 1, anchors[address].most_common(1)
            assert " style=" not in html, f"the security policy forbids a style in {address}"
            waiting += [(address, urljoin(address, target)) for target in links_in(html)]
        assert not anchor or anchor in anchors[address], f"{source} links to {link}"
    pages = {f"/manual/{page.stem}/" for page in DOCS if page.stem != "README"}
    assert pages | {"/manual/changelog/", "/manual/images/game-phone.png"} <= set(anchors)


def test_every_link_works_in_the_repository_too():
    for page in [*DOCS, ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "client" / "README.md"]:
        for target in re.findall(r'(?:\]\(|src=")(?!https://)([^)"#]+)', page.read_text()):
            assert (page.parent / target).is_file(), f"{page.name} links to {target}"


def test_the_site_s_own_links_into_the_manual_work(client):
    templates = "".join(path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    links = set(re.findall(r"{% url 'manual' '([\w-]+)' (?:as \w+ )?%}(?:#([\w-]+))?", templates))
    assert {"player", "bots", "organiser"} <= {page for page, _ in links}
    for page, anchor in links:
        answer = client.get(f"/manual/{page}/")
        assert answer.status_code == 200 and f'id="{anchor or "main"}"' in answer.text, page


def test_examples_name_this_site_and_a_cell_knows_its_column(client):
    html = client.get("/manual/bots/", headers={"host": "club.test:8123"}).text
    assert "pip install http://club.test:8123/manual/inarow_bot.zip" in html
    assert "127.0.0.1" not in html
    assert '<td data-label="attribute"><code>board</code></td>' in html


@pytest.mark.parametrize("address", ["nothing/", "images/nothing.png", "images/..", "bots.md"])
def test_nothing_else_is_served(client, address):
    assert client.get(f"/manual/{address}").status_code == 404


def test_the_client_s_archive_holds_its_whole_source(client):
    archive = zipfile.ZipFile(io.BytesIO(client.get("/manual/inarow_bot.zip").content))
    source = [*ROOT.glob("client/src/**/*.*"), *ROOT.glob("client/src/inarow_bot/_rules/**/*.py")]
    files = {str(path.relative_to(ROOT / "client")) for path in source if path.suffix != ".pyc"}
    assert set(archive.namelist()) == files | {"pyproject.toml", "hatch_build.py", "README.md"}
    assert "src/inarow_bot/_rules/game.py" in files
