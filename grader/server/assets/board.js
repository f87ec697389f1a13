// @ts-check
// The public board. An address that ends in "#entry=NAME" picks out that entry.

import { boardName, fetchJson, keepFresh, root } from "./api.js";
import { chartIn, milestonesOf } from "./chart.js";
import {
  byId,
  element,
  figure,
  shareText,
  showFreeze,
  showUploadHelp,
  speedText,
  timeElement,
} from "./page.js";
import { columnsOf, heading, rowsOf, sorted } from "./standings.js";

/** @typedef {import("./api.js").Board} Board */

const FIRST_ROWS = 200;
const MARKED_DOTS_MOST = 20;

const search = /** @type {HTMLInputElement} */ (byId("search"));
const table = /** @type {HTMLTableElement} */ (byId("standings"));
const headings = table.rows[0];
const drawChart = chartIn(byId("chart"));
const marked = new URLSearchParams(location.hash.slice(1)).get("entry") ?? "";

/** @type {Board | null} */
let board = null;
/** @type {import("./standings.js").Order} */
let order = { key: "rank", descending: false };
let rowsMost = marked ? Infinity : FIRST_ROWS;

/**
 * @param {string} text
 * @returns {string} without case or accents
 */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @param {Board} shown */
function drawFigures({ entries, baseline_gflops: baseline, keep }) {
  const middle = (entries.length - 1) / 2;
  const median = (entries[Math.floor(middle)].gflops + entries[Math.ceil(middle)].gflops) / 2;
  const share = baseline === null ? "" : `${shareText(median / baseline)} of the baseline`;
  byId("figures").replaceChildren(
    figure("Fastest", speedText(entries[0].gflops), "GFLOP/s", entries[0].name),
    figure("Median", speedText(median), "GFLOP/s", share),
    figure("Baseline", speedText(baseline), "GFLOP/s", "The reference kernel"),
    figure("Ranked", entries.length.toLocaleString("en"), "", `By their ${keep} kernel`),
  );
}

/**
 * Leaves the headings alone unless they change, so that the keyboard keeps its place.
 * @param {Board} shown
 */
function drawHeadings(shown) {
  const cases = JSON.stringify(shown.cases);
  if (headings.dataset.cases === cases) return;
  headings.dataset.cases = cases;
  order = { key: "rank", descending: false };
  const cells = columnsOf(shown).map((column) =>
    heading(column, () => {
      const descending = order.key === column.key ? !order.descending : column.descending;
      order = { key: column.key, descending };
      drawEntries();
    }),
  );
  headings.replaceChildren(...cells);
}

/**
 * @param {Board} shown
 * @param {import("./api.js").Entry[]} matches
 */
function drawTable(shown, matches) {
  const column = columnsOf(shown).find(({ key }) => key === order.key);
  if (!column) return;
  for (const cell of headings.cells)
    cell.ariaSort =
      cell.dataset.key !== order.key ? null : order.descending ? "descending" : "ascending";
  const total = shown.entries.length;
  const byRank = ["rank", "overall", "share"].includes(order.key);
  const ladder = byRank && order.descending === column.descending && !folded(search.value);
  const entries = sorted(matches, column, order.descending).slice(0, rowsMost);
  table.tBodies[0].replaceChildren(
    ...rowsOf(shown, entries, ladder ? milestonesOf(shown) : [], marked),
  );
  byId("count").textContent = folded(search.value) ? `${matches.length} of ${total} match` : "";
  byId("more").hidden = matches.length <= rowsMost;
  byId("more").textContent = `Show all ${matches.length.toLocaleString("en")}`;
}

/** @returns {void} */
function drawEntries() {
  if (!board) return;
  const wanted = folded(search.value);
  const matches = new Set(board.entries.filter(({ name }) => folded(name).includes(wanted)));
  drawTable(board, [...matches]);
  const few = wanted !== "" && matches.size <= MARKED_DOTS_MOST;
  drawChart({
    dots: [...board.entries].reverse().map((entry) => ({
      label: `${entry.rank}. ${entry.name}`,
      gflops: entry.gflops,
      emphasis: !matches.has(entry) ? "faint" : few || entry.name === marked ? "marked" : "",
    })),
    milestones: milestonesOf(board),
    joined: false,
    ends: ["slowest", "fastest"],
    description: "Each entry's speed against the ladder's rungs. The table has the same figures.",
  });
}

/** @param {Board | null} fresh */
function draw(fresh) {
  const first = board === null;
  board = fresh?.entries.length ? fresh : null;
  document.title = byId("title").textContent = fresh?.title || boardName;
  const measured = fresh
    ? ["Measured on ", element("strong", {}, fresh.device), ", ", timeElement(fresh.measured)]
    : [];
  byId("measured").replaceChildren(...measured);
  showFreeze(fresh?.frozen ?? null, "Newer results show only on each student's private page.");
  showUploadHelp(board === null, root, boardName);
  byId("content").hidden = board === null;
  if (!board) return;
  drawFigures(board);
  drawHeadings(board);
  drawEntries();
  if (first) table.querySelector(".marked")?.scrollIntoView({ block: "center" });
}

search.addEventListener("input", drawEntries);
byId("more").addEventListener("click", () => {
  rowsMost = Infinity;
  drawEntries();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
keepFresh(() => fetchJson(`/${boardName}`), draw);
