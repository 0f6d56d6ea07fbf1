"""Labels that most proteins have beside others, and that therefore tell few apart."""

from protlens.models.metrics import COMMON_LABEL, SEVERAL_LABELS
from protlens.study import Study


def general_labels(study: Study) -> list[str]:
    """Such as 'binding' among the 24 categories. They are shown after the others."""
    labels = study.table("labels")
    shares = labels["label"].value_counts() / labels["accession"].nunique()
    return shares.index[shares > COMMON_LABEL].tolist() if shares.sum() > SEVERAL_LABELS else []
