"""The code that the manual shows, run as it stands."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
@pytest.mark.usefixtures("command")
def test_the_code_runs_and_accepts_right_hits(world, page):
    arrays = {"gallery": world.gallery, "labelled": world.labelled, "today": world.traffic}
    for name, vectors in arrays.items():
        np.save(name, vectors)
        pd.DataFrame({"subject": world.names}).to_csv(f"{name}.csv")
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    accepted = names["hits"].query("decision == 'accept'")
    assert len(accepted) > 100
    assert (accepted.subject == "s" + accepted.probe).mean() >= 0.95
