// @ts-check
// A student's private page.

import { boardName, fetchJson, fetchOwn, keepFresh, root } from "./api.js";
import { shownJob, watchJob } from "./job.js";
import {
  ABSENT,
  byId,
  element,
  figure,
  isMeasured,
  shareText,
  showFreeze,
  speedText,
  verdictClass,
  verdictText,
} from "./page.js";
import { drawProgress, itemsOf } from "./progress.js";
import { reportElement } from "./report.js";
import { drawForm, startForm } from "./submit.js";

/**
 * @typedef {import("./api.js").Board} Board
 * @typedef {import("./api.js").Queue} Queue
 * @typedef {import("./api.js").Student} Student
 * @typedef {[Student | null, Board | null, Queue | null]} Answers
 */

let newestJob = "";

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
 * @param {string} subject the kernel that the figures are of
 */
function drawFigures(student, board, entry, subject) {
  const { gflops } = student;
  const baseline = board.baseline_gflops;
  const share = gflops && baseline ? `${shareText(gflops / baseline)} of the baseline` : "";
  const outOf = student.maximum === null ? "" : `of ${student.maximum}`;
  const verdict = figure(
    "Verdict",
    verdictText(student.verdict),
    "",
    student.verdict === "missing" ? "" : `Of your ${subject} kernel`,
  );
  verdict.className = verdictClass(student.verdict);
  byId("figures").replaceChildren(
    verdict,
    figure("Score", String(student.score ?? ABSENT), outOf, ""),
    figure("Speed", speedText(gflops), "GFLOP/s", share),
    rankFigure(student, board, entry),
  );
}

/**
 * Until a student has a grade, their figures are those of their latest job that has an answer.
 * @param {Student} student
 * @param {Queue | null} queue
 * @returns {Student} `student` itself if it needs no change
 */
function figuresOf(student, queue) {
  const graded = student.score !== null || isMeasured(student.verdict);
  if (graded || !queue?.open) return student;
  const job = queue.jobs.filter(({ verdict }) => verdict !== null).at(-1);
  return { ...student, verdict: job?.verdict ?? "missing", gflops: job?.gflops ?? null };
}

/**
 * Keeps to the job in view, unless a newer one has come, as from `make submit`.
 * @param {import("./api.js").JobSummary[]} jobs
 */
function followJobs(jobs) {
  const newest = jobs.at(-1)?.job ?? "";
  const stays = (!newestJob || newest === newestJob) && jobs.some(({ job }) => job === shownJob());
  newestJob = newest;
  if (newest) watchJob(stays ? shownJob() : newest, refresh);
}

/** @param {Answers} answers */
function draw([student, board, queue]) {
  const known = student !== null && board !== null;
  byId("refused").hidden = known;
  byId("content").hidden = byId("who").hidden = !known;
  showFreeze(known ? board.frozen : null, "Your rank is from then; the rest is up to date.");
  if (!known) return;
  const entry = board.entries.find(({ name }) => name === student.name && !student.excused);
  const who = [board.title || board.name, student.id, student.team && `team ${student.team}`];
  const alias = entry ? [" · on the board as ", element("strong", {}, entry.name)] : [];
  byId("who").replaceChildren(who.filter(Boolean).join(" · "), ...alias);
  const figures = figuresOf(student, queue);
  drawFigures(figures, board, entry, figures === student ? "graded" : "latest");
  drawForm(queue);
  followJobs(queue?.jobs ?? []);
  // The feedback often repeats the job in view, so the list of jobs goes between them.
  if (queue?.jobs.length) byId("progress").after(byId("graded"));
  byId("graded").hidden = figures !== student;
  byId("feedback").replaceChildren(reportElement(student.feedback || "There is none."));
  drawProgress(itemsOf(student.history, queue?.jobs ?? []), board);
}

/** @returns {Promise<Answers>} */
function load() {
  return Promise.all([fetchOwn("me"), fetchJson(`/${boardName}`), fetchOwn("jobs")]);
}

/** @param {string} id */
function showJob(id) {
  watchJob(id, refresh);
  byId("job").hidden = false;
  byId("job").scrollIntoView({ block: "start" });
}

const refresh = keepFresh(load, draw);
startForm(({ job }) => {
  showJob(job);
  refresh();
});
byId("history").addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  if (button?.dataset.job) showJob(button.dataset.job);
});
addEventListener("hashchange", () => location.reload());
