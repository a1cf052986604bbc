"""Benchmarks CSV parsing in pandas, and scripts equivalent to `tunekit fit` and `tunekit predict`."""

import pickle
from pathlib import Path

import pandas as pd
from common import Benchmark


def create_benchmark(request):
    directory, options = Path(request["directory"]), dict(request["options"])
    file = directory / options.pop("file", "table.csv")

    def read_table():
        table = pd.read_csv(file, **options)
        return pd.get_dummies(table.drop(columns="target")).to_numpy(float), table["target"]

    def fit():
        from sklearn.linear_model import LassoCV
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        model = make_pipeline(StandardScaler(), LassoCV()).fit(*read_table())
        (directory / "model.pickle").write_bytes(pickle.dumps(model))

    def predict():
        model = pickle.loads((directory / "model.pickle").read_bytes())
        print(pd.DataFrame({"prediction": model.predict(read_table()[0])}).to_csv(index=False))

    return Benchmark({"read": read_table, "fit": fit, "predict": predict})
