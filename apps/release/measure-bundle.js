import { gzipSync } from "node:zlib";
import { build } from "vite";

const sumGzippedBytes = (files) =>
  files.reduce((sum, file) => sum + gzipSync(file.code ?? file.source).length, 0);

/**
 * Bundles and minifies the module `source` for browsers. Returns the entry's code, source paths and
 * gzipped size, and the gzipped size of the files that load on demand, such as workers.
 */
export async function measureBundle(source) {
  const entry = `${import.meta.dirname}/entry.js`;
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === entry ? id : undefined),
        load: (id) => (id === entry ? source : undefined),
      },
    ],
    build: { write: false, rollupOptions: { input: entry, preserveEntrySignatures: "strict" } },
  });
  const [{ code, modules }] = output;
  return {
    code,
    modulePaths: Object.keys(modules).filter((path) => modules[path].renderedLength > 0),
    entryBytes: sumGzippedBytes(output.filter((file) => file.isEntry)),
    lazyBytes: sumGzippedBytes(output.filter((file) => !file.isEntry)),
  };
}
