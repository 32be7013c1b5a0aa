import os

import pytest

from planted.runtime.files import check_writable, is_replaceable, is_stdout, replacing


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept", "old")]


def test_a_link_and_a_mode_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with replacing(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o777 == 0o600


def test_an_error_names_the_file_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match="wanted"), replacing(tmp_path / "missing" / "wanted"):
        pass


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
@pytest.mark.parametrize("linked", [False, True])
def test_an_open_log_is_added_to(linked, tmp_path):
    log = tmp_path / "log"
    log.write_text("old ")
    with open(log, "a") as opened:
        (tmp_path / "link").symlink_to(f"/dev/fd/{opened.fileno()}")
        path = tmp_path / "link" if linked else f"/dev/fd/{opened.fileno()}"
        with replacing(path) as stream:
            stream.write(b"new ")
        opened.write("later")
        assert not is_replaceable(path)
    assert log.read_text() == "old new later"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_the_standard_streams_keep_what_they_hold(capfd):
    for descriptor, path in ((1, "/dev/stdout"), (2, "/dev/stderr")):
        os.write(descriptor, b"old ")
        with replacing(path) as stream:
            stream.write(b"new")
    assert tuple(capfd.readouterr()) == ("old new", "old new")
    assert [is_stdout(path) for path in ("-", "/dev/stdout", "/dev/stderr", "1", None)] == [True] * 2 + [False] * 3


def test_a_file_is_on_disk_before_it_replaces_another(tmp_path, monkeypatch):
    path, seen = tmp_path / "kept", []
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append((os.fstat(descriptor).st_size, path.read_text())))
    with replacing(path) as stream:
        stream.write(b"newer")
    assert seen == [(5, "old")]


def test_a_dangling_link_is_written_through_or_refused_by_name(tmp_path):
    for name, target in (("new", "target"), ("lost", "missing/target"), ("loop", "loop")):
        (tmp_path / name).symlink_to(target)
    check_writable(tmp_path / "new")
    with replacing(tmp_path / "new") as stream:
        stream.write(b"new")
    assert (tmp_path / "target").read_text() == "new"
    for name in ("lost", "loop"):
        with pytest.raises(OSError, match=name):
            check_writable(tmp_path / name)
        with pytest.raises(OSError, match=name), replacing(tmp_path / name):
            pass
    assert sorted(file.name for file in tmp_path.iterdir()) == ["loop", "lost", "new", "target"]


def test_only_regular_and_new_files_are_replaceable(tmp_path):
    (tmp_path / "old").touch()
    paths = [tmp_path / "old", tmp_path / "new", tmp_path, "-", os.devnull]
    assert [is_replaceable(path) for path in paths] == [True, True, False, False, False]
