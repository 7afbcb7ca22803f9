"""Every limit on input. docs/limits.md lists them, and a test keeps it in step."""

MEGABYTE = 1 << 20

TERMS = 2_500
LEVELS = 2_000
DEGREE = 20
COLUMNS = 10_000
ITERATIONS = 2_000_000
LINE_BYTES = 4 * MEGABYTE
WORKBOOK_BYTES = 512 * MEGABYTE
WORKBOOK_CELLS = 30_000_000
MODEL_BYTES = 256 * MEGABYTE
# Far enough below the largest float that sums of squares stay finite.
MAGNITUDE = 1e100
