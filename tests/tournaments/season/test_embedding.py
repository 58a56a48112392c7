import html
import re

from players.models import Player


def test_only_the_bare_page_may_be_framed_and_it_is_a_visitors(played, series_of, client):
    cup = played("p1 p2", name='"><b>Cup')
    Player.objects.filter(name="p1").update(listed=False, display_name="Ada Lovelace")
    client.force_login(cup.organiser)
    for table in (f"/tournaments/{cup.id}/standings/", series_of([cup]).removeprefix("/api/v1")):
        for address in (table, f"{table}print/", f"{table}prizes/"):
            page = client.get(address)
            assert "Ada Lovelace" in page.text and "<b>" not in page.text
            assert page["X-Frame-Options"] == "DENY"
            assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
        code = html.unescape(re.search("<code>(&lt;iframe.*)</code>", client.get(table).text)[1])
        assert "<b>" not in code
        bare = client.get(re.search('src="(.*?)"', code)[1])
        assert "Unlisted player" in bare.text and "Lovelace" not in bare.text
        assert "X-Frame-Options" not in bare and not bare.cookies
        assert "frame-ancestors" not in bare["Content-Security-Policy"]
        assert not re.search("<(script|form|button)", bare.text)


def test_a_private_table_is_not_embedded_even_for_its_organiser(played, series_of, client):
    cup = played("p1 p2", access="private")
    client.force_login(cup.organiser)
    for table in (f"/tournaments/{cup.id}/standings/", series_of([cup]).removeprefix("/api/v1")):
        assert "Only a public table" in client.get(table).text
        assert client.get(f"{table}print/").status_code == 200
        refused = client.get(f"{table}embed/")
        assert (refused.status_code, refused["X-Frame-Options"]) == (404, "DENY")
