import { Workspace } from "@tunekit/linalg";
import { expect, it } from "vitest";
import { smoothingModule } from "../src/generated/smoothing.js";

it("assignLogBins, addToBins and flushBins make a weighted histogram", () => {
  const workspace = new Workspace();
  const simd = workspace.instantiate(smoothingModule);
  const x = workspace.allocateFloat64([10, 10.6, 11, 13.5, 10.2, 1e9]);
  const records = workspace.allocateFloat64([1, 10, 1, 20, 1, 30, 1, 40, 3, 50, 1, 60]);
  const [bins, usedBins] = [workspace.allocateInt32(8), workspace.allocateInt32(6)];
  const histogram = workspace.allocateFloat64(6 * 4);
  simd.assignLogBins(x.address, -10, 1, 2, 6, bins.address, 6);
  expect([...bins.values.subarray(0, 6)]).toEqual([0, 1, 2, 4, 0, 5]);
  const count = simd.addToBins(
    bins.address,
    records.address,
    2,
    x.address,
    x.address,
    histogram.address,
    usedBins.address,
    6,
  );
  expect([...usedBins.values.subarray(0, count)]).toEqual([0, 1, 2, 4, 5]);
  const out = workspace.allocateFloat64(3 * count);
  simd.flushBins(histogram.address, 2, usedBins.address, count, 1, 2, out.address, count);
  const means = [(10 + 3 * 10.2) / 4, 10.6, 11, 13.5, 1e9];
  expect([...out.values]).toEqual([...means, 4, 1, 1, 1, 1, 60, 20, 30, 40, 60]);
  expect(histogram.values.every((value) => value === 0)).toBe(true);
});

it("subtractMinima and computeSegmentDots process each segment separately", () => {
  const workspace = new Workspace();
  const simd = workspace.instantiate(smoothingModule);
  const x = workspace.allocateFloat64([3, 1, 2, 7, 5, 9]);
  const lengths = workspace.allocateInt32([3, 1, 2]);
  const [out, dots] = [workspace.allocateFloat64(6), workspace.allocateFloat64(3)];
  expect(simd.subtractMinima(x.address, lengths.address, 3, out.address)).toBe(5);
  expect([...out.values]).toEqual([2, 0, 1, 0, 0, 4]);
  simd.computeSegmentDots(x.address, out.address, lengths.address, 3, dots.address);
  expect([...dots.values]).toEqual([8, 0, 36]);
});
