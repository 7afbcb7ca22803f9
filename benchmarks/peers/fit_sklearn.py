import json
import sys

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

head = pd.read_csv(sys.argv[1], nrows=10)
texts = dict.fromkeys(head.select_dtypes(exclude="number"), "category")
table = pd.read_csv(sys.argv[1], dtype=texts)
admitted = table.pop("admitted")
names, matrix = list(table), table
if texts:  # Sparse, because 300 dense columns would take 5 GB.
    numbers = table.drop(columns=list(texts))
    names, blocks = list(numbers), [sparse.csr_array(numbers.to_numpy())]
    for name in texts:
        column = table[name].cat
        blocks.append(sparse.eye_array(len(column.categories), format="csr")[column.codes, 1:])
        names += [f"{name}={level}" for level in column.categories[1:]]
    matrix = sparse.hstack(blocks, format="csr")
model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8).fit(matrix, admitted)
coefficients = dict(zip(names, model.coef_[0].tolist(), strict=True))
print(json.dumps({"(intercept)": model.intercept_[0], **coefficients}))
