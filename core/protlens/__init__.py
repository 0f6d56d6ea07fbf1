"""ProtLens: what a protein does, how it sits in the membrane, how far to trust that, and why.

Each function is imported when it is first used, so that ``import protlens`` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from protlens.errors import DownloadError, InputError, ProtLensError, StoreError

if TYPE_CHECKING:
    from protlens.api.annotating import annotate, enrich
    from protlens.api.evaluating import evaluate
    from protlens.api.predicting import predict
    from protlens.api.querying import query
    from protlens.api.studies import import_study, list_studies
    from protlens.api.topology import predict_topology

__version__ = "0.6.0"
__all__ = [
    "DownloadError",
    "InputError",
    "ProtLensError",
    "StoreError",
    "__version__",
    "annotate",
    "enrich",
    "evaluate",
    "import_study",
    "list_studies",
    "predict",
    "predict_topology",
    "query",
]

_MODULES = {
    "annotate": "annotating",
    "enrich": "annotating",
    "evaluate": "evaluating",
    "import_study": "studies",
    "list_studies": "studies",
    "predict": "predicting",
    "predict_topology": "topology",
    "query": "querying",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'protlens' has no attribute '{name}'")
    return getattr(import_module(f"protlens.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
