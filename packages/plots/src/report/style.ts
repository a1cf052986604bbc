/** The report's style sheet, light and dark. It also sets the page's colors and fonts. */
export const REPORT_STYLE: string = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --line: #dfe3e9; --text: #1b2230; --muted: #566072;
  --accent: #2563c9; --tint: #eaf1fd; --warning: #b8530f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1319; --card: #171c25; --line: #2b3340; --text: #e4e8ef; --muted: #9ca7b8;
    --accent: #7fb0f7; --tint: #1b2a42; --warning: #f0a063;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
h1, h2, h3, p, dl, dd, figure { margin: 0; overflow-wrap: anywhere; }
h1 { font-size: clamp(1.4rem, 4vw, 1.9rem); line-height: 1.25; letter-spacing: -0.02em; }
h2 { font-size: 1.2rem; letter-spacing: -0.01em; }
h3 { font-size: 0.95rem; }
.sheet { max-width: 1040px; margin: auto; padding: clamp(20px, 5vw, 48px) clamp(12px, 3vw, 24px); }
.sheet > header { margin-bottom: 32px; }
.sheet > header p, .report section > p { color: var(--muted); }
.sheet > header .brand { color: var(--accent); font-weight: 700; }
.report { display: grid; gap: 36px; }
.report section { min-width: 0; }
.report section > p { max-width: 90ch; }
.report .summary > p { color: var(--text); font-size: 1.07rem; max-width: 84ch; margin-top: 6px; }
.summary .notes { font-size: 1rem; max-width: 84ch; }
.notes li + li { margin-top: 4px; }
.card, .facts > div { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.facts { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 14px; }
.facts > div { flex: 1 1 140px; padding: 10px 14px; display: grid; align-content: start; }
.facts dt { color: var(--muted); font-size: 0.8rem; }
.facts dd { font-size: 1.35rem; font-weight: 600; }
.facts .note { color: var(--muted); font-size: 0.8rem; font-weight: 400; }
.notes { margin: 14px 0 0; padding: 2px 0 2px 12px; list-style: none; border-left: 3px solid var(--warning); font-size: 0.9rem; overflow-wrap: anywhere; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 12px; margin-top: 12px; }
.card { min-width: 0; padding: 14px clamp(10px, 2vw, 18px); display: flex; flex-direction: column; gap: 8px; }
.card svg { width: 100%; max-width: 440px !important; align-self: center; overflow: visible; }
.card figcaption, .card > p { margin-top: auto; color: var(--muted); font-size: 0.82rem; }
.scroll { overflow: auto; max-height: 560px; }
table { width: 100%; border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 8px; text-align: left; font-weight: 400; vertical-align: top; border-top: 1px solid var(--line); }
thead th { position: sticky; top: 0; border: 0; background: var(--card); color: var(--muted); }
.number { text-align: right; white-space: nowrap; }
.number + :not(.number) { padding-left: 4%; }
th:has(+ .number + .number) { white-space: nowrap; }
.marked { background: var(--tint); }
@media (width < 480px) {
  table { font-size: 0.78rem; }
  th, td { padding-inline: 3px; }
}
@media print {
  .card { break-inside: avoid; }
  .scroll { max-height: none; }
}
`;
