/** Selects at most `maxCount` evenly spaced items, including the first and the last. */
export function subsampleEvenly<T>(items: readonly T[], maxCount: number): readonly T[] {
  if (items.length <= maxCount) return items;
  const stride = (items.length - 1) / (maxCount - 1);
  return Array.from({ length: maxCount }, (_, i) => items[Math.round(i * stride)]);
}
