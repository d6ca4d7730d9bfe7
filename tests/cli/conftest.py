import json
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ.get("KERF_BUILD", SOURCE / "build/cpu"))


class Program:
    """Runs a built program in the test's own folder."""

    def __init__(self, name, folder):
        self.path = BUILD / "bin" / name
        self.folder = folder

    def __call__(self, *words, status=0, **options):
        done = subprocess.run(
            [self.path, *words], cwd=self.folder, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def refusal(self, *words):
        return self(*words, status=2).stderr


@pytest.fixture
def kerf(tmp_path):
    return Program("kerf", tmp_path)


@pytest.fixture
def data():
    if "KERF_TEST_DATA" not in os.environ:
        pytest.skip("KERF_TEST_DATA does not name the folder of test data")
    return Path(os.environ["KERF_TEST_DATA"])


def entries_of(path):
    return json.loads(path.read_text())["entries"]
