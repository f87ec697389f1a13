// @ts-check
// A report, which is text laid out for a terminal, on a screen of any width.

import { element } from "./page.js";

// Lines indented by four spaces are code or a map, unless they give a shape's speed. Other indented
// lines are a table's rows. The rest is prose, which wraps as it is.
const PARTS = /(?<drawing>(?: {4}(?! *\d+×\d+×\d+ {2}).*\n?)+)|(?<row> {2}.*\n?)|.*\n?/g;

/**
 * Wrapping would spoil it, so its letters shrink to fit, and then it scrolls by itself.
 * @param {string} text
 * @returns {HTMLElement}
 */
function drawingElement(text) {
  const drawing = element("span", { class: "drawing" }, text);
  const widths = text.split("\n").map((line) => line.length);
  drawing.style.setProperty("--columns", String(Math.max(...widths)));
  return drawing;
}

/**
 * A narrow screen closes up the runs of spaces between the cells.
 * @param {string} text
 * @returns {HTMLElement}
 */
function rowElement(text) {
  const cells = text.match(/\s*\S+(?: \S+)*\s*/g) ?? [text];
  return element("span", { class: "row" }, ...cells.map((cell) => element("span", {}, cell)));
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function reportElement(text) {
  const parts = [...text.matchAll(PARTS)].map(({ 0: part, groups }) =>
    groups?.drawing ? drawingElement(part) : groups?.row ? rowElement(part) : part,
  );
  return element("pre", { class: "report" }, ...parts);
}
