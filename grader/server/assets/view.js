// @ts-check
// What the reader has chosen on the board. It is kept after the "#" of the address, so that it
// outlives a refresh and can be sent to somebody else.

/**
 * @typedef {"entry" | "sort" | "reversed" | "find" | "all" | "open"} Choice `entry` is the name to
 *     pick out, and `open` has the title of each milestone whose idea is shown
 */

/** @returns {URLSearchParams} */
function choices() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * @param {Choice} choice
 * @returns {string[]}
 */
export function chosen(choice) {
  return choices().getAll(choice);
}

/** @param {Partial<Record<Choice, string[]>>} changes */
export function choose(changes) {
  const all = choices();
  for (const [choice, values] of Object.entries(changes)) {
    all.delete(choice);
    for (const value of values) if (value) all.append(choice, value);
  }
  history.replaceState(null, "", `#${all}`);
}
