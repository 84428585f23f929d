import re
import subprocess
import sys

import pytest

from tests.needs import ROOT


@pytest.mark.once
def test_the_api_example_runs(vaglio):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    vaglio.serve("--demo")
    access = {"VAGLIO_URL": vaglio.url, "VAGLIO_TOKEN": vaglio("user", "token", "admin")["token"]}
    printed = subprocess.check_output([sys.executable, "-c", example], env=access, text=True)
    score = vaglio("evaluate", "demo", "--split", "test", "--baseline", "majority")
    assert printed == f"{score['correct']} of {score['total']}\n"
