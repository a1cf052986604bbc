#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// The compile cache shortens every start after the first.
enableCompileCache();
await import("../dist/cli.js");
