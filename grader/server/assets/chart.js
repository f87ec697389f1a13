// @ts-check
// Speeds as dots from left to right, on a logarithmic scale, against the ladder's rungs.

import { fill, speedText } from "./page.js";

/**
 * @typedef {{title: string, idea: string, gflops: number, baseline: boolean}} Milestone
 * @typedef {{label: string, gflops: number, emphasis: "" | "marked" | "faint"}} Dot
 * @typedef {{dots: Dot[], milestones: Milestone[], joined: boolean, ends: [string, string],
 *     description: string}} Chart
 * @typedef {{left: number, right: number, top: number, bottom: number, narrow: boolean,
 *     low: number, high: number, y: (gflops: number) => number}} Frame
 */

const LABEL_HEIGHT = 18;
const TITLE_LONGEST = 34;

/**
 * @param {import("./api.js").Board} board
 * @returns {Milestone[]} the rungs and the baseline, fastest first
 */
export function milestonesOf(board) {
  const milestones = board.rungs.map((rung) => ({ ...rung, baseline: false }));
  if (board.baseline_gflops !== null) {
    const idea = "The course's reference kernel.";
    const gflops = board.baseline_gflops;
    milestones.push({ name: "", title: "Baseline", idea, gflops, baseline: true });
  }
  return milestones.sort((a, b) => b.gflops - a.gflops);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @returns {Frame}
 */
function frameOf(chart, width) {
  const speeds = [...chart.dots, ...chart.milestones].map((item) => item.gflops);
  const low = Math.min(...speeds) / 1.3;
  const high = Math.max(...speeds) * 1.3;
  const narrow = width < 560;
  const longest = Math.max(...chart.milestones.map(({ title }) => title.length));
  const gutter =
    chart.milestones.length === 0 ? 4 : narrow ? 128 : 96 + Math.min(longest, TITLE_LONGEST) * 6.2;
  const top = 8;
  const bottom = top + Math.max(200, (chart.milestones.length + 3) * LABEL_HEIGHT);
  /** @type {Frame["y"]} */
  const y = (gflops) => bottom - ((bottom - top) * Math.log(gflops / low)) / Math.log(high / low);
  return { left: narrow ? 30 : 38, right: width - gutter, top, bottom, narrow, low, high, y };
}

/**
 * @param {Frame} frame
 * @returns {SVGElement[]}
 */
function axisLabels(frame) {
  const decades = Math.log10(frame.high / frame.low);
  const steps = decades > 2.6 ? [1] : decades > 0.9 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const ticks = [];
  for (let power = Math.floor(Math.log10(frame.low)); 10 ** power < frame.high; power++)
    ticks.push(...steps.map((step) => step * 10 ** power));
  return ticks
    .filter((tick) => tick > frame.low && tick < frame.high)
    .map((tick) =>
      shape("text", { class: "end", x: frame.left - 7, y: frame.y(tick) }, compact.format(tick)),
    );
}

/**
 * Moves labels apart, by no more than keeps them legible.
 * @param {number[]} wanted heights, top first
 * @param {Frame} frame
 * @returns {number[]}
 */
function spread(wanted, frame) {
  const [down, up] = [[...wanted], [...wanted]];
  /** @type {(places: number[]) => void} */
  const pushDown = (places) => {
    for (let i = 0; i < places.length; i++)
      places[i] = Math.max(places[i], i > 0 ? places[i - 1] + LABEL_HEIGHT : frame.top);
  };
  /** @type {(places: number[]) => void} */
  const pushUp = (places) => {
    for (let i = places.length - 1; i >= 0; i--)
      places[i] = Math.min(
        places[i],
        (places[i + 1] ?? frame.bottom + LABEL_HEIGHT) - LABEL_HEIGHT,
      );
  };
  pushDown(down);
  pushUp(up);
  const places = down.map((place, i) => (place + up[i]) / 2);
  pushDown(places);
  pushUp(places);
  return places;
}

/**
 * @param {Milestone[]} milestones
 * @param {Frame} frame
 * @returns {SVGElement[]}
 */
function milestoneLines(milestones, frame) {
  const places = spread(
    milestones.map((milestone) => frame.y(milestone.gflops)),
    frame,
  );
  const [reach, longest] = frame.narrow ? [12, 18] : [26, TITLE_LONGEST];
  return milestones.map(({ title, gflops, baseline }, i) => {
    const letters = [...title];
    const short = letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : title;
    const speed = shape("tspan", { dx: 6 }, frame.narrow ? "" : speedText(gflops));
    const line = `M${frame.left} ${frame.y(gflops)}H${frame.right}L${frame.right + reach} ${places[i]}`;
    return shape(
      "g",
      { class: baseline ? "rung baseline" : "rung" },
      shape("title", {}, `${title}: ${speedText(gflops)} GFLOP/s`),
      shape("path", { d: line }),
      shape("text", { x: frame.right + reach + 5, y: places[i] }, short, speed),
    );
  });
}

/**
 * @param {Chart} chart
 * @param {Frame} frame
 * @returns {SVGElement[]}
 */
function dotShapes(chart, frame) {
  const step = (frame.right - frame.left - 12) / chart.dots.length;
  const radius = Math.max(2, Math.min(5, step * 0.45));
  const placed = chart.dots.map((dot, i) => ({
    ...dot,
    x: frame.left + 6 + step * (i + 0.5),
    y: frame.y(dot.gflops),
  }));
  const points = placed.map(({ x, y }) => `${x},${y}`).join(" ");
  const floor = `${placed[placed.length - 1].x},${frame.bottom} ${placed[0].x},${frame.bottom}`;
  const backing = chart.joined
    ? shape("polyline", { class: "trail", points })
    : shape("polygon", { class: "hill", points: `${points} ${floor}` });
  placed.sort((a, b) => Number(a.emphasis === "marked") - Number(b.emphasis === "marked"));
  const dots = placed.map(({ x, y, label, gflops, emphasis }) =>
    shape(
      "circle",
      { class: `dot ${emphasis}`, cx: x, cy: y, r: emphasis === "marked" ? 6 : radius },
      shape("title", {}, `${label}: ${speedText(gflops)} GFLOP/s`),
    ),
  );
  return [backing, ...dots];
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @returns {SVGElement}
 */
function chartShape(chart, width) {
  const frame = frameOf(chart, width);
  const under = frame.bottom + 14;
  return shape(
    "svg",
    { width, height: under + 10, role: "img", "aria-label": chart.description },
    shape("path", {
      class: "axis",
      d: `M${frame.left} ${frame.top}V${frame.bottom}H${frame.right}`,
    }),
    ...axisLabels(frame),
    shape("text", { x: frame.left, y: under }, chart.ends[0]),
    shape("text", { class: "end", x: frame.right, y: under }, chart.ends[1]),
    ...milestoneLines(chart.milestones, frame),
    ...dotShapes(chart, frame),
  );
}

/**
 * @param {HTMLElement} box
 * @returns {(chart: Chart) => void} draws in the box, and again whenever its width changes
 */
export function chartIn(box) {
  /** @type {Chart | null} */
  let shown = null;
  /** @returns {void} */
  const draw = () => {
    box.hidden = !shown?.dots.length;
    if (shown && !box.hidden) box.replaceChildren(chartShape(shown, box.clientWidth));
  };
  addEventListener("resize", draw);
  return (chart) => {
    shown = chart;
    draw();
  };
}
