import { type Rule, rule } from "@tunekit/options";

/** The multiple of the base rate to use at iteration `t`, which counts from 0 to `maxIter` − 1. */
export type Schedule = (t: number, maxIter: number) => number;

const SCHEDULES = {
  constant: () => 1,
  // Increasing, as in kfc-procedure.
  linear: (t) => t,
  log: (t) => Math.log1p(t),
  sqrt_root: (t) => Math.sqrt(1 + t),
  quad: (t) => 1 + t * t,
  exp: (t) => Math.exp(t),
  // Decreasing.
  inverse: (t) => 1 / (1 + t),
  inverse_sqrt: (t) => 1 / Math.sqrt(1 + t),
  linear_decay: (t, maxIter) => 1 - t / maxIter,
  exp_decay: (t, maxIter) => 0.01 ** (t / maxIter),
  cosine: (t, maxIter) => (1 + Math.cos((Math.PI * t) / maxIter)) / 2,
} satisfies Record<string, Schedule>;

/** A built-in schedule. */
export type ScheduleName = keyof typeof SCHEDULES;

/** Creates the rule for a `schedule` option. */
export function createScheduleRule(): Rule<Schedule | ScheduleName> {
  const named = rule.optional(rule.oneOf(Object.keys(SCHEDULES) as ScheduleName[]), "constant");
  return (value, where) =>
    typeof value === "function" ? (value as Schedule) : named(value, where);
}

/** Converts a schedule to a function. A custom schedule's result is validated on each call. */
export function toSchedule(caller: string, schedule: Schedule | ScheduleName): Schedule {
  if (typeof schedule === "string") return SCHEDULES[schedule];
  const check = rule.number({ min: 0 });
  return (t, maxIter) => check(schedule(t, maxIter), `${caller}: schedule(${t})`);
}
