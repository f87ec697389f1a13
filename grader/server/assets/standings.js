// @ts-check
// The table of entries: its columns, its order and its rows.

import { element, shareText, speedText } from "./page.js";

/**
 * @typedef {import("./api.js").Board} Board
 * @typedef {import("./api.js").Entry} Entry
 * @typedef {import("./chart.js").Milestone} Milestone
 * @typedef {{key: string, label: string, detail: string, kind: string, descending: boolean,
 *     value: (entry: Entry) => number | string | null}} Column `descending` is its first order
 * @typedef {{key: string, descending: boolean}} Order
 */

const names = new Intl.Collator([], { numeric: true, sensitivity: "base" });

/**
 * @param {Board} board
 * @returns {Column[]}
 */
export function columnsOf(board) {
  /** @type {(key: string, label: string, detail: string, value: Column["value"]) => Column} */
  const column = (key, label, detail, value) => {
    const descending = key !== "rank" && key !== "name";
    return { key, label, detail, value, descending, kind: key.split(":")[0] };
  };
  return [
    column("rank", "Rank", "", (entry) => -entry.gflops),
    column("name", "Name", "", (entry) => entry.name),
    column("overall", "Overall", "GFLOP/s", (entry) => entry.gflops),
    column("share", "Share", "of baseline", (entry) => entry.gflops),
    ...board.cases.map(({ name, shape }, i) =>
      column(`case:${name}`, name, shape.replaceAll("x", "×"), (entry) => entry.cases[i]),
    ),
  ];
}

/**
 * @param {Entry[]} entries
 * @param {Column} column
 * @param {boolean} descending
 * @returns {Entry[]}
 */
export function sorted(entries, column, descending) {
  return [...entries].sort((first, second) => {
    const [a, b] = [column.value(first), column.value(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "string" ? names.compare(a, String(b)) : a - Number(b);
    return descending ? -order : order;
  });
}

/**
 * @param {Column} column
 * @param {() => void} choose
 * @returns {HTMLElement}
 */
export function heading(column, choose) {
  const label = element("span", {}, column.label);
  const button = element("button", { type: "button" }, label, element("small", {}, column.detail));
  button.addEventListener("click", choose);
  return element("th", { scope: "col", class: column.kind, "data-key": column.key }, button);
}

/**
 * @param {number | null} share
 * @returns {HTMLElement}
 */
function shareCell(share) {
  const bar = element("span", { class: "bar" });
  bar.style.setProperty("--share", `${Math.min(share ?? 0, 1) * 100}%`);
  return element("td", { class: "share" }, bar, element("span", {}, shareText(share)));
}

/**
 * @param {Entry} entry
 * @param {boolean} marked
 * @returns {HTMLElement}
 */
function entryRow(entry, marked) {
  const rank = element("span", { "data-rank": entry.rank }, String(entry.rank));
  return element(
    "tr",
    { class: marked ? "entry marked" : "entry" },
    element("td", { class: "rank" }, rank),
    element("th", { class: "name", scope: "row" }, element("bdi", {}, entry.name)),
    element("td", { class: "overall" }, speedText(entry.gflops)),
    shareCell(entry.baseline_share),
    ...entry.cases.map((gflops) => element("td", { class: "case" }, speedText(gflops))),
  );
}

/**
 * @param {Milestone} milestone
 * @param {Board} board
 * @returns {HTMLElement}
 */
function milestoneRow({ title, idea, gflops, baseline }, board) {
  const share = board.baseline_gflops === null ? null : gflops / board.baseline_gflops;
  const reached = board.entries.filter((entry) => entry.gflops >= gflops).length;
  const tally =
    reached === 0
      ? "Nobody has reached it yet"
      : `Reached by ${reached} of ${board.entries.length}`;
  const label = idea
    ? element("details", {}, element("summary", {}, title), element("p", {}, idea))
    : title;
  const company = element("td", { class: "reached", colspan: board.cases.length }, tally);
  const speeds = board.cases.map((timed) =>
    element("td", { class: "case" }, speedText(timed.baseline_gflops)),
  );
  return element(
    "tr",
    { class: baseline ? "milestone baseline" : "milestone" },
    element(
      "td",
      { class: "rank" },
      element("span", { role: "img", "aria-label": "Milestone" }, "◆"),
    ),
    element("th", { class: "name", scope: "row" }, label),
    element("td", { class: "overall" }, speedText(gflops)),
    element("td", { class: "share" }, element("span", {}, shareText(share))),
    ...(baseline || speeds.length === 0 ? speeds : [company]),
  );
}

/**
 * @param {Board} board
 * @param {Entry[]} entries in order
 * @param {Milestone[]} milestones to stand among them, if that order is fastest first
 * @param {string} marked the name of an entry to pick out
 * @returns {HTMLElement[]}
 */
export function rowsOf(board, entries, milestones, marked) {
  const waiting = [...milestones];
  const rows = [];
  for (const entry of entries) {
    while (waiting.length > 0 && waiting[0].gflops > entry.gflops)
      rows.push(milestoneRow(/** @type {Milestone} */ (waiting.shift()), board));
    rows.push(entryRow(entry, entry.name === marked));
  }
  if (entries.length === board.entries.length)
    rows.push(...waiting.map((milestone) => milestoneRow(milestone, board)));
  return rows;
}
