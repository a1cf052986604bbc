import { fileURLToPath } from "node:url";

/** Resolves a path relative to this package's directory. */
export function resolvePackagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}
