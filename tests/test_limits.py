import re
from pathlib import Path

from exactsel import limits


def test_the_page_states_every_limit():
    page = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
    stated = {name: int(value.replace(",", "")) for value, name in re.findall(r"\| ([0-9,]+) \| `(\w+)` \|", page)}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
