/**
 * The most cached values per thread. Each may hold a Wasm memory, of which Chromium allows about
 * 125 per process and Node about 16,000. The remainder is left for fits, workers and other code.
 */
const MAX_CACHED_VALUES = globalThis.process?.release?.name === "node" ? 4096 : 48;

interface CacheEntry<Derived = unknown> {
  value?: Derived;
  /** The key in `usageOrder`. It is weak, so that a value is collected together with its state. */
  reference?: WeakRef<CacheEntry>;
}

/** The entries of every cache that hold a value, least recently used first. */
const usageOrder = new Set<WeakRef<CacheEntry>>();

function markAsUsed(entry: CacheEntry): void {
  entry.reference ??= new WeakRef(entry);
  usageOrder.delete(entry.reference);
  usageOrder.add(entry.reference);
  if (usageOrder.size <= MAX_CACHED_VALUES) return;
  const [oldest] = usageOrder;
  usageOrder.delete(oldest);
  const evicted = oldest.deref();
  if (evicted) evicted.value = undefined;
}

/**
 * Memoizes `derive` by fitted state, for data that prediction needs and a saved model omits, such as
 * a copy in Wasm memory. All such caches share one least-recently-used limit, so `derive` may run
 * again for the same state, and only the cache may keep a lasting reference to its result.
 */
export function perState<State extends object, Derived>(
  derive: (state: State) => Derived,
): (state: State) => Derived {
  const entries = new WeakMap<State, CacheEntry<Derived>>();
  return (state) => {
    const entry = entries.getOrInsertComputed(state, () => ({}));
    entry.value ??= derive(state);
    markAsUsed(entry);
    return entry.value;
  };
}
