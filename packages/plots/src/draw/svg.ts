import * as Plot from "@observablehq/plot";
import { parseSvg } from "#dom";
import type { Canvas } from "../options.js";
import { estimateTextWidth, FONT_SIZE, fitLabels, fitText, truncateMiddle } from "../text.js";

/** One entry of a legend. */
export interface LegendEntry {
  label: string;
  color: string;
  /** A character that looks like the mark; a dot by default. */
  symbol?: string;
}

/** The content of a chart, without its size and title. */
export interface Drawing {
  /** The chart's accessible description. */
  description: string;
  /** The height to use unless the caller gave one, without the title and legend. */
  height: number;
  /** An entry that is `false` is omitted. */
  legend?: (LegendEntry | false)[];
  plot: Plot.PlotOptions;
}

const SVG = "http://www.w3.org/2000/svg";
const TITLE_HEIGHT = 26;
const LEGEND_LINE = 18;
const LEGEND_GAP = 14;
const COORDINATE_ATTRIBUTE = /^(d|transform|c?[xy]|[xy][12]|width|height)$/;

function append(parent: Element, tag: string, attributes: object, text = ""): Element {
  const element = parent.ownerDocument.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return parent.appendChild(element);
}

function wrapLegend(legend: LegendEntry[], width: number): LegendEntry[][] {
  const lines: LegendEntry[][] = [];
  let used = Infinity;
  const labels = fitLabels(
    legend.map(({ label }) => label),
    width - 2 * LEGEND_GAP,
  );
  for (const [i, entry] of legend.entries()) {
    const label = labels[i];
    const needed = estimateTextWidth(`● ${label}`) + LEGEND_GAP;
    if (used + needed > width + LEGEND_GAP) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push({ ...entry, label });
    used += needed;
  }
  return lines;
}

// Plot's own legends and titles are HTML, which an SVG file cannot hold.
function appendLegend(svg: Element, lines: LegendEntry[][], x: number, top: number): void {
  for (const [row, entries] of lines.entries()) {
    const line = append(svg, "text", { x, y: top + (row + 0.8) * LEGEND_LINE });
    for (const [i, { label, color, symbol = "●" }] of entries.entries()) {
      append(line, "tspan", { fill: color, dx: i && LEGEND_GAP }, symbol);
      append(line, "tspan", { dx: 4 }, label);
    }
  }
}

/** Truncates coordinates to 0.1 pixel, which halves the size of a scatter plot. */
function roundCoordinates(svg: Element): void {
  for (const element of svg.querySelectorAll("*")) {
    for (const attribute of element.attributes) {
      if (!COORDINATE_ATTRIBUTE.test(attribute.name)) continue;
      attribute.value = attribute.value.replace(/(\.\d)\d+(?![\de])/g, "$1");
    }
  }
}

/** Renders a drawing as the text of an SVG element, which is valid both as a file and inside HTML. */
export function toSvg({ title, width, height }: Canvas, drawing: Drawing): string {
  const legend = wrapLegend(drawing.legend?.filter((entry) => entry !== false) ?? [], width);
  const above = title ? TITLE_HEIGHT : 0;
  const below = legend.length * LEGEND_LINE + (legend.length && 4);
  const body = Math.round(height ? Math.max(100, height - above - below) : drawing.height);
  const document = parseSvg(`<svg xmlns="${SVG}"/>`);
  const svg = Plot.plot({ ...drawing.plot, document, width, height: body, figure: false });

  svg.querySelector("style")?.remove();
  svg.removeAttribute("class");
  roundCoordinates(svg);
  appendLegend(svg, legend, width / 2, body + 2);
  if (title) {
    const style = { "text-anchor": "start", "font-size": FONT_SIZE + 2, "font-weight": 600 };
    append(svg, "text", { y: 15 - above, ...style }, fitText(title, 0.8 * width));
  }
  const attributes = {
    height: above + body + below,
    viewBox: `0 ${-above} ${width} ${above + body + below}`,
    "font-size": FONT_SIZE,
    style: "max-width:100%;height:auto",
    role: "img",
    "aria-label": truncateMiddle(`${title ? `${title}. ` : ""}${drawing.description}`, 500),
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, `${value}`);
  svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns", SVG);
  return svg.outerHTML;
}
