"""What a user waits for at the command line, on the bundled studies, once they are trained.

    python -m benchmarks.commands

It uses PROTLENS_HOME, and trains there whatever is missing before it times anything.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.scale import write_fasta
from benchmarks.timing import PROTLENS, Table, command
from protlens import bundled

JOIN = "SELECT name, count(*) FROM domains JOIN labels USING (study, accession) GROUP BY ALL"


def main() -> None:
    # Real proteins, each less its first residue so that no study has it.
    both = [bundled.read(f"{species}_proteins")["sequence"] for species in ("mouse", "human")]
    sequences = pd.concat(both).str[1:].sample(20_000, random_state=0)
    table = Table("Commands, warm: the best of up to three runs", "Command", "Time", "Memory")

    def row(title: str, *arguments: object, runs: int = 3) -> None:
        best = min((command([PROTLENS, *arguments]) for _ in range(runs)), key=lambda m: m.seconds)
        table.row(title, best.time, best.memory)

    row("`--help`", "--help")
    row("`studies`", "studies")
    row("`sql`, one row", "sql", "SELECT count(*) FROM labels")
    row("`sql`, a join", "sql", JOIN)
    row("`sql`, 278,000 rows", "sql", "FROM ppi_edges WHERE study != 'impt'")
    row("`evaluate mouse-function`", "evaluate", "mouse-function")
    with tempfile.TemporaryDirectory() as folder:
        (genes := Path(folder, "genes")).write_text("Trp53\nAdrb2\nCd4\n")
        row("`predict mouse-function`, 3 genes", "predict", "mouse-function", genes)
        for study, count in [
            ("mouse-function", 1),
            ("human-membrane", 1),
            ("human-membrane", 2_000),
            ("human-membrane", 20_000),
        ]:
            file = write_fasta(Path(folder, "in.fasta"), enumerate(sequences[:count]))
            title = f"`predict {study}`, sequences: {count:,}"
            row(title, "predict", study, file, runs=3 if count == 1 else 1)


if __name__ == "__main__":
    main()
