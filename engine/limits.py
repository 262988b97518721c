"""The sizes past which a job is refused before anything is allocated."""

MOST_ROWS = 20_000_000
MOST_CELLS = 250_000_000
MOST_COLUMNS = 20_000
MOST_TERMS = 5_000
MOST_CLASSES = 200
MOST_ITERATIONS = 2_000_000
MEMORY_BUDGET = 8 * 2**30
"""Bytes that the chosen model may need, beside the table itself."""
MOST_FILE_BYTES = 6 * 2**30
MOST_LINE_BYTES = 16 * 2**20
MOST_WORKBOOK_BYTES = 2**30
"""Unpacked. A workbook is held whole in memory, at many times the cost of a text file."""
MOST_WORKBOOK_CELLS = 25_000_000
