"""HDF5 files that hold more than one plain dataset."""

import os
from pathlib import Path

import numpy as np
import pytest

import dmlrun
from tests.runtime.io.support import MATRIX, read, write
from tests.support import assert_same

h5py = pytest.importorskip("h5py")

IMAGES = np.arange(12).reshape(3, 2, 2)


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    with h5py.File("other.h5", "w") as file:
        file["x"] = MATRIX
    with h5py.File("d.h5", "w") as file:
        file["raw/x"], file["images"], file.attrs["note"] = MATRIX, IMAGES, "mine"
        file["hard"], file["soft"], file["raw/near"] = file["raw/x"], h5py.SoftLink("/raw/x"), h5py.SoftLink("x")
        file["outer"], file["loop"] = h5py.ExternalLink("other.h5", "x"), h5py.SoftLink("/loop")


@pytest.mark.parametrize("name", ["raw/x", "/raw/x", "hard", "soft", "raw/near", "outer"])
def test_a_dataset_is_found_under_each_name(name):
    assert_same(read("d.h5", f'dataset="{name}"'), MATRIX)


def test_a_link_may_be_the_only_dataset():
    with h5py.File("link.h5", "w") as file:
        file["x"] = h5py.ExternalLink("other.h5", "x")
    assert_same(read("link.h5"), MATRIX)


def test_a_virtual_dataset_may_have_its_source_in_its_own_file():
    with h5py.File("d.h5", "a") as file:
        layout = h5py.VirtualLayout(MATRIX.shape, MATRIX.dtype)
        layout[:] = h5py.VirtualSource(file["raw/x"])
        file.create_virtual_dataset("view", layout)
    assert_same(read("d.h5", 'dataset="view"'), MATRIX)


def test_a_stack_of_images_has_a_row_for_each():
    assert read("d.h5", 'dataset="images"').tolist() == IMAGES.reshape(3, 4).tolist()


def test_a_virtual_dataset_needs_its_source():
    with h5py.File("v.h5", "w") as file:
        layout = h5py.VirtualLayout(MATRIX.shape, MATRIX.dtype)
        layout[:] = h5py.VirtualSource("other.h5", "x", MATRIX.shape)
        file.create_virtual_dataset("x", layout)
    assert_same(read("v.h5"), MATRIX)
    with h5py.File("other.h5", "a") as file:
        file.move("x", "renamed")
    with pytest.raises(dmlrun.DMLError, match=r"'x', which other\.h5 does not have"):
        read("v.h5")
    os.remove("other.h5")
    with pytest.raises(dmlrun.DMLError, match=r"other\.h5, which is not there"):
        read("v.h5")


def test_a_write_keeps_the_rest_of_the_file():
    write(np.eye(2), "d.h5", 'dataset="new/scores"')
    write(np.eye(5), "d.h5", 'dataset="raw/near"')
    with h5py.File("d.h5") as file:
        assert (file.attrs["note"], file["images"][:].tolist()) == ("mine", IMAGES.tolist())
    for name, want in {"new/scores": np.eye(2), "raw/x": np.eye(5), "soft": np.eye(5), "hard": MATRIX}.items():
        assert_same(read("d.h5", f'dataset="{name}"'), want)
    assert_same(read("d.h5"), np.eye(5))


@pytest.mark.parametrize("value", [5, [MATRIX]])
def test_no_scalar_or_list_takes_the_place_of_the_datasets(value):
    with pytest.raises(dmlrun.DMLError, match="only a matrix can join them"):
        write(value, "d.h5", 'dataset="n"')
    assert_same(read("d.h5", 'dataset="hard"'), MATRIX)


def test_a_dataset_that_is_written_again_takes_no_more_room():
    sizes = []
    for _ in range(5):
        write(np.ones((100, 100)), "d.h5")
        sizes.append(os.path.getsize("d.h5"))
    assert sizes[-1] < sizes[0] * 1.5


@pytest.mark.parametrize("name", ["raw", "/", "outer", "loop", "images/x"])
def test_only_a_dataset_of_this_file_is_replaced(name):
    before = Path("d.h5").read_bytes(), Path("other.h5").read_bytes()
    with pytest.raises(dmlrun.DMLError, match=f"'{name}'"):
        write(MATRIX, "d.h5", f'dataset="{name}"')
    assert (Path("d.h5").read_bytes(), Path("other.h5").read_bytes()) == before
