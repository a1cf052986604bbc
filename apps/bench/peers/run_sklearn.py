"""Benchmarks a scikit-learn model, named as module.Class or by a key of MODEL_FACTORIES."""

import importlib
from pathlib import Path

import numpy as np
from common import Benchmark, benchmark_estimator, create_alpha_grid, load_dataset
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def create_estimator(name, **options):
    module, attribute = name.split(".")
    model = getattr(importlib.import_module(f"sklearn.{module}"), attribute)(**options)
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


def create_stacking(kind, final_estimator, base_learners):
    estimators = [(str(i), learner) for i, learner in enumerate(base_learners)]
    return create_estimator(f"ensemble.Stacking{kind}", estimators=estimators, final_estimator=final_estimator)


def create_stacking_regressor():
    base_learners = [
        "linear_model.LinearRegression",
        "linear_model.RidgeCV",
        "linear_model.LassoCV",
        "neighbors.KNeighborsRegressor",
        "ensemble.RandomForestRegressor",
        "svm.SVR",
        "ensemble.HistGradientBoostingRegressor",
    ]
    final_estimator = create_estimator("linear_model.RidgeCV")
    return create_stacking("Regressor", final_estimator, map(create_estimator, base_learners))


def create_stacking_classifier():
    base_learners = [
        create_estimator("linear_model.LogisticRegression", max_iter=1000),
        create_estimator("tree.DecisionTreeClassifier"),
        create_estimator("svm.SVC", probability=True),
        create_estimator("neighbors.KNeighborsClassifier"),
        create_estimator("ensemble.RandomForestClassifier"),
        create_estimator("ensemble.HistGradientBoostingClassifier"),
    ]
    return create_stacking("Classifier", create_estimator("linear_model.LogisticRegression"), base_learners)


def create_gaussian_process(column_count):
    from sklearn.gaussian_process.kernels import RBF, WhiteKernel

    kernel = 1.0 * RBF(np.full(column_count, np.sqrt(column_count))) + WhiteKernel(0.1)
    return create_estimator("gaussian_process.GaussianProcessRegressor", kernel=kernel)


MODEL_FACTORIES = {
    "stacking_regressor": lambda column_count: create_stacking_regressor(),
    "stacking_classifier": lambda column_count: create_stacking_classifier(),
    "gaussian_process": create_gaussian_process,
}


def get_cv_loss(model):
    """Returns the minimum mean validation loss of a CV estimator, or None for other estimators."""
    if hasattr(model, "mse_path_"):
        return float(model.mse_path_.mean(axis=-1).min())
    if hasattr(model, "scores_"):
        return float(-model.scores_.mean(axis=0).max())
    return None


def create_benchmark(request):
    name, options = request["name"], dict(request["options"])
    if name == "load_svmlight_file":
        from sklearn.datasets import load_svmlight_file

        return Benchmark({"read": lambda: load_svmlight_file(Path(request["directory"]) / "table.libsvm")})

    data = load_dataset(request)
    X, y = data["X"], data["y"]
    standardize = options.pop("standardize", [])
    if options.get("cv") == "folds":
        options["cv"] = data["folds"]
    if options.get("Cs") == "path":
        indicators = (y[:, None] == np.unique(y)).astype(float)
        min_ratio = 1e-2 if X.shape[0] < X.shape[1] else 1e-3
        alphas = create_alpha_grid(X, indicators - indicators.mean(axis=0), 20, min_ratio)
        options["Cs"] = 1 / (alphas * len(data["folds"][0][0]))
    factory = MODEL_FACTORIES.get(name)
    model = estimator = factory(X.shape[1]) if factory else create_estimator(name, **options)
    if "X" in standardize:
        model = make_pipeline(StandardScaler(), model)
    if "y" in standardize:
        model = TransformedTargetRegressor(model, transformer=StandardScaler())
    return benchmark_estimator(model, data, lambda: get_cv_loss(estimator))
