import { perState } from "@tunekit/model";
import { expect, it } from "vitest";

it("evicts the least recently used value across all caches", () => {
  const getFirst = perState(({ id }) => ({ id }));
  const getSecond = perState(({ id }) => ({ id }));
  const [frequentState, staleState] = [{ id: 1 }, { id: 2 }];
  const [frequentValue, staleValue] = [getFirst(frequentState), getFirst(staleState)];
  for (let id = 0; id < 5000; id++) {
    getSecond({ id });
    expect(getFirst(frequentState)).toBe(frequentValue);
  }
  expect(getFirst(staleState)).not.toBe(staleValue);
  expect(getFirst(staleState)).toEqual(staleValue);
});
