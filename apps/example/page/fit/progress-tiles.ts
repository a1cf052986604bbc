// Shows each model's fit progress and tuning chart in a tile.
import { SCORE_NAMES, type Scores } from "@tunekit/auto";
import type { Progress } from "@tunekit/model";
import { convergence, validationCurve } from "@tunekit/plots";
import { createElement, getElement } from "../dom.js";
import type { FitEvent } from "./worker.js";

/** Throttles chart rendering, which would otherwise compete with the fit for CPU time. */
const REDRAW_INTERVAL_MS = 120;
const CHART_OPTIONS = { width: 300, height: 190, label: "validation loss" };

class ProgressTile {
  readonly element: HTMLElement;
  readonly #statusText = createElement("p", { className: "hint" }, "waiting");
  readonly #bar: HTMLProgressElement;
  readonly #chart = createElement("div", {});
  readonly #steps: Progress[] = [];
  #redrawTimer?: number;
  #isDone = false;

  constructor(name: string) {
    this.#bar = createElement("progress", { value: 0, ariaLabel: name });
    this.element = createElement(
      "li",
      {},
      createElement("h3", {}, name),
      this.#bar,
      this.#statusText,
      this.#chart,
    );
  }

  showProgress(progress: Progress): void {
    const { stage, step, total, score } = progress;
    if (Number.isFinite(score)) {
      this.#steps.push(progress);
      this.#redrawTimer ??= window.setTimeout(() => this.#drawChart(), REDRAW_INTERVAL_MS);
    }
    if (this.#isDone) return;
    this.#statusText.textContent =
      step === 0 ? "starting" : `${stage}: ${step}${total ? ` of ${total}` : ""}`;
    if (total) this.#bar.value = step / total;
    else this.#bar.removeAttribute("value");
  }

  showScores(scores: Scores): void {
    const [key, value] = Object.entries(scores)[0] ?? [];
    const formatted = value?.toLocaleString("en", { maximumSignificantDigits: 4 });
    this.#isDone = true;
    this.#bar.value = 1;
    this.#statusText.textContent = key
      ? `held-out ${SCORE_NAMES[key as keyof Scores]} ${formatted}`
      : "done";
  }

  markUnfinished(): void {
    if (this.#isDone) return;
    this.#isDone = true;
    this.#bar.value = 0;
    this.#statusText.textContent = "did not finish";
  }

  #drawChart(): void {
    this.#redrawTimer = undefined;
    // An L-BFGS search may vary more parameters than it reports, so it is plotted against the step
    // number.
    const [{ stage, params = {} }] = this.#steps;
    const isCurve = stage !== "lbfgs" && Object.keys(params).length === 1;
    this.#chart.innerHTML = (isCurve ? validationCurve : convergence)(this.#steps, CHART_OPTIONS);
  }
}

/**
 * Creates a tile per model. Pass each fit event to `handleEvent`, and call `markUnfinished` when
 * the fit ends, to mark the models that have no score.
 */
export function showProgressTiles(models: string[]): {
  handleEvent(event: FitEvent): void;
  markUnfinished(): void;
} {
  const tiles = new Map(models.map((name) => [name, new ProgressTile(name)]));
  getElement("live").replaceChildren(...Array.from(tiles.values(), (tile) => tile.element));
  Object.assign(getElement("tuning"), { hidden: false, open: true });
  return {
    handleEvent(event: FitEvent): void {
      const tile = tiles.get(event.model);
      if ("scores" in event) tile?.showScores(event.scores);
      else tile?.showProgress(event);
    },
    markUnfinished(): void {
      for (const tile of tiles.values()) tile.markUnfinished();
    },
  };
}
