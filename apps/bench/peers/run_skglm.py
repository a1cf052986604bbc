"""Cross-validates a warm-started skglm path. The signed target of a Cox model is negative if censored."""

import numpy as np
from common import Benchmark, create_alpha_grid, load_dataset
from scipy.special import xlogy
from skglm.datafits import Cox, Poisson, Quadratic
from skglm.penalties import L1, MCPenalty
from skglm.solvers import AndersonCD, ProxNewton

# A coarser and shorter grid than cv.glmnet's 100 penalties, which favors skglm.
ALPHA_COUNT = 20
MIN_ALPHA_RATIO = {"tall": 1e-3, "wide": 0.05}


def compute_cox_loss(y, scores):
    """Returns minus the log partial likelihood of each column of `scores`, for times without ties."""
    order = np.argsort(-np.abs(y))
    return (np.logaddexp.accumulate(scores[order]) - scores[order])[y[order] > 0].sum(axis=0)


def compute_validation_loss(name, y, scores, train, val):
    """Returns the total loss of the rows `val`, in tunekit's definition, for each column of `scores`."""
    if name == "cox":
        return compute_cox_loss(y, scores) - compute_cox_loss(y[train], scores[train])
    y, scores = y[val, None], scores[val]
    losses = np.exp(scores) - y * scores + xlogy(y, y) - y if name == "poisson" else (y - scores) ** 2
    return losses.sum(axis=0)


def compute_path(name, X, y, alphas):
    """Returns one column per alpha: the coefficients, and then the intercept."""
    X = np.asfortranarray(X)
    has_intercept = name != "cox"
    targets = y if has_intercept else np.column_stack((np.abs(y), y > 0))
    datafit = {"cox": Cox, "poisson": Poisson, "mcp": Quadratic}[name]()
    solver = (AndersonCD if name == "mcp" else ProxNewton)(fit_intercept=has_intercept)
    path = np.zeros((X.shape[1] + 1, len(alphas)))
    weights = np.zeros(X.shape[1] + has_intercept)
    for k, alpha in enumerate(alphas):
        penalty = MCPenalty(alpha, 3.0) if name == "mcp" else L1(alpha)
        scores = X @ weights[: X.shape[1]] + has_intercept * weights[-1]
        weights = solver.solve(X, targets, datafit, penalty, weights, scores)[0]
        path[: len(weights), k] = weights
    return path


def compute_null_residuals(name, y):
    """Returns minus the gradient of the total loss in the scores of the null model."""
    if name != "cox":
        return y - y.mean()
    order = np.argsort(np.abs(y))
    residuals = (y > 0).astype(float)
    residuals[order] -= np.cumsum(residuals[order] / np.arange(len(y), 0, -1))
    return residuals


def create_benchmark(request):
    data = load_dataset(request)
    X, y, name = data["X"], data["y"], request["name"]
    report = {}

    def fit():
        min_ratio = MIN_ALPHA_RATIO["tall" if X.shape[0] > X.shape[1] else "wide"]
        alphas = create_alpha_grid(X, compute_null_residuals(name, y), ALPHA_COUNT, min_ratio)
        losses = np.zeros(len(alphas))
        for train, val in data["folds"]:
            path = compute_path(name, X[train], y[train], alphas)
            losses += compute_validation_loss(name, y, X @ path[:-1] + path[-1], train, val)
        compute_path(name, X, y, alphas[: losses.argmin() + 1])
        report["cvLoss"] = float(losses.min() / len(y))

    # Numba compiles on the first call, which is not timed.
    compute_path(name, X[:20, :5], y[:20], [0.1])
    return Benchmark({"fit": fit}, lambda: report)
