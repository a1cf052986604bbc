"""Benchmarks the kfc-procedure estimator that the request names."""

from types import SimpleNamespace

import kfc_procedure
import kfc_procedure.cobra
import numpy as np
from common import Benchmark, benchmark_estimator, load_dataset
from kfc_procedure.cobra.core.cv.kfold import KFoldCV
from kfc_procedure.cobra.core.losses.log_loss import LogLoss
from kfc_procedure.core.combiner.base import CombinerFactory


def patch_splitter(folds):
    """Makes KFoldCV yield `folds`, because the estimators have no option for explicit folds."""
    splits = [SimpleNamespace(train_idx=train, eval_idx=val) for train, val in folds]
    KFoldCV.split = lambda *_: iter(splits)


def patch_log_loss():
    """Casts LogLoss's predictions to float, because np.log rejects their object dtype."""
    loss = LogLoss.__call__
    LogLoss.__call__ = lambda self, y, predicted: loss(self, y, np.asarray(predicted, dtype=float))


def create_benchmark(request):
    name, options = request["name"], dict(request["options"])
    data = load_dataset(request)
    precomputed = options.pop("as_predictions", False)
    extrapolate = options.pop("extrapolate", None)
    estimator_class = getattr(kfc_procedure.cobra, name, None) or getattr(kfc_procedure, name)
    if name.endswith("Classifier"):
        data["y"] = data["y"].astype(int)
    if "combiner" in options:
        # If passed by name, most combiners fail on an unexpected constructor argument.
        options["combiner"] = CombinerFactory.create(options["combiner"])
    if options.get("loss") == "log_loss":
        patch_log_loss()
    model = estimator_class(random_state=0, **options)
    if precomputed:
        patch_splitter(data["folds"])
        get_cv_loss = lambda: model.optimization_outputs_["score"]
        benchmark = benchmark_estimator(model, data, get_cv_loss, as_predictions=True)
    else:
        benchmark = benchmark_estimator(model, data)
    if not extrapolate:
        return benchmark

    # A fit on a coarse grid initializes the objective. The default grid evaluates it `count` times.
    benchmark.phases["fit"]()
    objective = getattr(model, extrapolate["objective"])
    return Benchmark({"fit": lambda: objective(extrapolate["at"])}, benchmark.get_report, extrapolate["count"])
