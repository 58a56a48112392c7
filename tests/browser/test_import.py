from playwright.sync_api import expect


def test_an_organiser_imports_files_and_a_visitor_downloads_a_game(
    site, visit, sign_in, check_page, tmp_path
):
    site.run("account", "archivist", "--organiser")
    (tmp_path / "cup.sgf").write_text("(;SZ[15]PB[Zoë]PW[Yixin]RE[W+R];B[hh];W[ig])", "utf-8")
    (tmp_path / "notes.psq").write_text("not a game")
    page = visit(site.url, width=360)
    sign_in(page, site, "archivist")
    page.goto("/admin/games/gameimport/add/")
    check_page(page)
    page.get_by_label("Files", exact=True).set_input_files(sorted(tmp_path.iterdir()))
    page.get_by_label("Variant").select_option(label="Caro")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Done.")).to_be_visible()
    expect(page.get_by_role("row", name="notes.psq")).to_contain_text("not a Piskvork game")
    check_page(page)

    games = site.api().get("games/?variant=caro").json()["results"]
    [game] = (game for game in games if game["seats"][0]["label"] == "Zoë")
    visitor = visit(site.url)
    visitor.goto(f"/games/{game['id']}/")
    with visitor.expect_download() as download:
        visitor.get_by_role("link", name="SGF").click()
    assert "PB[Zoë]PW[Yixin]RE[W+R]" in download.value.path().read_text("utf-8")
