import { type DataVector, isList, type MatrixInput, toList } from "@tunekit/linalg";
import type {
  Capabilities,
  Diagnostics,
  FitOptions,
  Label,
  ProblemSize,
  Task,
} from "@tunekit/model";
import { createEnsembleRules } from "../base-learners/options.js";
import type { MachineReport } from "../ensemble/types.js";
import type { PoolName } from "../stacking/probability-pool.js";
import type { MetaLearnerOptions } from "./meta-learner.js";
import { SuperLearnerClassifier } from "./super-learner-classifier.js";
import {
  getDeclaredTask,
  type ResolvedSuperLearnerOptions,
  SuperLearnerPredictor,
} from "./super-learner-predictor.js";
import { SuperLearnerRegressor } from "./super-learner-regressor.js";

type Learner = SuperLearnerRegressor | SuperLearnerClassifier;

/** The options of a {@link SuperLearner}. */
export interface SuperLearnerOptions<T extends Task = Task> extends MetaLearnerOptions<PoolName> {
  /** By default it is inferred from the base learners, or else from the targets. */
  task?: T;
}

/** Strings and booleans are classes, and so are numbers that are all in {0, 1} or all in {−1, 1}. */
function inferTask(y: ArrayLike<Label>): Task {
  if (!isList(y)) return "regression";
  if (typeof y[0] === "string" || typeof y[0] === "boolean") return "classification";
  const values = new Set(Array.from(y));
  const isBinary = values.size === 2 && values.has(1) && (values.has(0) || values.has(-1));
  return isBinary ? "classification" : "regression";
}

function createLearner(task: Task, { task: _, ...options }: ResolvedSuperLearnerOptions): Learner {
  return task === "regression"
    ? new SuperLearnerRegressor(options as object)
    : new SuperLearnerClassifier(options);
}

/**
 * The super learner (van der Laan, Polley and Hubbard, 2007), for either task. Its type parameter
 * follows the `task` option, or labels that are strings or booleans.
 */
export class SuperLearner<T extends Task = "regression"> extends SuperLearnerPredictor<T, Learner> {
  static override readonly nested: readonly object[] = [
    SuperLearnerRegressor,
    SuperLearnerClassifier,
  ];

  constructor(options?: SuperLearnerOptions<T>) {
    super(options, createEnsembleRules());
    const task = getDeclaredTask(this.options);
    // Rejects base learners of the other task at construction instead of at the first fit.
    if (task) createLearner(task, this.options);
  }

  /** Each base learner, with its cross-validated loss. */
  get machines(): MachineReport[] {
    return this.learner.machines;
  }

  /** The cross-validated mean squared error or, for classes, Brier score. */
  get cvLoss(): number {
    return this.learner.cvLoss;
  }

  /** Each base learner's weight, unless the meta-learner is a model. */
  get weights(): Float64Array | undefined {
    return this.learner.weights;
  }

  /** The constant added to the weighted sum. It is 0 except for regression with "stacking". */
  get intercept(): number {
    return this.learner.task === "regression" ? this.learner.intercept : 0;
  }

  /** Empty, unless a model that was saved in format 1 excluded targets from training. */
  get droppedTargets(): number[] {
    return this.learner.task === "regression" ? this.learner.droppedTargets : [];
  }

  /** Learns from the rows of X and their targets, and resolves to this model. */
  fit(X: MatrixInput, y: ArrayLike<number>, options?: FitOptions): Promise<this>;
  fit(
    X: MatrixInput,
    y: ArrayLike<string | boolean>,
    options?: FitOptions,
  ): Promise<SuperLearner<"classification">>;
  fit(X: MatrixInput, y: DataVector<Label>, options?: FitOptions): Promise<SuperLearner<Task>>;
  fit(X: MatrixInput, y: DataVector<Label>, options?: FitOptions): Promise<SuperLearner<Task>> {
    return this.runFit(X, options, async (data) => {
      const declaredTask = getDeclaredTask(this.options);
      const learner = createLearner(declaredTask ?? inferTask(toList(y)), this.options);
      await learner.fit(data.X, y as number[], { ...options, inputs: data.inputs });
      // Loading validates the shape before the state, so it knows only the declared task.
      const hasClasses = declaredTask && learner.task === "classification";
      return { state: { learner }, classes: hasClasses ? learner.classes : undefined };
    });
  }

  override estimateFitCost(size: ProblemSize): number {
    const task =
      getDeclaredTask(this.options) ?? (size.classCount > 0 ? "classification" : "regression");
    return createLearner(task, this.options).estimateFitCost(size);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { innerCv: true, storesTrainingRows: true };
  }

  protected override getDiagnostics(): Partial<Diagnostics> {
    return this.learner.diagnostics;
  }
}
