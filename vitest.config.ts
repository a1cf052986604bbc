import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Only a guard against hangs: no test asserts a time.
    testTimeout: 120_000,
    // Tests import the built packages, which Node loads as users' programs do, workers included.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
  },
});
