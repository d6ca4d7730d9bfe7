import os
import re
import subprocess

import pytest
from conftest import BUILD, SOURCE

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_commands_run_and_its_links_lead_somewhere(page, tmp_path):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for name in "examples", "results":
        (tmp_path / name).symlink_to(SOURCE / name)
    script = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S))
    # Evicting a CPU's cache for each sample would take most of the time.
    script = re.sub(r"^(\S+ (tune|bench) .*)", r"\1 --cache warm", script, flags=re.M)
    settings = {**os.environ, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ex"], input=script, cwd=tmp_path, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
