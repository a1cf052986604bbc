"""Benchmarks the LightGBM estimator that the request names."""

import lightgbm
from common import benchmark_estimator, load_dataset


def create_benchmark(request):
    model = getattr(lightgbm, request["name"])(n_jobs=1, verbose=-1, **request["options"])
    return benchmark_estimator(model, load_dataset(request))
