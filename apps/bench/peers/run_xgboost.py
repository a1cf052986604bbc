"""Benchmarks the XGBoost estimator that the request names."""

import xgboost
from common import benchmark_estimator, load_dataset


def create_benchmark(request):
    model = getattr(xgboost, request["name"])(n_jobs=1, **request["options"])
    return benchmark_estimator(model, load_dataset(request))
