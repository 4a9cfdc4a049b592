import pytest

from fastact.cli import main


@pytest.mark.parametrize(
    ("out", "written", "signature"),
    [
        ("new/folder", "new/folder/activations.png", b"\x89PNG"),
        ("new/a.svg", "new/a.svg", b"<?xml"),
    ],
)
def test_writes_to_a_folder_or_a_file(tmp_path, out, written, signature):
    assert main(["plot", "gelu", "--range", "-2", "1", "--out", str(tmp_path / out)]) == 0
    assert (tmp_path / written).read_bytes().startswith(signature)


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["gleu"], "gelu"), (["--range", "1", "1"], "range must be finite")]
)
def test_bad_input_writes_nothing(tmp_path, capsys, arguments, cause):
    assert main(["plot", *arguments, "--out", str(tmp_path / "plots")]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
