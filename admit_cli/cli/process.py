"""The process: its start, its exit code, and its end."""

import ctypes
import gc
import io
import logging
import os
import re
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from admit_cli.support.limits import MEGABYTE
from admit_cli.support.notices import Refusal
lazy from admit_cli.cli.app import build_app
lazy from admit_cli.views.terminal.console import complain

REFUSED, INTERRUPTED = 2, 130
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # From malloc.h.


def main() -> None:
    _tune()
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Unwind on a kill too, so that a half-written file is removed.
    for kill in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(kill) != signal.SIG_IGN:  # As under nohup.
            signal.signal(kill, lambda number, _: sys.exit(128 + number))
    # Pictures go to files, so a notebook's backend has no say; and some terminals claim no size.
    os.environ["MPLBACKEND"] = "agg"
    for size in "COLUMNS", "LINES":
        if not re.fullmatch(r"[1-9]\d+", os.environ.get(size, "80")):
            del os.environ[size]
    code = _run()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, AttributeError):  # Our writes are flushed, and checked, as we go.
            stream.flush()
    # An ordinary exit would wait for threads that are blocked on a pipe, and tear down pandas.
    os._exit(code)


def _tune() -> None:
    """Settings for the whole process, made before NumPy loads."""
    # Imports create no garbage, and arrays are freed by their counts, so collect rarely.
    gc.set_threshold(1_000_000)
    # The threads are ours; BLAS's would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # joblib only saves the model, so its parts for caches and process pools are never loaded.
    os.environ.setdefault("JOBLIB_MULTIPROCESSING", "0")
    sys.set_lazy_imports("all")
    import_module("joblib")
    sys.set_lazy_imports("normal")
    # Columns grow a little at a time. Huge pages make them larger, and slower in virtual machines.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    # Where pyarrow is installed pandas loads it, which takes 40 MB and a quarter of its start.
    if not any("parquet" in word.lower() for word in sys.argv):
        sys.modules.setdefault("pyarrow", None)  # type: ignore[arg-type]
    # By default glibc gives each block's buffers back to the system, and they return as page
    # faults: half the time of reading. With one arena, the fit also reuses what reading freed.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_MMAP_THRESHOLD, 30 * MEGABYTE)
        mallopt(_TRIM_THRESHOLD, 120 * MEGABYTE)
        mallopt(_ARENA_MAX, 1)


def _run() -> int:
    try:
        build_app(sys.argv[1:])(prog_name="admit", windows_expand_args=False)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Refusal as refusal:
        return _refuse(refusal.notice)
    except MemoryError:
        return _refuse("Out of memory. Use fewer rows or --features, or a lower --degree.")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _refuse(f"{where}{error.strerror or error}.")
    return 0


def _refuse(message: str) -> int:
    complain(message)
    return REFUSED
