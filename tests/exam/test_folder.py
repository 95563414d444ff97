import errno
from itertools import count
from pathlib import Path

import pytest

from exactsel.errors import InputError
from exactsel.exam.folder import write_folder

OLD = {"keys.csv": b"old", "papers/version-01.pdf": b"1", "papers/version-02.pdf": b"2"}
NEW = {"keys.csv": b"new", "papers/version-01.pdf": b"3", "claims/version-01-question-01.claims.toml": b"4"}


def content(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def files(folder):
    return {name: data for name, data in content(folder).items() if data}


def test_nothing_is_replaced_unasked(tmp_path):
    write_folder(tmp_path, OLD, False)
    (tmp_path / "keys.csv").unlink()
    with pytest.raises(InputError, match=r"version-01\.pdf already exists"):
        write_folder(tmp_path, {"keys.csv": b"new"}, False)


def test_overwriting_removes_the_earlier_exam_and_nothing_else(tmp_path):
    write_folder(tmp_path, OLD, False)
    (tmp_path / "papers/version-02-marked.pdf").write_bytes(b"mine")
    write_folder(tmp_path, NEW, True)
    assert files(tmp_path) == NEW | {"papers/version-02-marked.pdf": b"mine"}


def test_another_format_of_the_same_exam_is_added(tmp_path):
    write_folder(tmp_path, OLD, False)
    write_folder(tmp_path, {"keys.csv": b"old", "moodle.xml": b"5"}, True)
    assert files(tmp_path) == OLD | {"moodle.xml": b"5"}


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("earlier", [{}, OLD])
def test_a_failure_at_any_rename_leaves_things_as_they_were(tmp_path, monkeypatch, earlier, failure):
    folder, real = tmp_path / "term/exam", Path.replace
    if earlier:
        write_folder(folder, earlier, False)
    before = content(tmp_path)
    for fatal in range(len(earlier) + len(NEW)):

        def failing(path, target, calls=count(), fatal=fatal):  # noqa: B008
            if next(calls) == fatal:
                raise failure
            return real(path, target)

        monkeypatch.setattr(Path, "replace", failing)
        with pytest.raises((InputError, KeyboardInterrupt)):
            write_folder(folder, NEW, True)
        assert content(tmp_path) == before


def test_a_file_where_a_folder_must_go(tmp_path):
    (tmp_path / "papers").write_bytes(b"mine")
    with pytest.raises(InputError, match="cannot write"):
        write_folder(tmp_path, NEW, True)
    assert content(tmp_path) == {"papers": b"mine"}
    with pytest.raises(InputError, match="is a file, not a folder"):
        write_folder(tmp_path / "papers/exam", NEW, True)
