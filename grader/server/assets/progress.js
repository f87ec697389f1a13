// @ts-check
// A student's attempts and jobs as one list, and their speed over time.

import { chartIn, milestonesOf } from "./chart.js";
import { STATE_NAMES } from "./job.js";
import {
  ABSENT,
  byId,
  element,
  speedText,
  timeElement,
  verdictClass,
  verdictText,
} from "./page.js";

/**
 * @typedef {{time: string, job: string, label: string, verdict: string | null,
 *     score: number | null, gflops: number | null}} Item `job` is "" if the queue never had it
 */

const drawChart = chartIn(byId("chart"));

/**
 * A job that has reached the run folder is an attempt too, and is listed once.
 * @param {import("./api.js").Attempt[]} history
 * @param {import("./api.js").JobSummary[]} jobs
 * @returns {Item[]} oldest first
 */
export function itemsOf(history, jobs) {
  const others = new Map(history.map((attempt, i) => [i, attempt]));
  const queued = jobs.map(({ job, state, submitted, source, verdict, points, gflops }) => {
    const [i, attempt] =
      [...others].find(([, other]) => other.submitted === submitted && other.source === source) ??
      [];
    others.delete(i ?? -1);
    const result =
      attempt && attempt.verdict !== "system-error" ? attempt : { verdict, score: points, gflops };
    const label = result.verdict ? verdictText(result.verdict) : STATE_NAMES[state];
    return { ...result, time: submitted, job, label };
  });
  const rest = [...others.values()].map((attempt) => ({
    ...attempt,
    time: attempt.submitted ?? attempt.uploaded,
    job: "",
    label: verdictText(attempt.verdict),
  }));
  if (queued.length === 0) return rest;
  return [...rest, ...queued].sort((a, b) => a.time.localeCompare(b.time));
}

/**
 * @param {Item} item
 * @returns {HTMLElement} whose button, if it has one, names its job in `data-job`
 */
function itemRow({ time, job, label, verdict, score, gflops }) {
  const when = timeElement(time);
  const opener = { type: "button", "data-job": job, title: "Show its report and source" };
  return element(
    "tr",
    {},
    element("td", {}, job ? element("button", opener, when) : when),
    element("td", { class: verdictClass(verdict) }, label),
    element("td", { class: "number" }, score === null ? ABSENT : String(Number(score.toFixed(2)))),
    element("td", { class: "number" }, speedText(gflops)),
  );
}

/**
 * @param {Item[]} items
 * @param {import("./api.js").Board} board
 */
export function drawProgress(items, board) {
  byId("progress").hidden = items.length === 0;
  const table = /** @type {HTMLTableElement} */ (byId("history"));
  table.tBodies[0].replaceChildren(...items.map(itemRow).reverse());
  drawChart({
    dots: items.flatMap(({ time, verdict, gflops }) =>
      gflops === null || verdict !== "passed"
        ? []
        : [{ label: timeElement(time).innerText, gflops, emphasis: /** @type {const} */ ("") }],
    ),
    milestones: milestonesOf(board),
    joined: true,
    ends: ["first", "latest"],
    description: "Your kernels' speeds against the ladder's rungs. The table has the same figures.",
  });
}
