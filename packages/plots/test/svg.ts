import { DOMParser } from "linkedom";

const parseNumber = (text) => Number(text.replaceAll(",", "").replaceAll("−", "-"));
const getTranslation = (node) =>
  node
    .getAttribute("transform")
    .match(/-?[\d.]+/g)
    .map(Number);

/** Parses a chart, and converts pixel coordinates to values by interpolating its axis ticks. */
export function readChart(svg, { logX = false, logY = false } = {}) {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const all = (selector) => [...root.querySelectorAll(selector)];
  const getValueAt = (axis, pixel) => {
    const isLog = axis === "x" ? logX : logY;
    const ticks = all(`[aria-label="${axis}-axis tick label"] text`).map((tick) => ({
      at: getTranslation(tick)[axis === "x" ? 0 : 1],
      value: isLog ? Math.log(parseNumber(tick.textContent)) : parseNumber(tick.textContent),
    }));
    const [first, last] = [ticks[0], ticks.at(-1)];
    const value =
      first.value + ((pixel - first.at) / (last.at - first.at)) * (last.value - first.value);
    return isLog ? Math.exp(value) : value;
  };
  const getPathPoints = (path) =>
    [...path.getAttribute("d").matchAll(/([\d.]+),([\d.]+)/g)].map(([, x, y]) => [
      getValueAt("x", +x),
      getValueAt("y", +y),
    ]);
  const getCircleCenters = (selector) =>
    all(selector).map((dot) => [
      getValueAt("x", +dot.getAttribute("cx")),
      getValueAt("y", +dot.getAttribute("cy")),
    ]);
  return {
    all,
    getValueAt: getValueAt,
    getPathPoints: getPathPoints,
    description: root.getAttribute("aria-label"),
    texts: (mark) => all(`[aria-label="${mark}"] text`).map((text) => text.textContent),
    legend: all("text > tspan:nth-child(even)").map((key) => key.textContent),
    dots: () => getCircleCenters('[aria-label="dot"]:not([fill="none"]) circle'),
    rings: () => getCircleCenters('[aria-label="dot"][fill="none"] circle'),
    lines: () => all('[aria-label="line"] path').map(getPathPoints),
  };
}

/** Matches points to within `tolerance` times the larger of each coordinate and `minScale`. */
export function matchPoints(points, tolerance = 0.01, minScale = 1) {
  return {
    asymmetricMatch: (found) =>
      found.length === points.length &&
      points
        .flat()
        .every(
          (value, i) =>
            Math.abs(found.flat()[i] - value) <= tolerance * Math.max(minScale, Math.abs(value)),
        ),
    toAsymmetricMatcher: () => JSON.stringify(points),
    $$typeof: Symbol.for("jest.asymmetricMatcher"),
  };
}
