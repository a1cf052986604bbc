"""Times one Python peer on one workload. src/run/protocol.ts defines the request and the reports."""

import importlib
import json
import sys
import time
import warnings
from pathlib import Path

# A phase repeats until it reaches both minimums, but no run starts after MAX_TOTAL_SECONDS.
# src/speed/time-workload.ts applies the same limits to tunekit.
MIN_RUN_COUNT = 3
MIN_TOTAL_SECONDS = 0.4
MAX_TOTAL_SECONDS = 1.5


def emit_report(**fields):
    print("@" + json.dumps(fields), flush=True)


def measure_min_seconds(run, request):
    """Returns the minimum time of `run` over its repetitions."""
    clock = time.process_time if request["cpu"] else time.perf_counter
    min_seconds, total_seconds, run_count = float("inf"), 0.0, 0
    while run_count == 0 or (
        request["repeat"]
        and total_seconds < MAX_TOTAL_SECONDS
        and (run_count < MIN_RUN_COUNT or total_seconds < MIN_TOTAL_SECONDS)
    ):
        start = clock()
        run()
        seconds = clock() - start
        min_seconds = min(min_seconds, seconds)
        total_seconds += seconds
        run_count += 1
    return min_seconds


def main(request):
    warnings.simplefilter("ignore")
    if "probe" in request:
        module = importlib.import_module(request["probe"])
        return emit_report(note=getattr(module, "__version__", "(unversioned source)"))

    benchmark = importlib.import_module(f"run_{request['peer']}").create_benchmark(request)
    for phase in request["phases"]:
        emit_report(activePhase=phase)
        seconds = measure_min_seconds(benchmark.phases[phase], request)
        emit_report(seconds={phase: seconds * benchmark.time_multiplier}, extrapolated=benchmark.time_multiplier != 1)
    status_path = Path("/proc/self/status")
    if status_path.exists():
        emit_report(procStatus=status_path.read_text())
    emit_report(**benchmark.get_report())


main(json.loads(sys.argv[1]))
