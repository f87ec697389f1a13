// @ts-check
// The public board. An address that ends in "#entry=NAME" picks out that entry.

import { boardName, fetchJson, keepFresh } from "./api.js";
import { chartIn, milestonesOf } from "./chart.js";
import { byId, element, figure, shareText, showFreeze, speedText, timeElement } from "./page.js";
import { columnsOf, heading, rowsOf, sorted } from "./standings.js";
import { choose, chosen } from "./view.js";

/** @typedef {import("./api.js").Board} Board */

const FIRST_ROWS = 200;
const MARKED_DOTS_MOST = 20;

const search = /** @type {HTMLInputElement} */ (byId("search"));
const table = /** @type {HTMLTableElement} */ (byId("standings"));
const headings = table.rows[0];
const drawChart = chartIn(byId("chart"));

/** @type {Board | null} */
let board = null;

// The way back to one's own row is offered only while that row is out of sight.
const ownRowWatcher = new IntersectionObserver((changes) => {
  byId("own").hidden = changes[changes.length - 1].isIntersecting;
});

/**
 * @param {string} text
 * @returns {string} without case or accents
 */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @param {Board} shown */
function drawFigures({ entries, baseline_gflops: baseline, keep, unranked }) {
  const middle = (entries.length - 1) / 2;
  const median = (entries[Math.floor(middle)].gflops + entries[Math.ceil(middle)].gflops) / 2;
  const share = baseline === null ? "" : `${shareText(median / baseline)} of the baseline`;
  const waiting = unranked > 0 ? `${unranked.toLocaleString("en")} not ranked yet` : "";
  byId("figures").replaceChildren(
    figure("Fastest", speedText(entries[0].gflops), "GFLOP/s", entries[0].name),
    figure("Median", speedText(median), "GFLOP/s", share),
    figure("Baseline", speedText(baseline), "GFLOP/s", "The reference kernel"),
    figure("Ranked", entries.length.toLocaleString("en"), `by ${keep} kernel`, waiting),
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
  const cells = columnsOf(shown).map((column) =>
    heading(column, () => {
      const again = orderOf(shown).column.key === column.key && chosen("reversed").length === 0;
      choose({ sort: [column.key], reversed: again ? ["yes"] : [] });
      drawEntries();
    }),
  );
  headings.replaceChildren(...cells);
}

/**
 * @param {Board} shown
 * @returns {import("./standings.js").Order}
 */
function orderOf(shown) {
  const columns = columnsOf(shown);
  const column = columns.find(({ key }) => key === chosen("sort")[0]) ?? columns[0];
  return { column, reversed: chosen("reversed").length > 0 };
}

/** Headings cannot stay in sight within a box that scrolls, so it scrolls only if it must. */
function fitTable() {
  const scroller = byId("scroller");
  scroller.classList.toggle("scrolls", table.offsetWidth > scroller.clientWidth);
}

/** @param {Board} shown */
function drawOwnButton(shown) {
  const own = shown.entries.find(({ name }) => name === chosen("entry")[0]);
  const row = table.querySelector(".marked");
  byId("own").textContent = own ? `Back to ${own.name}, rank ${own.rank}` : "";
  byId("own").hidden = !own;
  ownRowWatcher.disconnect();
  if (row) ownRowWatcher.observe(row);
}

/**
 * @param {Board} shown
 * @param {import("./api.js").Entry[]} matches
 */
function drawTable(shown, matches) {
  const order = orderOf(shown);
  const direction = order.column.descending === order.reversed ? "ascending" : "descending";
  for (const cell of headings.cells)
    cell.ariaSort = cell.dataset.key === order.column.key ? direction : null;
  const searching = folded(search.value) !== "";
  const whole = chosen("all").length + chosen("entry").length > 0;
  const entries = sorted(matches, order).slice(0, whole ? Infinity : FIRST_ROWS);
  table.tBodies[0].replaceChildren(...rowsOf(shown, entries, order, searching));
  byId("count").textContent = searching ? `${matches.length} of ${shown.entries.length} match` : "";
  byId("ties").hidden = table.querySelector(".shared") === null;
  byId("more").hidden = matches.length === entries.length;
  byId("more").textContent = `Show all ${matches.length.toLocaleString("en")}`;
  fitTable();
  drawOwnButton(shown);
}

/** @returns {void} */
function drawEntries() {
  if (!board) return;
  const wanted = folded(search.value);
  const matches = new Set(board.entries.filter(({ name }) => folded(name).includes(wanted)));
  drawTable(board, [...matches]);
  const [marked] = chosen("entry");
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
  const measured = fresh?.measured
    ? ["Measured on ", element("strong", {}, fresh.device), ", ", timeElement(fresh.measured)]
    : [];
  byId("measured").replaceChildren(...measured);
  showFreeze(fresh?.frozen ?? null, "Newer results show only on each student's private page.");
  byId("absent").hidden = fresh !== null;
  byId("empty").hidden = fresh === null || board !== null;
  byId("content").hidden = board === null;
  if (!board) return;
  drawFigures(board);
  drawHeadings(board);
  drawEntries();
  if (first) showOwnRow();
}

/** @returns {void} */
function showOwnRow() {
  table.querySelector(".marked")?.scrollIntoView({ block: "center" });
}

/** @param {string} text */
function find(text) {
  search.value = text;
  choose({ find: [text] });
  drawEntries();
}

search.value = chosen("find")[0] ?? "";
search.addEventListener("input", () => find(search.value));
byId("more").addEventListener("click", () => {
  choose({ all: ["yes"] });
  drawEntries();
});
byId("own").addEventListener("click", () => {
  find("");
  showOwnRow();
});
table.addEventListener("click", ({ target }) => {
  const name = /** @type {Element} */ (target).closest(".entry .name bdi")?.textContent;
  if (!name) return;
  choose({ entry: name === chosen("entry")[0] ? [] : [name] });
  drawEntries();
});
addEventListener("resize", fitTable);
addEventListener("hashchange", () => location.reload());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
keepFresh(() => fetchJson(`/${boardName}`), draw);
