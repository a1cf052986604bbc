import type * as charts from "../index.js";

/** The charts, by name. */
export type Charts = Omit<typeof charts, "sampleLoss">;

/** A chart to render: its function's name and arguments. */
export type Figure = {
  [Name in keyof Charts]: {
    heading: string;
    /** How to read it. */
    caption: string;
    chart: Name;
    args: Parameters<Charts[Name]>;
  };
}[keyof Charts];

/** A table of text, whose first column names the rows. */
export interface Grid {
  heading: string;
  header: string[];
  rows: string[][];
  /** The indices of the numeric columns. */
  numeric: number[];
  /** The index of the highlighted row. */
  marked?: number;
  /** What the table leaves out. */
  caption?: string;
}

/** A labeled value at the top of a section. */
export interface Metric {
  label: string;
  value: string;
  /** A value to compare it with. */
  note?: string;
}

/** A part of a report. */
export interface Section {
  heading: string;
  /** One paragraph, or several. */
  text: string | string[];
  /** Whether `text` and `notes` are the findings, which are emphasized. */
  isSummary?: boolean;
  facts?: Metric[];
  notes: string[];
  cards: (Figure | Grid)[];
}

/** The content of a report, as plain data that can be posted from a worker. */
export interface Outline {
  title: string;
  subtitle: string;
  sections: Section[];
}

/** The chart width at which text is legible on a phone and matches the body text on a desktop. */
export const CHART_OPTIONS = { width: 350 };
