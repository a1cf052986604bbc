import { readOptions } from "@tunekit/options";
import type { Steps } from "@tunekit/parallel";
import { BinnedAverages } from "./held-out/binned-averages.js";
import { DistanceBinner, type Histograms } from "./held-out/distance-binner.js";
import { ReferenceSet } from "./smoothing/reference-set.js";
import {
  createPartRules,
  type PartOptions,
  type Parts,
  type Sample,
} from "./smoothing/smoother.js";
import type { Averages } from "./smoothing/weighted-sum-accumulator.js";

/** The input that all tasks of a pass over the validation rows share. */
export interface PassInput {
  sample: Sample;
  /** Descriptors if the parts are built in, and otherwise the parts themselves. */
  parts: PartOptions;
  /** The training rows of each fold. */
  trainingRows: Int32Array[];
}

/** Some validation rows of one fold. */
export interface Chunk {
  fold: number;
  rows: Int32Array;
}

function readParts(parts: PartOptions): Parts {
  return readOptions("HeldOut", parts, createPartRules());
}

/** Creates a task runner that loads each task's fold into `references`, and releases them at the end. */
function createFoldRunner<Task extends Chunk, Result>(
  references: ReferenceSet,
  { trainingRows }: PassInput,
  runTask: (task: Task, isNewFold: boolean) => Result,
): ((task: Task) => Result) & { end(): void } {
  let currentFold = -1;
  function runInFold(task: Task): Result {
    const isNewFold = task.fold !== currentFold;
    if (isNewFold) references.selectRows(trainingRows[task.fold]);
    currentFold = task.fold;
    return runTask(task, isNewFold);
  }
  return Object.assign(runInFold, { end: () => references.workspace.release() });
}

/** Computes the exact averages of validation rows. */
function computeExactAverages(
  input: PassInput,
): (task: Chunk & { params: Float64Array }) => Averages {
  const references = new ReferenceSet({ sample: input.sample, parts: readParts(input.parts) });
  return createFoldRunner(references, input, ({ rows, params }) =>
    references.computeAverages(params, input.sample.points, rows),
  );
}

/** Computes the distance histograms of validation rows. */
function computeHistograms(
  input: PassInput & { typicalDistances: number[]; isExact: boolean },
): (task: Chunk) => Histograms[] {
  const { sample } = input;
  const parts = readParts(input.parts);
  const references = new ReferenceSet({ sample, parts }, DistanceBinner.estimateSize(sample));
  const binner = new DistanceBinner(references, input.typicalDistances, input.isExact);
  return createFoldRunner(references, input, ({ rows }, isNewFold) => {
    if (isNewFold) binner.loadMoments();
    return binner.computeHistograms(sample.points, rows);
  });
}

/** Computes averages from histograms, with a task per parameter vector. */
function computeBinnedAverages(input: {
  histograms: Histograms[];
  parts: PartOptions;
  blockCount: number;
}): (params: Float64Array) => Steps<Averages> {
  const binned = new BinnedAverages(input.histograms, readParts(input.parts), input.blockCount);
  return (params) => binned.computeAverages(params, false);
}

/** The jobs that this package's workers run. */
export const jobs = { computeExactAverages, computeHistograms, computeBinnedAverages };
