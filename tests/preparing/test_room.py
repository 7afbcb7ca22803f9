"""The room for a table's floats is claimed on the word of its first lines."""

import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm

from tests.support import applicants, trained


@pytest.mark.parametrize("long_rows", [slice(0), slice(30), slice(30, None)])
@pytest.mark.parametrize("whole_rows", [0, 12, 400])
def test_first_lines_that_mislead_change_nothing(small_blocks, long_rows, whole_rows):
    table = applicants(900).assign(note="-")
    table.loc[table.index[long_rows], "note"] = "-" * 80
    table.loc[: whole_rows - 1, "exam2"] //= 1
    text = table.to_csv(index=False).replace(".0,", ",")
    found = trained(text, ignore="note", shape="line").to_dict()["coefficients"]
    expected = sm.Logit(table.admitted, sm.add_constant(table[["exam1", "exam2"]])).fit(disp=0)
    np.testing.assert_allclose(list(found.values()), expected.params, rtol=1e-6)


def test_training_opens_its_file_before_pandas_loads():
    script = "import sys, admit_cli.tasks.train; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
