"""What a user of pandas and scikit-learn would write in place of our commands.

usage: by_hand.py fit|predict TABLE MODEL [PREDICTIONS]
"""

import pickle
import sys
from pathlib import Path

import pandas as pd

command, table, model_file, *output = sys.argv[1:]
frame = pd.read_csv(table)
features = frame.drop(columns="y")
if command == "fit":
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    regression = LogisticRegression(C=float("inf"), solver="newton-cholesky", tol=1e-6)
    model = make_pipeline(StandardScaler(), regression).fit(features, frame["y"])
    print("accuracy", model.score(features, frame["y"]))
    Path(model_file).write_bytes(pickle.dumps(model))
else:
    model = pickle.loads(Path(model_file).read_bytes())
    chances = model.predict_proba(features)
    frame["prediction"] = model.classes_[chances.argmax(axis=1)]
    frame[["p_0", "p_1"]] = chances
    frame.to_csv(output[0], index=False)
