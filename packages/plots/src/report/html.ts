import * as charts from "../index.js";
import { truncateMiddle } from "../text.js";
import type { Figure, Grid, Outline, Section } from "./outline.js";
import { REPORT_STYLE } from "./style.js";

/** Text that is markup already. Anything else that goes into {@link html} is escaped. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = string | Markup | undefined | readonly Content[];

const MAX_TEXT_LENGTH = 1500;
const MAX_CELL_LENGTH = 120;
const MAX_NOTE_COUNT = 30;

/** Defense in depth: even if escaping failed, the page could run no script and make no request. */
const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function toHtml(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content !== "string") return (content ?? []).map(toHtml).join("");
  const text = truncateMiddle(content, MAX_TEXT_LENGTH);
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(toHtml)));
}

function renderFigure({ heading, caption, chart, args }: Figure): Markup {
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: a report may draw any chart.
  const svg = new Markup((charts[chart] as (...args: unknown[]) => string)(...args));
  return html`<figure class="card"><h3>${heading}</h3>${svg}${caption && html`<figcaption>${caption}</figcaption>`}</figure>`;
}

function renderGrid({ heading, header, rows, numeric, marked, caption }: Grid): Markup {
  const align = (column: number): Content =>
    numeric.includes(column) ? html` class="number"` : "";
  const head = header.map((name, j) => html`<th scope="col"${align(j)}>${name}</th>`);
  const body = rows.map((row, i) => {
    const [name, ...rest] = row.map((cell) => truncateMiddle(cell, MAX_CELL_LENGTH));
    const cells = rest.map((cell, j) => html`<td${align(j + 1)}>${cell}</td>`);
    return html`<tr${i === marked ? html` class="marked"` : ""}><th scope="row">${name}</th>${cells}</tr>`;
  });
  const table = html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
  const scroller = html`<div class="scroll" role="region" tabindex="0" aria-label="${heading}">${table}</div>`;
  return html`<div class="card"><h3>${heading}</h3>${scroller}${caption && html`<p>${caption}</p>`}</div>`;
}

function renderSection({ heading, text, isSummary, facts, notes, cards }: Section): Markup {
  const tiles = facts?.map(
    ({ label, value, note }) =>
      html`<div><dt>${label}</dt><dd>${value}</dd>${note && html`<dd class="note">${note}</dd>`}</div>`,
  );
  const more =
    notes.length > MAX_NOTE_COUNT ? [`And ${notes.length - MAX_NOTE_COUNT} more notes.`] : [];
  const items = [...notes.slice(0, MAX_NOTE_COUNT), ...more].map((note) => html`<li>${note}</li>`);
  return html`<section${isSummary ? html` class="summary"` : ""}><h2>${heading}</h2>${[text].flat().map((paragraph) => html`<p>${paragraph}</p>`)}
${items.length > 0 ? html`<ul class="notes">${items}</ul>` : ""}
${tiles && html`<dl class="facts">${tiles}</dl>`}
<div class="cards">${cards.map((card) => ("chart" in card ? renderFigure(card) : renderGrid(card)))}</div></section>
`;
}

/** An outline's sections as HTML, to put in a page of your own that has {@link REPORT_STYLE}. */
export function renderSections({ sections }: Pick<Outline, "sections">): string {
  return html`<div class="report">${sections.map(renderSection)}</div>`.source;
}

/** An outline as a whole page. */
export function renderPage(outline: Outline): string {
  const title = truncateMiddle(outline.title, MAX_CELL_LENGTH);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(REPORT_STYLE)}</style>
</head>
<body>
<main class="sheet">
<header><p class="brand">tunekit</p><h1>${title}</h1><p>${outline.subtitle}</p></header>
${new Markup(renderSections(outline))}
</main>
</body>
</html>
`.source;
}
