"""The largest input that is accepted. docs/importing.md states these."""

RESIDUES = 100_000  # in one sequence; titin has 35,213
ROWS = 50_000_000  # in one file; STRING's human links have 13.7 million
PROTEINS = 2_000_000  # in one study
LABELS = 2_000  # in one scheme
TERMS = 500_000  # in one ontology; GO has 40,000
DIMENSIONS = 50_000  # of one vector
NUMBERS = 500_000_000  # in one file of vectors: 2 GB as float32
LINE = 16 << 20  # characters
FILE = 8 << 30  # characters, once unpacked
WORKBOOK = 512 << 20  # bytes of an xlsx file, once unpacked
