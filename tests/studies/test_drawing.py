import io
from xml.etree import ElementTree

import numpy as np

from fastact.plotting import save_figure
from fastact.studies.drawing import dots, panels


def test_dots_are_not_joined_and_their_labels_stay_text():
    figure, [[axes]] = panels(1, 1, (4, 3))
    names = ["$a_b$ & c", r"=\$1"]
    dots(axes, names, {"_ours": [(1, 0, 2), (np.nan,) * 3], "theirs": [3, 4]})
    axes.legend()
    assert [line.get_linestyle() for line in axes.lines] == ["None", "None"]
    assert axes.collections[0].get_segments()[0][:, 0].tolist() == [0, 2]
    save_figure(figure, file := io.BytesIO(), "svg")
    shown = {text.strip("\u200b") for text in ElementTree.fromstring(file.getvalue()).itertext()}
    assert shown >= {*names, "_ours", "theirs"}
