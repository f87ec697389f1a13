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
 * @typedef {{uploaded: string, submitted: string | null, verdict: string, score: number | null,
 *     gflops: number | null, practice: boolean}} Attempt
 * @typedef {{id: string, name: string, team: string, listed: boolean, excused: boolean,
 *     verdict: string, score: number | null, maximum: number | null, gflops: number | null,
 *     feedback: string | null, history: Attempt[]}} Student
 */

const REFRESH_MILLISECONDS = 10_000;
const PATIENCE_MILLISECONDS = 30_000;

/** The server's front page, which a proxy may have put under any path. */
export const root = new URL("..", import.meta.url);

/** The board that this page's address names, or "". */
export const boardName = location.pathname.slice(root.pathname.length).split("/")[1] ?? "";

/**
 * @param {string} path what follows "api/v1/boards"
 * @param {Record<string, string>} headers
 * @returns {Promise<any>} null if there is no such thing
 */
export async function fetchJson(path, headers = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const response = await fetch(new URL(`api/v1/boards${path}`, root), { headers, signal });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/**
 * Loads now, and again every few seconds while the page is in view. Draws only what has changed,
 * and keeps the last drawing if the server is away.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} draw
 */
export function keepFresh(load, draw) {
  let drawn = "";
  let loading = false;
  /** @returns {Promise<void>} */
  async function refresh() {
    if (loading || (drawn && document.hidden)) return;
    loading = true;
    const answer = await load().then(
      (data) => ({ data }),
      () => null,
    );
    loading = false;
    byId("status").textContent = answer ? "" : "Cannot reach the server. Trying again…";
    if (!answer || JSON.stringify(answer) === drawn) return;
    drawn = JSON.stringify(answer);
    draw(answer.data);
  }
  document.addEventListener("visibilitychange", refresh);
  setInterval(refresh, REFRESH_MILLISECONDS);
  refresh();
}
