"""``protlens studies``"""

from protlens.cli import console


def command() -> None:
    """List the studies, and where their labels come from."""
    import pandas as pd

    from protlens import catalog
    from protlens.evaluation.scored import scored
    from protlens.store import studies

    with console.progress():
        catalog.store_bundled()
    rows = []
    for name, info in catalog.available().items():
        study = studies.load(name)
        rows.append(
            {
                "study": name,
                "organism": info.organism,
                "proteins": len(study.table("proteins")) if study else "",
                "scored": int(scored(study).sum()) if study else "downloads on first use",
                "labels": len(study.label_names) if study else "",
                "label_source": f"{info.label_source} {info.caveats}".strip(),
            }
        )
    console.show(pd.DataFrame(rows))
