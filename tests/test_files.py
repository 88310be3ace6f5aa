import errno

import pytest

from eventlm.errors import UserError
from eventlm.files import atomic, write_text


def test_a_full_disk_names_the_path_and_loses_nothing(tmp_path):
    path = tmp_path / "events.parquet"
    write_text(path, "old")
    with pytest.raises(UserError, match=r"filled up while writing .*events\.parquet"), atomic(path):
        raise OSError(errno.ENOSPC, "Error writing bytes to file")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_another_error_is_not_blamed_on_the_disk(tmp_path):
    with pytest.raises(FileNotFoundError), atomic(tmp_path / "out"):
        (tmp_path / "absent").read_text()
