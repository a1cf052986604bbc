import { serve } from "@tunekit/parallel";
import { jobs } from "./jobs.js";

serve(jobs);
