"""Dataset loading and estimator benchmarks, shared by the Python peers."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import numpy as np


@dataclass
class Benchmark:
    """One function to time per phase, and an untimed function that returns the other results."""

    phases: dict
    get_report: Callable = dict
    # Extrapolates the time of one objective evaluation to a full search.
    time_multiplier: int = 1


def load_dataset(request):
    """Returns the dataset's arrays by name, and `folds` as (train, validation) index pairs."""
    directory = Path(request["directory"])
    layout = json.loads((directory / "layout.json").read_text())

    def read_array(name):
        is_index = name == "fold" or "." in name
        return np.fromfile(directory / name, dtype="<i4" if is_index else "<f8")

    data = {name: read_array(name) for name in layout["names"]}
    for name, shape in layout["shapes"].items():
        if f"{name}.rows" in data:
            from scipy.sparse import csc_matrix

            csc_arrays = (data[name], data[f"{name}.rows"], data[f"{name}.starts"])
            data[name] = csc_matrix(csc_arrays, shape=tuple(shape))
        else:
            data[name] = data[name].reshape(shape, order="F")
    fold = data["fold"]
    data["folds"] = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]
    return data


def benchmark_estimator(model, data, get_cv_loss=lambda: None, **fit_options):
    """Benchmarks the fit, predict, save and load phases of a scikit-learn-style estimator."""
    test_X = data.get("testX")
    first_row = None if test_X is None else test_X[:1]
    state = {}

    def get_report():
        fields = {"cvLoss": get_cv_loss()}
        if test_X is not None:
            fields["predictions"] = np.asarray(model.predict(test_X), dtype=float).tolist()
            if hasattr(model, "classes_") and hasattr(model, "predict_proba"):
                fields["probabilities"] = model.predict_proba(test_X).tolist()
        return {name: value for name, value in fields.items() if value is not None}

    phases = {
        "fit": lambda: model.fit(data["X"], data["y"], **fit_options),
        "predict": lambda: model.predict(test_X),
        "predict one row": lambda: model.predict(first_row),
        "save": lambda: state.update(saved=pickle.dumps(model)),
        "load": lambda: pickle.loads(state["saved"]),
    }
    return Benchmark(phases, get_report)


def create_alpha_grid(X, residual, count, min_ratio):
    """Returns `count` log-spaced penalties from alpha_max = max|X.T @ residual| / n to min_ratio * alpha_max."""
    alpha_max = np.abs(X.T @ residual).max() / X.shape[0]
    return alpha_max * np.geomspace(1, min_ratio, count)
