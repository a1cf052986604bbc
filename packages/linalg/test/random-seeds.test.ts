import { Random } from "@tunekit/linalg";
import { expect, it } from "vitest";

function drawWords(seed, count) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => random.drawInteger(2 ** 32));
}

it("gives the standard MT19937 stream for a 32-bit seed", () => {
  // The C++ standard requires this 10,000th output of std::mt19937 with its default seed.
  expect(drawWords(5489, 10_000).at(-1)).toBe(4123659995);
});

it("gives distinct first draws for negative seeds and seeds beyond 32 bits", () => {
  const highParts = [0, 1, 2, -1, -2, 2 ** 20, -(2 ** 20)];
  const lowParts = [0, 1, 2, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1];
  const seeds = highParts.flatMap((high) => lowParts.map((low) => high * 2 ** 32 + low));
  expect(new Set(seeds.map((seed) => drawWords(seed, 1)[0])).size).toBe(seeds.length);
});
