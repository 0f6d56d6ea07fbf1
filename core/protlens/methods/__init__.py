"""Methods: the ways to get from a study's evidence to labels, chosen by name."""

from protlens.errors import InputError
from protlens.methods import published, terms
from protlens.methods.base import Method
from protlens.methods.fusion import Fusion
from protlens.methods.prior import Prior
from protlens.settings import DEFAULT_METHOD
from protlens.study import Study

DEFAULT = DEFAULT_METHOD
WITH_ESM = "fusion-esm"
BASELINE = "prior"
HOMOLOGUES = "homologues"  # a second baseline, for an ontology's terms
ESM_MODELS = {
    "8M": "facebook/esm2_t6_8M_UR50D",
    "35M": "facebook/esm2_t12_35M_UR50D",
    "150M": "facebook/esm2_t30_150M_UR50D",
    "650M": "facebook/esm2_t33_650M_UR50D",
}
ESM = "35M"  # unless the method says otherwise, as fusion-esm:model=8M
# Any other name is one of the papers' methods, or an experiment made of their parts.
OWN: dict[str, Method] = {DEFAULT: Fusion(), WITH_ESM: Fusion(ESM_MODELS[ESM]), BASELINE: Prior()}
_FOR_TERMS = {
    DEFAULT: terms.TermFusion(),
    HOMOLOGUES: terms.Homologues(),
    BASELINE: terms.Frequencies(),
}


def resolve(name: str) -> Method:
    """The method of this name."""
    if size := _esm_size(name):
        return Fusion(ESM_MODELS[size])
    return OWN.get(name.lower()) or published.parse(name)


def for_terms(name: str) -> terms.TermMethod:
    """The method of this name, for a study with an ontology."""
    if size := _esm_size(name):
        return terms.TermFusion(ESM_MODELS[size])
    if name.strip().lower() not in _FOR_TERMS:
        raise InputError(
            f"'{name}' cannot predict an ontology's terms. Choose {WITH_ESM}, "
            f"{', '.join(_FOR_TERMS)}."
        )
    return _FOR_TERMS[name.strip().lower()]


def names(study: Study) -> list[str]:
    """The methods without options that the study has the evidence for."""
    sequences = study.has("sequences")
    own = [name for name in OWN if sequences or name != WITH_ESM]
    return own + ([HOMOLOGUES] * sequences if study.has_ontology else published.names(study))


def canonical(name: str) -> str:
    """The one name under which a method's results are stored.

    >>> canonical(" Paper:trees=50, k=3")
    'paper:k=3,trees=50'
    """
    name = name.strip()
    if size := _esm_size(name):
        return WITH_ESM + f":model={size}" * (size != ESM)
    return name.lower() if name.lower() in OWN | _FOR_TERMS else str(resolve(name))


def as_run(study: Study, method: str) -> str:
    """Any method's canonical name on this study, which states no setting that is not used."""
    if study.has_ontology:
        for_terms(method)
        if canonical(method) not in (DEFAULT, BASELINE) and not study.has("sequences"):
            raise InputError(f"'{study.name}' has no sequences. Import it again with --sequences.")
        return canonical(method)
    name = canonical(method)
    return name if name.partition(":")[0] in OWN else str(resolve(name).within(study))


def _esm_size(name: str) -> str:
    """The language model that the method names; nothing if it is not fusion-esm."""
    method, _, option = name.upper().replace(" ", "").partition(":")
    if method != WITH_ESM.upper():
        return ""
    if (size := option.removeprefix("MODEL=") or ESM) not in ESM_MODELS:
        raise InputError(
            f"fusion-esm takes a size, as in fusion-esm:model=8M. Choose {', '.join(ESM_MODELS)}."
        )
    return size
