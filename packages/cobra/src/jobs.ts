import { createFitJob } from "@tunekit/tuning";
import { MACHINE_CLASSES } from "./base-learners/classes.js";
import { correctionJob } from "./stacked-cobra/correction-job.js";

/** The jobs that this package's workers serve. */
export const jobs = {
  fit: createFitJob(MACHINE_CLASSES),
  correction: correctionJob,
};
