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
import { reportElement } from "./report.js";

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
  if (verdict === "system-error") return "Not measured";
  return verdict[0].toUpperCase() + verdict.slice(1).replace("-", " ");
}

/**
 * @param {string} verdict
 * @returns {string} the class that colours it
 */
function verdictClass(verdict) {
  if (verdict === "system-error" || verdict === "missing") return "";
  return verdict === "passed" ? "passed" : "failed";
}

/**
 * The rank is the public board's, so that a freeze hides the others' progress here too.
 * @param {Student} student
 * @param {Board} board
 * @param {import("./api.js").Entry | undefined} entry the student's
 * @returns {HTMLElement}
 */
function rankFigure({ name, listed, excused, gflops }, board, entry) {
  if (!entry) {
    const why = excused ? "You are excused" : listed ? "Not ranked yet" : "You are off the board";
    return figure("Rank", ABSENT, "", why);
  }
  const href = new URL(`boards/${boardName}#${new URLSearchParams({ entry: name })}`, root).href;
  const byAnother = board.frozen === null && entry.gflops !== gflops;
  const text = byAnother
    ? `By your ${board.keep}, ${speedText(entry.gflops)} GFLOP/s`
    : "See it on the board";
  const link = element("a", { href }, text);
  return figure("Rank", String(entry.rank), `of ${board.entries.length}`, link);
}

/**
 * @param {Student} student
 * @param {Board} board
 * @param {import("./api.js").Entry | undefined} entry
 */
function drawFigures(student, board, entry) {
  const { gflops } = student;
  const baseline = board.baseline_gflops;
  const share = gflops && baseline ? `${shareText(gflops / baseline)} of the baseline` : "";
  const outOf = student.maximum === null ? "" : `of ${student.maximum}`;
  const verdict = figure("Verdict", verdictText(student.verdict), "", "Of your graded kernel");
  verdict.className = verdictClass(student.verdict);
  byId("figures").replaceChildren(
    verdict,
    figure("Score", String(student.score ?? ABSENT), outOf, ""),
    figure("Speed", speedText(gflops), "GFLOP/s", share),
    rankFigure(student, board, entry),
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
  const rows = history.map(({ uploaded, submitted, verdict, score, gflops }) =>
    element(
      "tr",
      {},
      element("td", {}, timeElement(submitted ?? uploaded)),
      element("td", { class: verdictClass(verdict) }, verdictText(verdict)),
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

/** @param {[Student | null, Board | null]} answers */
function draw([student, board]) {
  const known = student !== null && board !== null;
  byId("refused").hidden = known;
  byId("content").hidden = byId("who").hidden = !known;
  showFreeze(known ? board.frozen : null, "Your rank is from then; the rest is up to date.");
  if (!known) return;
  const entry = board.entries.find(({ name }) => name === student.name && !student.excused);
  const who = [board.title || board.name, student.id, student.team && `team ${student.team}`];
  const alias = entry ? [" · on the board as ", element("strong", {}, entry.name)] : [];
  byId("who").replaceChildren(who.filter(Boolean).join(" · "), ...alias);
  drawFigures(student, board, entry);
  drawNextRung(board, student.gflops);
  byId("feedback").replaceChildren(reportElement(student.feedback || "There is none."));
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
