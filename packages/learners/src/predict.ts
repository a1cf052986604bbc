// The predict-only entry. Nothing that it imports may import training code or the worker pool.
import type { PredictionModule } from "@tunekit/model";
import * as modules from "./learner-modules.js";

/** The prediction module of each learner. */
export const LEARNER_MODULES: PredictionModule[] = Object.values(modules);
