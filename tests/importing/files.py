"""The generated study, written out as a user's files."""

from tests.synthetic import small_tables


def write(folder):
    """Command-line options for each kind of file."""
    tables = small_tables(proteins=80)
    genes = tables["proteins"].set_index("accession")["gene"]
    records = tables["sequences"].itertuples(index=False)
    texts = {
        "labels": tables["labels"].to_csv(index=False),
        "sequences": "".join(f">{name} GN={genes[name]}\n{chain}\n" for name, chain in records),
        "domains": tables["domains"].to_csv(index=False),
        "network": tables["edges"][["source", "target", "weight"]].to_csv(index=False),
        "terms": tables["terms"].query("kind == 'go'")[["accession", "term"]].to_csv(index=False),
        "vectors": "".join(
            f"{name},{i // 4 % 4},{i % 3}.5\n" for i, name in enumerate(genes.index)
        ),
    }
    for role, text in texts.items():
        (folder / f"{role}.txt").write_text(text)
    return {role: [f"--{role}", str(folder / f"{role}.txt")] for role in texts}
