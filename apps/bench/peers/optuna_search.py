"""Runs one Optuna study. It prints each trial's parameters, and reads its score from standard input."""

import json
import sys
import time
import warnings

import optuna

SAMPLERS = {"gp": optuna.samplers.GPSampler, "tpe": optuna.samplers.TPESampler}


def suggest_value(trial, name, parameter):
    if parameter["type"] == "categorical":
        return trial.suggest_categorical(name, parameter["choices"])
    suggest = trial.suggest_int if parameter["type"] == "int" else trial.suggest_float
    return suggest(name, parameter["low"], parameter["high"], log=parameter.get("log", False))


def run_study(sampler, seed, searchSpace, maxEvaluations):
    def evaluate_trial(trial):
        params = {name: suggest_value(trial, name, spec) for name, spec in searchSpace.items()}
        print(json.dumps({"params": params}), flush=True)
        return float(sys.stdin.readline())

    start = time.process_time()
    study = optuna.create_study(sampler=SAMPLERS[sampler](seed=seed))
    study.optimize(evaluate_trial, n_trials=maxEvaluations)
    return {"score": study.best_value, "seconds": time.process_time() - start}


warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
for line in sys.stdin:
    print(json.dumps(run_study(**json.loads(line))), flush=True)
