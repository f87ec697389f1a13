// @ts-check
// What the pages share. Text only ever enters a page as a text node, so it is never markup.

export const ABSENT = "–";

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {T}
 */
export function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

const threeFigures = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/**
 * @param {number | null} gflops
 * @returns {string} as the harness shows it: "1.62", "10.1", "6,546"
 */
export function speedText(gflops) {
  return gflops === null ? ABSENT : (gflops < 100 ? threeFigures : whole).format(gflops);
}

/**
 * @param {number | null} share
 * @returns {string}
 */
export function shareText(share) {
  return share === null ? ABSENT : `${(share * 100).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/**
 * @param {string} verdict
 * @returns {string}
 */
export function verdictText(verdict) {
  if (verdict === "system-error") return "Not measured";
  if (verdict === "missing") return "No kernel";
  return verdict[0].toUpperCase() + verdict.slice(1).replace("-", " ");
}

/**
 * @param {string | null} verdict
 * @returns {boolean}
 */
export function isMeasured(verdict) {
  return verdict !== null && verdict !== "system-error" && verdict !== "missing";
}

/**
 * @param {string | null} verdict
 * @returns {string} the class that colours it
 */
export function verdictClass(verdict) {
  if (!isMeasured(verdict)) return "";
  return verdict === "passed" ? "passed" : "failed";
}

/**
 * @param {string} moment
 * @param {"short" | "medium"} timeStyle "medium" has the seconds
 * @returns {HTMLElement} in the reader's own time zone
 */
export function timeElement(moment, timeStyle = "short") {
  const text = new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle });
  return element("time", { datetime: moment, title: moment }, text);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} unit
 * @param {Node | string} note
 * @returns {HTMLElement} a tile for the row of figures
 */
export function figure(label, value, unit, note) {
  return element(
    "div",
    {},
    element("dt", {}, label),
    element("dd", { class: "value" }, value, " ", element("small", {}, unit)),
    element("dd", { class: "note" }, note),
  );
}

/**
 * @param {string | null} since
 * @param {string} meaning
 */
export function showFreeze(since, meaning) {
  const notice = byId("frozen");
  notice.hidden = since === null;
  if (since === null) return;
  const headline = element(
    "strong",
    {},
    "The board has been frozen since ",
    timeElement(since),
    ".",
  );
  notice.replaceChildren(headline, " ", meaning);
}
