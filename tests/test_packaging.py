import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_one_package_that_works_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
    subprocess.run([*build, tmp_path], cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"protlens"}
    assert not list(site.rglob("__pycache__"))

    script = """
from streamlit.testing.v1 import AppTest
from protlens import catalog, settings
catalog.open_study("human-membrane")
app = AppTest.from_file(settings.RESOURCES / "app.py", default_timeout=120).run()
assert not app.exception and not app.error and app.title
print(settings.RESOURCES)
"""
    environment = os.environ | {"PYTHONPATH": str(site), "PROTLENS_WARM_UP": "0"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == str(site / "protlens"), done.stderr
