// @ts-check
// A student's private page. The link's secret follows the "#", which a browser sends to no server:
// so it is in no log and no Referer.

import { boardName, fetchJson, keepFresh, root } from "./api.js";
import { chartIn, milestonesOf } from "./chart.js";
import {
  ABSENT,
  byId,
  element,
  figure,
  shareText,
  showFreeze,
  speedText,
  timeElement,
} from "./page.js";

/**
 * @typedef {import("./api.js").Board} Board
 * @typedef {import("./api.js").Student} Student
 */

const drawChart = chartIn(byId("chart"));

/**
 * @param {string} verdict
 * @returns {string}
 */
function verdictText(verdict) {
  return verdict[0].toUpperCase() + verdict.slice(1).replace("-", " ");
}

/**
 * The rank is the public board's, so that a freeze hides the others' progress here too.
 * @param {Student} student
 * @param {Board} board
 * @param {number | null} gflops of the graded kernel
 * @returns {HTMLElement}
 */
function rankFigure({ name, listed }, board, gflops) {
  const entry = listed ? board.entries.find((other) => other.name === name) : undefined;
  if (!entry) return figure("Rank", ABSENT, "", listed ? "Not ranked" : "You are off the board");
  const href = new URL(`boards/${boardName}#${new URLSearchParams({ entry: name })}`, root).href;
  const byAnother = board.keep === "best" && entry.gflops !== gflops;
  const text = byAnother ? `By your best, ${speedText(entry.gflops)} GFLOP/s` : "See it on the board";
  const link = element("a", { href }, text);
  return figure("Rank", String(entry.rank), `of ${board.entries.length}`, link);
}

/**
 * @param {Student} student
 * @param {Board} board
 * @param {number | null} gflops
 */
function drawFigures(student, board, gflops) {
  const baseline = board.baseline_gflops;
  const share = gflops && baseline ? `${shareText(gflops / baseline)} of the baseline` : "";
  const outOf = student.maximum === null ? "" : `of ${student.maximum}`;
  const verdict = figure("Verdict", verdictText(student.verdict), "", "Of your graded kernel");
  verdict.className = student.verdict === "passed" ? "passed" : "failed";
  byId("figures").replaceChildren(
    verdict,
    figure("Score", String(student.score ?? ABSENT), outOf, ""),
    figure("Speed", speedText(gflops), "GFLOP/s", share),
    rankFigure(student, board, gflops),
  );
}

/**
 * @param {Board} board
 * @param {number | null} gflops
 */
function drawNextRung(board, gflops) {
  const next = milestonesOf(board)
    .reverse()
    .find((rung) => gflops !== null && rung.gflops > gflops);
  byId("next").hidden = !next;
  if (!next || gflops === null) return;
  const gap = `${speedText(next.gflops)} GFLOP/s, ${shareText(next.gflops / gflops - 1)} faster than yours`;
  byId("next").replaceChildren(
    element(
      "div",
      { class: "card-head" },
      element("h2", {}, `Next: ${next.title}`),
      element("p", {}, gap),
    ),
    element("p", {}, next.idea),
  );
}

/**
 * @param {import("./api.js").Attempt[]} history
 * @param {Board} board
 */
function drawProgress(history, board) {
  byId("progress").hidden = history.length === 0;
  const rows = history.map(({ uploaded, verdict, score, gflops }) =>
    element(
      "tr",
      {},
      element("td", {}, timeElement(uploaded)),
      element("td", { class: verdict === "passed" ? "passed" : "failed" }, verdictText(verdict)),
      element("td", { class: "number" }, String(score ?? ABSENT)),
      element("td", { class: "number" }, speedText(gflops)),
    ),
  );
  /** @type {HTMLTableElement} */ (byId("history")).tBodies[0].replaceChildren(...rows.reverse());
  drawChart({
    dots: history.flatMap(({ gflops }, i) =>
      gflops === null
        ? []
        : [{ label: `Kernel ${i + 1}`, gflops, emphasis: /** @type {const} */ ("") }],
    ),
    milestones: milestonesOf(board),
    joined: true,
    ends: ["first", "latest"],
    description: "Your kernels' speeds against the ladder's rungs. The table has the same figures.",
  });
}

/**
 * Indented lines are tables, maps and code, which wrapping would spoil.
 * @param {string} text
 */
function drawFeedback(text) {
  const lines = text.match(/[^\n]*\n?/g) ?? [];
  byId("feedback").replaceChildren(
    ...lines.map((line) => (line.startsWith("  ") ? element("span", {}, line) : line)),
  );
}

/** @param {[Student | null, Board | null]} answers */
function draw([student, board]) {
  const known = student !== null && board !== null;
  byId("refused").hidden = known;
  byId("content").hidden = byId("who").hidden = !known;
  showFreeze(known ? board.frozen : null, "Your rank is from then; the rest is up to date.");
  if (!known) return;
  const alias = student.listed ? [" · on the board as ", element("strong", {}, student.name)] : [];
  byId("who").replaceChildren(`${board.title || board.name} · ${student.id}`, ...alias);
  const gflops = student.verdict === "passed" ? (student.history.at(-1)?.gflops ?? null) : null;
  drawFigures(student, board, gflops);
  drawNextRung(board, gflops);
  drawFeedback(student.feedback || "There is none.");
  drawProgress(student.history, board);
}

/** @returns {Promise<[Student | null, Board | null]>} */
function load() {
  const secret = location.hash.match(/[0-9a-f]+/)?.[0] ?? "none";
  return Promise.all([
    fetchJson(`/${boardName}/me`, { Authorization: `Bearer ${secret}` }),
    fetchJson(`/${boardName}`),
  ]);
}

addEventListener("hashchange", () => location.reload());
keepFresh(load, draw);
