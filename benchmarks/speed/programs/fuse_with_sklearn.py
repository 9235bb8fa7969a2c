"""The peer of fuse.py. It reads only the last column of each text file, and trusts the order of the lines."""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

P_TARGET = 0.01

key, *streams = sys.argv[1:]
if key.endswith(".npy"):
    is_target, columns = np.load(key), [np.load(path, mmap_mode="r") for path in streams]
else:
    import pyarrow.compute as pc
    from pyarrow import csv

    options = (
        csv.ReadOptions(autogenerate_column_names=True, use_threads=False),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(include_columns=["f2"]),
    )
    is_target = pc.equal(csv.read_csv(key, *options)[0], "target").to_numpy()
    columns = [csv.read_csv(path, *options)[0].to_numpy() for path in streams]

weights = np.where(is_target, P_TARGET / is_target.mean(), (1 - P_TARGET) / (1 - is_target.mean()))
# Its quickest solver and precision here, at the loosest tolerance that reaches the optimum.
model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-5)
model.fit(np.array(columns, np.float32).T, is_target, weights)
offset = model.intercept_[0] - np.log(P_TARGET / (1 - P_TARGET))
Path("sklearn.json").write_text(json.dumps({"weights": model.coef_[0].tolist(), "offset": float(offset)}))
