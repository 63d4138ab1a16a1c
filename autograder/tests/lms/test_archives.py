"""A hostile or oversized download is refused whole; one student's damaged zip is only listed."""

import random
import struct
import sys
import tracemalloc
import zipfile

import pytest
from support.downloads import FIRST, attempt, moodle, saved_folder, saved_zip, snapshot, zipped

from loopgrader.intake import archives
from loopgrader.intake.archives import MB, Walk
from loopgrader.intake.importing import import_download
from loopgrader.journal import Journal
from looplab.errors import UserError


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o120777 << 16
    return info


def nested(levels, files):
    return nested(levels - 1, {"a.zip": zipped(files)}) if levels else files


def declaring(size, data):
    """The same zip, with a table of contents that gives this size for every member."""
    head, *records = data.split(b"PK\x01\x02")
    return b"PK\x01\x02".join([head, *(r[:20] + struct.pack("<I", size) + r[24:] for r in records)])


HOSTILE = {
    "parent": (zipped({"../../gradebook.db": b""}), "climbs out"),
    "backslashes": (zipped({"a\\..\\..\\b": b""}), "climbs out"),
    "absolute": (zipped({"/a.ipynb": b""}), "climbs out"),
    "drive": (zipped({"C:/a.ipynb": b""}), "climbs out"),
    "link": (zipped({link(FIRST): b"../../source"}), "is a link"),
    "nesting": (zipped(nested(3, {FIRST: b""})), "nested more than 3 deep"),
    "notebook": (declaring(101 * MB, zipped({FIRST: b""})), "limit of 100 MB"),
    "file": (declaring(3000 * MB, zipped({"a.bin": b""})), "limit of 2048 MB"),
    "total": (declaring(90 * MB, zipped({f"{n}.ipynb": b"" for n in range(4)})), "unpacked size"),
    "path": (zipped({"a/" * 600 + "b": b""}), "over 1000 characters"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_refused_with_nothing_imported_and_a_way_on(course, tmp_path, kind):
    data, cause = HOSTILE[kind]
    before = snapshot(course.root)
    (tmp_path / "itself.zip").write_bytes(data)
    if kind != "nesting":
        with pytest.raises(UserError, match=cause):
            import_download(course, "unit1", tmp_path / "itself.zip")
    files = {moodle(101, FIRST): attempt(course, 1), moodle(102, "w.zip"): data}
    download = saved_zip(tmp_path / "d.zip", files)
    with pytest.raises(UserError, match=cause) as refusal:
        import_download(course, "unit1", download)
    assert snapshot(course.root) == before
    blamed = str(refusal.value).split("'")[1]
    assert blamed.startswith(moodle(102, "w.zip"))
    good, bad = import_download(course, "unit1", download, skip=[blamed]).students
    assert list(good.receipt.notebooks) == [FIRST]
    assert bad.receipt.unusable == {blamed: "skipped unopened"}


def test_the_deepest_nesting_allowed_is_read(course, tmp_path):
    files = {moodle(101, "w.zip"): zipped(nested(2, {FIRST: attempt(course, 1)}))}
    [student] = import_download(course, "unit1", saved_zip(tmp_path / "d.zip", files)).students
    assert list(student.receipt.notebooks) == [FIRST]


@pytest.mark.parametrize(("limit", "cause"), [("MAX_FILES", "files"), ("MAX_INDEX", "list of")])
def test_too_many_files(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(archives, limit, 99)
    download = saved_zip(tmp_path / "d.zip", {f"a/{n}": b"" for n in range(100)})
    with pytest.raises(UserError, match=cause):
        list(Walk(lambda path: 2**30, tmp_path)(download))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_understates_its_size_takes_little_memory(tmp_path, method):
    info = zipfile.ZipInfo(FIRST)
    info.compress_type = method
    (tmp_path / "d.zip").write_bytes(declaring(100, zipped({info: bytes(30 * MB)})))
    tracemalloc.start()
    [(entry, data)] = Walk(lambda path: 2**30, tmp_path)(tmp_path / "d.zip")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (bool(entry.problem), data) == (True, None)
    assert peak < 5 * MB


def test_random_damage_to_an_inner_zip_never_crashes(tmp_path):
    chance, whole = random.Random(0), zipped({"a.ipynb": b"{}" * 50, "b/c.ipynb": b"[]"})
    problems = set()
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        download = saved_zip(tmp_path / "d.zip", {"w.zip": bytes(data)})
        try:
            problems |= {entry.problem for entry, _ in Walk(lambda path: 2**30, tmp_path)(download)}
        except UserError as refusal:
            assert "--skip" in str(refusal)
    assert {"a damaged zip", "damaged inside its zip"} <= problems


def test_a_password_is_named(tmp_path):
    head, mark, record = zipped({FIRST: b"{}"}).partition(b"PK\x01\x02")
    (tmp_path / "d.zip").write_bytes(head + mark + record[:4] + b"\x01" + record[5:])
    [(entry, _)] = Walk(lambda path: 2**30, tmp_path)(tmp_path / "d.zip")
    assert entry.problem == "locked with a password"


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs privileges")
def test_a_link_in_a_folder_is_refused(course, tmp_path):
    folder = saved_folder(tmp_path / "d", {"ana/a.ipynb": attempt(course, 1)})
    (folder / "ben").symlink_to(course.source("unit1"))
    with pytest.raises(UserError, match="'ben': it is a link"):
        import_download(course, "unit1", folder)


def test_what_is_no_download_is_named(course, tmp_path):
    (tmp_path / "d.zip").write_bytes(zipped({"ana/a.ipynb": attempt(course, 1)})[:500])
    with pytest.raises(UserError, match="cut short"):
        import_download(course, "unit1", tmp_path / "d.zip")
    with pytest.raises(UserError, match="own submitted/"):
        import_download(course, "unit1", course.root)


@pytest.mark.parametrize("failing_step", [2, 5, 6])
def test_a_failure_midway_takes_everything_back(course, tmp_path, monkeypatch, failing_step):
    first = {moodle(101, FIRST): attempt(course, 1)}
    import_download(course, "unit1", saved_zip(tmp_path / "d.zip", first))
    before, steps = snapshot(course.root), iter(range(1, 100))

    def failing(step):
        def run(*arguments):
            if next(steps) == failing_step:
                raise KeyboardInterrupt
            return step(*arguments)

        return run

    monkeypatch.setattr(Journal, "write", failing(Journal.write))
    monkeypatch.setattr(Journal, "commit_stamped", failing(Journal.commit_stamped))
    second = {moodle(n, FIRST): attempt(course, 2) for n in (101, 102)}
    with pytest.raises(KeyboardInterrupt):
        import_download(course, "unit1", saved_zip(tmp_path / "d.zip", second))
    assert snapshot(course.root) == before
