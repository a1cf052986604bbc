import { getElement } from "./dom.js";
import { startFitView } from "./fit/view.js";
import { startRaceView } from "./race/view.js";

let isRaceViewStarted = false;

function showView(): void {
  const view = location.hash === "#race" ? "#race" : "#fit";
  getElement("fit-view").hidden = view !== "#fit";
  getElement("race-view").hidden = view !== "#race";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === view ? "page" : null;
  }
  if (view === "#race" && !isRaceViewStarted) {
    isRaceViewStarted = true;
    startRaceView();
  }
}

startFitView();
showView();
addEventListener("hashchange", showView);
