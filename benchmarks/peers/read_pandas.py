"""Read the table, on every core, and do nothing with it."""

import os
import sys

sys.modules["pyarrow"] = None  # As in admit, which starts sooner without it.
table = __import__("pandas").read_csv(sys.argv[1])
os._exit(0)
