"""Benchmarks SciPy's L-BFGS-B on the quadratic of src/suites/components.ts, with y as its targets."""

import numpy as np
from common import Benchmark, load_dataset
from scipy.optimize import Bounds, minimize


def create_benchmark(request):
    targets, options = load_dataset(request)["y"], request["options"]
    weights = np.arange(1, len(targets) + 1) / len(targets)
    bounds = Bounds(options["lower"], options["upper"])
    report = {}

    def evaluate_objective(x):
        residuals, differences = x - targets, np.diff(x)
        gradient = 2 * (weights * residuals - np.diff(differences, prepend=0, append=0))
        return weights @ residuals**2 + differences @ differences, gradient

    def run_minimize():
        tolerances = {"ftol": 1e-14, "gtol": 1e-7}
        result = minimize(evaluate_objective, targets, jac=True, method="L-BFGS-B", bounds=bounds, options=tolerances)
        report["note"] = f"minimum {result.fun:,.6g} in {result.nfev} evaluations"

    return Benchmark({"minimize": run_minimize}, lambda: report)
