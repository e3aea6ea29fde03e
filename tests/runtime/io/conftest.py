import pytest

from dmlrun_runtime.io.files import binary_frame, chunks, numbers, pipeline


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["line by line", "in bulk", "in tiny chunks"])
def any_size(request, monkeypatch):
    """Takes a small file through the code that large files reach."""
    if request.param != "line by line":
        monkeypatch.setattr(numbers, "BULK_FROM", 0)
        monkeypatch.setattr(binary_frame, "ARROW_FROM", 0)
    if request.param == "in tiny chunks":
        monkeypatch.setattr(chunks, "CHUNK_SIZE", 7)
        monkeypatch.setattr(pipeline, "PIECE_CELLS", 5)
