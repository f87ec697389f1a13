// @ts-check
// The table of entries: its columns, its order and its rows.

import { milestonesOf } from "./chart.js";
import { element, shareText, speedText } from "./page.js";
import { choose, chosen } from "./view.js";

/**
 * @typedef {import("./api.js").Board} Board
 * @typedef {import("./api.js").Entry} Entry
 * @typedef {import("./chart.js").Milestone} Milestone
 * @typedef {{key: string, label: string, detail: string, kind: string, descending: boolean,
 *     value: (entry: Entry) => number | string | null}} Column `descending` is its first order
 * @typedef {{column: Column, reversed: boolean}} Order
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
 * @param {Order} order
 * @returns {Entry[]}
 */
export function sorted(entries, { column, reversed }) {
  return [...entries].sort((first, second) => {
    const [a, b] = [column.value(first), column.value(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "string" ? names.compare(a, String(b)) : a - Number(b);
    return column.descending === reversed ? order : -order;
  });
}

/**
 * @param {Column} column
 * @param {() => void} sort
 * @returns {HTMLElement}
 */
export function heading(column, sort) {
  const label = element("span", {}, column.label);
  const button = element("button", { type: "button" }, label, element("small", {}, column.detail));
  button.addEventListener("click", sort);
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
 * @param {{marked: boolean, shared: boolean, rung: string}} notes `rung` is a title, or ""
 * @returns {HTMLElement}
 */
function entryRow(entry, { marked, shared, rung }) {
  const rank = element("span", { "data-rank": entry.rank }, String(entry.rank));
  const name = element("bdi", {}, entry.name);
  const spread = shared && entry.spread !== null ? `±${shareText(entry.spread)}` : "";
  return element(
    "tr",
    { class: marked ? "entry marked" : "entry" },
    element("td", { class: shared ? "rank shared" : "rank" }, rank),
    element("th", { class: "name", scope: "row", "data-note": rung && `◆ ${rung}` }, name),
    element("td", { class: "overall", "data-note": spread }, speedText(entry.gflops)),
    shareCell(entry.baseline_share),
    ...entry.cases.map((gflops) => element("td", { class: "case" }, speedText(gflops))),
  );
}

/**
 * @param {string} title
 * @param {string} idea
 * @returns {HTMLElement}
 */
function ideaDetails(title, idea) {
  const details = element("details", {}, element("summary", {}, title), element("p", {}, idea));
  details.toggleAttribute("open", chosen("open").includes(title));
  details.addEventListener("toggle", () => {
    const others = chosen("open").filter((other) => other !== title);
    choose({ open: details.hasAttribute("open") ? [...others, title] : others });
  });
  return details;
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
  const label = idea ? ideaDetails(title, idea) : title;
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
 * In an order of overall speed, the milestones stand among the entries. In any other they follow
 * them, and each entry names the highest that it has reached.
 * @param {Board} board
 * @param {Entry[]} entries in order
 * @param {Order} order
 * @param {boolean} searching the entries are a search's matches, and no milestone has a row
 * @returns {HTMLElement[]}
 */
export function rowsOf(board, entries, { column, reversed }, searching) {
  const milestones = milestonesOf(board);
  const among = !searching && ["rank", "overall", "share"].includes(column.key);
  const waiting = searching ? [] : among && reversed ? [...milestones].reverse() : [...milestones];
  const sharedRanks = new Set(
    board.entries.filter(({ rank }, i) => rank !== i + 1).map(({ rank }) => rank),
  );
  const [marked] = chosen("entry");
  const rows = [];
  for (const entry of entries) {
    while (among && waiting.length > 0 && waiting[0].gflops > entry.gflops !== reversed)
      rows.push(milestoneRow(/** @type {Milestone} */ (waiting.shift()), board));
    const reached = milestones.find(({ gflops }) => gflops <= entry.gflops);
    const rung = among || !reached ? "" : reached.title;
    const shared = sharedRanks.has(entry.rank);
    rows.push(entryRow(entry, { marked: entry.name === marked, shared, rung }));
  }
  if (!among || entries.length === board.entries.length)
    rows.push(...waiting.map((milestone) => milestoneRow(milestone, board)));
  return rows;
}
