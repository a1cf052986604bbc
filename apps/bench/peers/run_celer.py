"""Cross-validates celer_path. celer's CV classes are incompatible with current scikit-learn."""

import numpy as np
from celer import celer_path
from common import Benchmark, create_alpha_grid, load_dataset
from scipy.sparse import issparse


def compute_path(X, y, alphas, options):
    """Returns the coefficients and the intercept for each alpha, at the tolerance of celer's LassoCV."""
    means = np.asarray(X.mean(axis=0)).ravel()
    centering = {"X_offset": means, "X_scale": np.ones_like(means)} if issparse(X) else {}
    design = X if issparse(X) else np.asfortranarray(X - means)
    coefs = celer_path(design, y - y.mean(), alphas=alphas, tol=1e-4, prune=True, **centering, **options)[1]
    return coefs, y.mean() - means @ coefs


def create_benchmark(request):
    data = load_dataset(request)
    X, y = data["X"], data["y"]
    options = {"pb": request["name"], **request["options"]}
    report = {}

    def fit():
        if "groups" in options:
            group_gradients = (X.T @ (y - y.mean())).reshape(-1, options["groups"])
            alphas = np.linalg.norm(group_gradients, axis=1).max() / len(y) * np.geomspace(1, 1e-3, 100)
        else:
            alphas = create_alpha_grid(X, y - y.mean(), 100, 1e-3) / options.get("l1_ratio", 1)
        losses = np.zeros(len(alphas))
        for train, val in data["folds"]:
            coefs, intercepts = compute_path(X[train], y[train], alphas, options)
            losses += ((X[val] @ coefs + intercepts - y[val, None]) ** 2).mean(axis=0)
        compute_path(X, y, alphas[[losses.argmin()]], options)
        report["cvLoss"] = float(losses.min() / len(data["folds"]))

    return Benchmark({"fit": fit}, lambda: report)
