// @ts-check
// The server's JSON, and fetching it again and again.

import { byId } from "./page.js";

/**
 * @typedef {{name: string, title: string, idea: string, gflops: number}} Rung
 * @typedef {{name: string, shape: string, baseline_gflops: number | null}} Case
 * @typedef {{rank: number, name: string, gflops: number, spread: number | null,
 *     baseline_share: number | null, cases: (number | null)[]}} Entry
 * @typedef {{name: string, title: string, device: string, measured: string,
 *     frozen: string | null}} BoardSummary `device` and `measured` are "" before any result
 * @typedef {BoardSummary & {keep: "latest" | "best", baseline_gflops: number | null,
 *     cases: Case[], rungs: Rung[], unranked: number, entries: Entry[]}} Board
 * @typedef {{uploaded: string, submitted: string | null, source: string, verdict: string,
 *     score: number | null, gflops: number | null, practice: boolean}} Attempt
 * @typedef {{id: string, name: string, team: string, listed: boolean, excused: boolean,
 *     verdict: string, score: number | null, maximum: number | null, gflops: number | null,
 *     feedback: string | null, history: Attempt[]}} Student
 * @typedef {{job: string, name: string, submitted: string, source: string, sha256: string,
 *     state: "waiting" | "running" | "done" | "replaced" | "set-aside" | "dropped",
 *     hands_in: boolean, late: boolean, due: string | null, verdict: string | null,
 *     gflops: number | null, points: number | null, maximum: number | null}} JobSummary
 * @typedef {JobSummary & {report: string | null, charged?: boolean, place?: number,
 *     wait_seconds?: number | null, poll_seconds?: number, workers?: number, paused?: boolean,
 *     rank?: number | null, ranked?: number, frozen?: boolean}} Job
 * @typedef {{ending: string, kernel_file: string, telltale: string}} Language
 * @typedef {{open: boolean, hands_in: boolean, per_hour: number, left: number,
 *     due: string | null, cutoff: string | null, languages: Language[], jobs: JobSummary[]}} Queue
 * @typedef {{name: string, base64: string}} SentFile
 */

const REFRESH_MILLISECONDS = 10_000;
const PATIENCE_MILLISECONDS = 30_000;

/** The server's front page, which a proxy may have put under any path. */
export const root = new URL("..", import.meta.url);

/** The board that this page's address names, or "". */
export const boardName = location.pathname.slice(root.pathname.length).split("/")[1] ?? "";

/**
 * @param {string} path what follows "api/v1/boards"
 * @param {RequestInit} request
 * @returns {Promise<Response>}
 */
function call(path, request) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  return fetch(new URL(`api/v1/boards${path}`, root), { ...request, signal });
}

/**
 * A private link's secret follows the "#", which a browser sends to no server by itself: so it is
 * in no log and no Referer.
 * @returns {Record<string, string>}
 */
function studentHeaders() {
  return { Authorization: `Bearer ${location.hash.match(/[0-9a-f]+/)?.[0] ?? "none"}` };
}

/**
 * @param {string} path what follows "api/v1/boards"
 * @param {Record<string, string>} headers
 * @returns {Promise<any>} null if there is no such thing
 */
export async function fetchJson(path, headers = {}) {
  const response = await call(path, { headers });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/**
 * @param {string} path what follows the board's name
 * @returns {Promise<any>} what the private link opens there, or null
 */
export function fetchOwn(path) {
  return fetchJson(`/${boardName}/${path}`, studentHeaders());
}

/**
 * Throws if it is not known whether the server has taken them.
 * @param {SentFile[]} files the kernel first
 * @returns {Promise<Job | {error: string}>}
 */
export async function submitFiles(files) {
  const response = await call(`/${boardName}/jobs`, {
    method: "POST",
    headers: { ...studentHeaders(), "Content-Type": "application/json" },
    body: JSON.stringify({ format: "gemmgrade-submission/1", files }),
  });
  if (response.status >= 500) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/**
 * Loads now, and again every few seconds while the page is in view. Draws only what has changed,
 * and keeps the last drawing if the server is away.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 * @returns {() => Promise<void>} loads again at once
 */
export function keepFresh(load, draw) {
  let drawn = "";
  let begun = 0;
  let newest = 0;
  /** @returns {Promise<void>} */
  async function refresh() {
    if (drawn && document.hidden) return;
    const number = ++begun;
    const answer = await load().then(
      (data) => ({ data }),
      () => null,
    );
    if (number < newest) return;
    newest = number;
    byId("status").textContent = answer ? "" : "Cannot reach the server. Trying again…";
    if (!answer || JSON.stringify(answer) === drawn) return;
    drawn = JSON.stringify(answer);
    draw(answer.data);
  }
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MILLISECONDS);
  refresh();
  return refresh;
}
