"""The code blocks of the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def code_blocks(page, language):
    """Each block is padded, so that its line numbers are the page's."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        yield "\n" * text.count("\n", 0, block.start(1)) + block[1]
