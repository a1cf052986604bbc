import { type Calls, clampToBox } from "@tunekit/gradients/calls";
import { checkList, findNonFiniteIndex, type VectorInput } from "@tunekit/linalg";
import { type Rule, type Rules, rule } from "@tunekit/options";
import { CachedObjective, MAX_REPAIRS, type Point } from "../cached-objective.js";
import { ConvergenceTest, GRADIENT_THRESHOLD } from "../convergence-test.js";
import {
  createGradientRules,
  type GradientOptions,
  type GradientSettings,
} from "../gradient-options.js";
import { createOptimizer, type Optimizer } from "../optimizer.js";
import type { Run, Status } from "../run.js";
import { createScheduleRule, type Schedule, type ScheduleName, toSchedule } from "./schedules.js";

/** Computes the next point from the current point and its gradient. */
export interface UpdateRule<State = unknown> {
  /** The optimizer's name in progress reports and in the result. */
  readonly name?: string;
  /** `state` is the previous step's: `undefined` on the first step and after a restart. */
  step(
    x: Float64Array,
    lr: number,
    grad: Float64Array,
    state: State | undefined,
  ): { x: VectorInput; state?: State };
}

/** The options of every optimizer that applies an update rule. */
export interface DescentOptions extends GradientOptions {
  /** 0.01 by default. */
  learningRate?: number;
  /** The multiplier of the learning rate at each iteration; "constant" by default. */
  schedule?: ScheduleName | Schedule;
  /** Divides the learning rate by the initial gradient norm. True by default, except for Adam. */
  normalizeStep?: boolean;
}

type DescentSettings = GradientSettings & Required<Omit<DescentOptions, keyof GradientOptions>>;

/** From this zero-based iteration, a derivative's sign change decays the rate (kfc-procedure). */
const FIRST_DECAY_ITERATION = 4;
const SIGN_CHANGE_DECAY = 0.99;
/** Convergence is linear, so stationarity is tested once the gradient norm has fallen this far. */
const MIN_RELATIVE_GRADIENT = 1e-8;

/** Creates the rules for {@link DescentOptions}. */
export function createDescentRules(): Rules<DescentSettings> {
  return {
    learningRate: rule.optional(rule.number({ above: 0 }), 0.01),
    schedule: createScheduleRule(),
    normalizeStep: rule.optional(rule.boolean(), true),
    ...createGradientRules(),
  };
}

/** Creates the rule for the decay rate of a moving average. */
export function createDecayRule(defaultValue: number): Rule<number> {
  return rule.optional(rule.number({ min: 0, below: 1 }), defaultValue);
}

function hasSignChange(previous: Point, next: Point): boolean {
  return next.grad.some((derivative, i) => Math.sign(derivative) !== Math.sign(previous.grad[i]));
}

function* runDescent(run: Run, updateRule: UpdateRule, settings: DescentSettings): Calls<Status> {
  const { learningRate, normalizeStep, maxIter, tol } = settings;
  const { f, box } = run.problem;
  const schedule = toSchedule(f.caller, settings.schedule);
  const objective = new CachedObjective(run, settings);
  let point = yield* objective.findStart();
  if (!point) return "non_finite";
  const convergence = new ConvergenceTest(objective, point, MIN_RELATIVE_GRADIENT);
  // A normalized step would leave a start that is already stationary.
  const mayBeStationary = tol === undefined && point.gradNorm < GRADIENT_THRESHOLD;
  if (mayBeStationary && (yield* convergence.isStationary(point))) return "converged";

  let rate = normalizeStep ? learningRate / (point.gradNorm || 1) : learningRate;
  let state: unknown;
  let failures = 0;
  for (let t = 0; t < maxIter && failures < MAX_REPAIRS; t++) {
    const lr = Math.min(rate * schedule(t, maxIter), Number.MAX_VALUE);
    // The rule gets the projected gradient, so that momentum does not accumulate against a bound.
    const update = updateRule.step(point.x.slice(), lr, point.projected.slice(), state);
    checkList(`${f.caller}: the x from the update rule`, update?.x, point.x.length);
    state = update.state;
    const x = Float64Array.from(update.x);
    const stepped: Point | undefined =
      findNonFiniteIndex(x) < 0 ? yield* objective.evaluatePoint(clampToBox(x, box)) : undefined;
    failures = stepped ? 0 : failures + 1;
    const next: Point =
      stepped ?? (yield* objective.evaluatePoint(objective.getRepairedPoint(point.x))) ?? point;
    run.recordIteration({ ...next, lr });
    let lower: Point | undefined;
    if (yield* convergence.hasSmallGradient(next)) {
      lower = yield* convergence.findLowerPoint(next);
      if (!lower) return "converged";
    }
    if (!stepped || lower) {
      // The same rate and state would overshoot again.
      rate /= 2;
      state = undefined;
    }
    if (t >= FIRST_DECAY_ITERATION && hasSignChange(point, next)) rate *= SIGN_CHANGE_DECAY;
    point = lower ?? next;
  }
  return failures > 0 ? "non_finite" : "max_iterations";
}

/** Creates an optimizer from an update rule. `extraRules` validate the rule's own options. */
export function createDescentOptimizer<Extra extends object>(
  name: string,
  options: object | undefined,
  extraRules: Rules<Extra>,
  createRule: (settings: Extra) => UpdateRule,
  isCustom = false,
): Optimizer {
  const rules = { ...createDescentRules(), ...extraRules } as Rules<DescentSettings & Extra>;
  const optimize = (run: Run, settings: DescentSettings & Extra): Calls<Status> =>
    runDescent(run, createRule(settings), settings);
  return createOptimizer({ name, family: "gradient", rules, optimize, isCustom }, options);
}

/** Creates an optimizer from a custom update rule, with the options of `gd`. */
export function descent<State>(update: UpdateRule<State>, options?: DescentOptions): Optimizer {
  rule.callback()(update?.step, "descent: the update rule's step");
  return createDescentOptimizer(update.name ?? "custom", options, {}, () => update, true);
}
