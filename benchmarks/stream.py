"""A million sequences through ``protlens predict``, which must not need more memory for them."""

import sys

from benchmarks import commands, generated
from benchmarks.timing import Table, empty_home

if __name__ == "__main__":
    most = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    table = Table("A stream of queries, against the small study", "Sequences", "Time", "Memory")
    pool = generated.sequences(10_000)
    with empty_home() as folder:
        files = generated.files(folder, **generated.SIZES["small"])
        commands.imported("small", files)
        commands.run("predict", "small", files["one"])
        for size in (most // 50, most):
            # The number makes each one new.
            records = ((n, pool[n % len(pool)] + "A" * (n // len(pool))) for n in range(size))
            file = generated.write_fasta(folder / "stream", records)
            cost = commands.run("predict", "small", file, "--out", folder / "stream.tsv")
            table.row(f"{size:,}", cost.time, cost.memory)
