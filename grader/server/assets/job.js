// @ts-check
// One job of the queue on the private page: its receipt, its wait, then its report and its source.

import { fetchOwn } from "./api.js";
import { byId, element, speedText, timeElement, verdictClass, verdictText } from "./page.js";
import { reportElement } from "./report.js";

/** @typedef {import("./api.js").Job} Job */

const POLL_SHORTEST_SECONDS = 0.5;
const RETRY_SECONDS = 3;
const SHOWN_KEY = `job ${location.pathname}`;
const SOURCE_KEY = `source ${location.pathname}`;

/** What a job is called in a list, until it has a verdict. */
export const STATE_NAMES = {
  waiting: "Waiting",
  running: "Running",
  done: "Done",
  replaced: "Replaced",
  "set-aside": "Set aside",
  dropped: "Dropped",
};

const source = /** @type {HTMLDetailsElement} */ (byId("job-source"));
let shown = "";
let watches = 0;

/**
 * @param {Job} job
 * @returns {string}
 */
function waitText({ place, wait_seconds: seconds, workers, paused }) {
  const why = paused
    ? "Staff have paused the queue. Your submission is kept, and will wait."
    : "No machine is taking jobs now. Your submission is kept, and will wait.";
  if (paused || !workers || !seconds) return `Number ${place} in the queue. ${why}`;
  const wait = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} minutes`;
  return `Number ${place} in the queue: about ${wait} to go. You may close this page.`;
}

/**
 * @param {Job} job
 * @returns {string}
 */
function outcomeText({ verdict, gflops, points, maximum, rank, ranked, frozen }) {
  return [
    verdictText(verdict ?? "system-error"),
    gflops && `${speedText(gflops)} GFLOP/s`,
    points !== null && `${Number(points.toFixed(2))} of ${maximum} points`,
    rank && `your rank is now ${rank} of ${ranked}${frozen ? " on the frozen board" : ""}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @type {Record<Job["state"], (job: Job) => string>} */
const STATE_TEXTS = {
  waiting: waitText,
  running: () => "It is being measured…",
  done: outcomeText,
  replaced: () => "Your next submission took its place in the queue, so it was not measured.",
  "set-aside": () => "The course's machine failed to measure it. Staff can try it again.",
  dropped: () => "Staff took it out of the queue.",
};

/** @param {Job} job */
function drawJob(job) {
  byId("job").hidden = false;
  byId("job-name").textContent = job.name;
  byId("job-receipt").replaceChildren(
    job.hands_in ? "Handed in " : "Submitted for practice ",
    timeElement(job.submitted, "medium"),
    ` · SHA-256 ${job.sha256}`,
  );
  byId("job-late").replaceChildren(
    ...(job.late && job.due ? ["It is late: it came after ", timeElement(job.due), "."] : []),
  );
  const state = byId("job-state");
  const text = STATE_TEXTS[job.state](job);
  if (state.textContent !== text) state.textContent = text;
  state.className = verdictClass(job.verdict);
  byId("job-report").replaceChildren(...(job.report ? [reportElement(job.report)] : []));
}

/**
 * @param {import("./api.js").SentFile} file
 * @returns {HTMLElement}
 */
function fileElement({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  return element(
    "div",
    {},
    element("a", { href, download: name }, `Download ${name}`),
    element("pre", { tabindex: 0 }, new TextDecoder().decode(bytes)),
  );
}

/** @returns {Promise<void>} */
async function drawSource() {
  const wanted = shown;
  byId("job-files").replaceChildren();
  if (!source.open || !wanted) return;
  const answer = await fetchOwn(`jobs/${wanted}/source`).catch(() => null);
  const files = answer?.files.map(fileElement) ?? ["Cannot fetch it now. Open this again."];
  if (wanted === shown) byId("job-files").replaceChildren(...files);
}

/** @returns {string} the job in view, or the one that was before a refresh, or "" */
export function shownJob() {
  return shown || (sessionStorage.getItem(SHOWN_KEY) ?? "");
}

/**
 * Shows a job, and follows it until it has ended or another is shown.
 * @param {string} id
 * @param {() => void} changed is called whenever its state changes
 * @returns {Promise<void>}
 */
export async function watchJob(id, changed) {
  const watch = ++watches;
  if (id !== shown) {
    shown = id;
    sessionStorage.setItem(SHOWN_KEY, id);
    drawSource();
  }
  for (let state = ""; ;) {
    /** @type {Job | null | undefined} undefined if the server is away */
    const job = await fetchOwn(`jobs/${id}`).catch(() => undefined);
    if (watch !== watches || job === null) return;
    if (job) {
      drawJob(job);
      if (state && state !== job.state) changed();
      state = job.state;
      if (state !== "waiting" && state !== "running") return;
    }
    const seconds = Math.max(job?.poll_seconds ?? RETRY_SECONDS, POLL_SHORTEST_SECONDS);
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
  }
}

source.open = sessionStorage.getItem(SOURCE_KEY) === "true";
source.addEventListener("toggle", () => {
  sessionStorage.setItem(SOURCE_KEY, String(source.open));
  drawSource();
});
