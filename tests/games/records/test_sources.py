import zipfile

import pytest

from games.records import sources
from games.records.batch import check_sources
from games.rules import BUILT_IN


def found(*paths):
    items = check_sources(sources.list_sources(paths), BUILT_IN["gomoku"])
    return [(item.file.rpartition("/")[2], getattr(item, "error", None)) for item in items]


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


FILES = {
    "round 10/b.pos": "h8h9",
    "round 2/a.POS": "h8h7",
    "round 2/moves.txt": "h8 i9 j10",
    "round 2/state.txt": "0 1 2",
    "round 2/._a.pos": "\0\5",
    "__MACOSX/a.pos": "\0\5",
    "table.html": "<p>",
}
IN_ORDER = [("a.POS", None), ("moves.txt", None), ("b.pos", None)]


def test_a_folder_gives_its_records_in_natural_order(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    assert found(tmp_path) == IN_ORDER


def test_an_archive_reads_like_a_folder(tmp_path):
    assert found(zipped(tmp_path / "games.zip", FILES)) == IN_ORDER
    assert found(tmp_path) == IN_ORDER


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_ZIPPED_FILES", 1, "1 files at most"),
        ("MAX_UNZIPPED_BYTES", sources.MEGABYTE, "unzip to 1 MB at most"),
        ("MAX_FILE_BYTES", sources.MEGABYTE, "may be 1 MB at most"),
    ],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, cause):
    monkeypatch.setattr(sources, limit, value)
    files = {"a.pos": " " * (sources.MEGABYTE + 1), "b.pos": "h8"}
    assert cause in found(zipped(tmp_path / "a.zip", files))[0][1]


def test_what_cannot_be_unpacked_is_named_and_the_rest_is_read(tmp_path):
    (tmp_path / "1.zip").write_text("not a zip")
    zipped(tmp_path / "2.zip", {"a.pos": "h8"}, zipfile.ZIP_BZIP2)
    zipped(tmp_path / "3.zip", {"inner.zip": "PK"})
    zipped(tmp_path / "4.zip", {"notes.md": "none"})
    damaged = zipped(tmp_path / "5.zip", {"a.pos": "h8h9", "b.pos": "a1"}, zipfile.ZIP_STORED)
    damaged.write_bytes(damaged.read_bytes().replace(b"h8h9", b"h8h7"))
    *errors, last = (error for _, error in found(tmp_path))
    causes = ["not a zip", "unusual method", "inside an archive", "no game records", "damaged"]
    assert all(cause in error for cause, error in zip(causes, errors, strict=True))
    assert last is None


def test_an_empty_folder_says_so(tmp_path):
    assert found(tmp_path)[0][1] == "there are no game records in this folder"
