import gzip
import lzma
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlptools.core.errors import DataError
from nlptools.formats.files import check_output, read_lines, writing

CODECS = {"a.txt": bytes, "a.txt.gz": gzip.compress, "a.txt.XZ": lzma.compress}


@pytest.mark.parametrize("name", CODECS)
@pytest.mark.parametrize("good_lines", [0, 3, 50_000])
def test_bad_bytes_are_placed(tmp_path, name, good_lines):
    path = tmp_path / name
    path.write_bytes(CODECS[name]("schön\r\n".encode() * good_lines + b"caf\xe9 noir\nmore\n"))
    with pytest.raises(DataError, match=f"{name}, line {good_lines + 1}: .*0xE9.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1252"))[-2:] == ["café noir\n", "more\n"]


@pytest.mark.parametrize("name", ["a.txt.gz", "a.txt.XZ"])
def test_damaged_archives(tmp_path, name):
    for data in (b"plain text", CODECS[name](b"some text\n" * 100)[:-12]):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(DataError, match=f"{name}: cannot decompress"):
            list(read_lines(tmp_path / name))


@pytest.mark.parametrize("encoding", ["utf-9", "hex"])
def test_unknown_encoding(encoding):
    with pytest.raises(DataError, match="unknown encoding"):
        list(read_lines(__file__, encoding))


def test_writing_is_all_or_nothing(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    path.chmod(0o600)
    mode = path.stat().st_mode
    with pytest.raises(KeyboardInterrupt), writing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with writing(path) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode) == ("new", mode)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_writing_to_a_pipe(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(path.read_bytes)
        with writing(path) as file:
            file.write(b"through")
    assert received.result() == b"through"
    assert path.is_fifo()


def test_an_input_is_no_output_under_any_name(tmp_path):
    (tmp_path / "in").write_text("text")
    os.link(tmp_path / "in", tmp_path / "alias")
    check_output(tmp_path / "new", [tmp_path / "in"])
    with pytest.raises(DataError, match="overwrite its input"):
        check_output(tmp_path / "alias", [tmp_path / "in"])
