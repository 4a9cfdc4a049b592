import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from fastact.studies.cnn.cifar10 import read_cifar10
from tests.studies.cifar_files import NAMES, write_cifar10


@pytest.fixture
def folder(tmp_path):
    return write_cifar10(tmp_path, count=3)


def pack(folder, kind="gztar"):
    return Path(shutil.make_archive(folder.parent / "packed", kind, folder.parent, folder.name))


def refusal(path):
    with pytest.raises((ValueError, FileNotFoundError), match=r"cifar-10-binary\.tar\.gz") as error:
        read_cifar10(path)
    return str(error.value).replace(str(path), "")


def test_each_byte_lands_where_the_format_says(folder):
    training, test = read_cifar10(folder)
    assert training.pixels.shape == (15, 32, 32, 3)
    assert training.pixels.flags.c_contiguous
    for images, index, name in [(training, 4, "data_batch_2.bin"), (test, 1, "test_batch.bin")]:
        record = (folder / name).read_bytes()[3073:]
        assert images.labels[index] == record[0]
        for (row, column, colour), value in np.ndenumerate(images.pixels[index]):
            assert value == record[1 + 1024 * colour + 32 * row + column]


def test_every_way_of_saving_it_reads_the_same(folder):
    (folder / "._data_batch_1.bin").write_bytes(b"left by macOS")
    for path in (str(folder.parent), pack(folder), pack(folder, "tar")):
        np.testing.assert_equal(read_cifar10(path), read_cifar10(folder))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:-1], "is truncated"),
        (lambda content: content[:3073], "is truncated"),
        (lambda content: b"", "is truncated"),
        (lambda content: b"\x0a" + content[1:], "has the label 10"),
        (lambda content: pickle.dumps({}, 2), "is from the pickled Python version"),
    ],
)
def test_a_damaged_batch_is_named(folder, damage, cause, packed):
    path = folder / "data_batch_3.bin"
    path.write_bytes(damage(path.read_bytes()))
    assert f"data_batch_3.bin {cause}" in refusal(pack(folder) if packed else folder)


def test_a_missing_path_or_batch_is_named(folder):
    assert "does not exist" in refusal(folder / "nowhere")
    (folder / "test_batch.bin").unlink()
    assert "lacks test_batch.bin." in refusal(folder)


@pytest.mark.parametrize(("suffix", "cause"), [("", "pickled Python"), (".mat", "MATLAB")])
def test_the_other_distributions_are_recognised(folder, suffix, cause):
    for name in NAMES:
        (folder / name).rename((folder / name).with_suffix(suffix))
    folder = folder.rename(folder.with_name("cifar-10-batches-py"))
    for path in (folder, folder.parent, pack(folder)):
        assert cause in refusal(path)


@pytest.mark.parametrize(
    ("kind", "end"), [("gztar", 9), ("gztar", 9000), ("gztar", -4), ("tar", 9000)]
)
def test_an_unfinished_download_is_recognised(folder, kind, end):
    archive = pack(folder, kind)
    archive.write_bytes(archive.read_bytes()[:end])
    assert "truncated or damaged" in refusal(archive)


def test_a_flipped_bit_in_the_archive_is_noticed(folder):
    archive = pack(folder)
    content = bytearray(archive.read_bytes())
    content[-6] ^= 1
    archive.write_bytes(content)
    assert "CRC" in refusal(archive)


@pytest.mark.parametrize("content", [b"", b"<html>Not Found</html>"])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "download.tar.gz").write_bytes(content)
    assert "neither a folder nor a tar archive" in refusal(tmp_path / "download.tar.gz")
