"""Where things are on disk, and what the environment says."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/, sql/ and data/ inside the package; a checkout has them at its top.
RESOURCES = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1]
DEFAULT_STUDY = "human-membrane"  # which the pages open with
DEFAULT_METHOD = "fusion"
MAX_SEED = 2**31 - 1
LOCATION_STUDY, GO_STUDY = "human-location", "human-go"
# The studies whose data is among the resources, in the order in which a server trains them.
BUNDLED = (DEFAULT_STUDY, LOCATION_STUDY, GO_STUDY, "mouse-function")
STRING_RELEASE = "12.5"  # what is fetched unless the user names another


def home() -> Path:
    """The folder for the database and downloads."""
    folder = os.environ.get("PROTLENS_HOME") or platformdirs.user_data_dir("protlens")
    return Path(folder).expanduser().absolute()


def public() -> bool:
    """Whether every session of this server is a visitor's."""
    return switch("PROTLENS_PUBLIC", default=False)


def mirror() -> Path | None:
    """A folder that is searched for a download before the network is."""
    return _folder("PROTLENS_MIRROR")


def esm_folder() -> Path | None:
    """Where the user keeps ESM-2, which is then never downloaded."""
    return _folder("PROTLENS_ESM")


def _folder(variable: str) -> Path | None:
    folder = os.environ.get(variable)
    return Path(folder).expanduser() if folder else None


def switch(variable: str, default: bool) -> bool:
    """An environment variable as on or off: 0, false, no and off are off. Empty is unset."""
    value = os.environ.get(variable)
    return value.lower() not in ("0", "false", "no", "off") if value else default
