// @ts-check
// The private page's form: a kernel's files, dropped or chosen, or its code, pasted.

import { submitFiles } from "./api.js";
import { byId, timeElement } from "./page.js";

/** @typedef {import("./api.js").Job} Job */

// The server has the same limit. A proxy may cut off a far larger body with no word of why.
const SOURCE_LARGEST = 1 << 20;
const UNCONFIRMED =
  "The server did not confirm this. Send it again: an unchanged file is never counted twice.";

const picker = /** @type {HTMLInputElement} */ (byId("files"));
const code = /** @type {HTMLTextAreaElement} */ (byId("code"));
const send = /** @type {HTMLButtonElement} */ (byId("send"));

/** @type {File[]} */
let staged = [];
/** @type {import("./api.js").Language[]} */
let languages = [];

/**
 * How much a file looks like the kernel, which is sent first.
 * @param {File} file
 */
function likeness(file) {
  const name = file.name.toLowerCase();
  return (
    Number(languages.some(({ ending }) => name.endsWith(ending))) +
    Number(languages.some(({ kernel_file }) => name === kernel_file))
  );
}

/**
 * The server tells the language by the kernel's name, and pasted code has none.
 * @param {string} text
 */
function nameOfPasted(text) {
  const told = languages.find(({ telltale }) => telltale !== "" && text.includes(telltale));
  return (told ?? languages[0]).kernel_file;
}

/**
 * Nothing is sent until the button is pressed: where it hands in, a slip would count.
 * @param {Iterable<File>} files
 */
function stage(files) {
  staged = [...files].sort((a, b) => likeness(b) - likeness(a));
  if (staged.length > 0) code.value = "";
  picker.value = "";
  byId("staged").textContent =
    staged.map(({ name }) => name).join(", ") || "Drop your kernel here, or choose its files";
  byId("refusal").textContent = byId("unchanged").textContent = "";
  send.disabled = staged.length === 0 && code.value.trim() === "";
}

/**
 * @param {File} file
 * @returns {Promise<import("./api.js").SentFile>}
 */
async function encoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { name: file.name, base64 };
}

/** @returns {Promise<Job | {error: string}>} */
async function deliver() {
  const files = staged.length > 0 ? staged : [new File([code.value], nameOfPasted(code.value))];
  if (files.reduce((total, { size }) => total + size, 0) > SOURCE_LARGEST)
    return { error: "That is more than 1 MiB. Send only your kernel and its headers." };
  const sent = await Promise.all(files.map(encoded)).catch(() => null);
  if (!sent) return { error: "That is a folder, or has changed since you chose it. Choose again." };
  return submitFiles(sent).catch(() => ({ error: UNCONFIRMED }));
}

/** @param {import("./api.js").Queue | null} queue */
export function drawForm(queue) {
  byId("submit").hidden = !queue?.open;
  if (!queue?.open) return;
  languages = queue.languages;
  byId("allowance").textContent = `${queue.left} of ${queue.per_hour} left this hour`;
  send.textContent = queue.hands_in ? "Hand in" : "Submit";
  const purpose = queue.hands_in
    ? "It is measured on the course's machine, and counts as handed in when it arrives."
    : "It is measured on the course's machine, for practice and the board. It is not handed in.";
  byId("terms").replaceChildren(
    purpose,
    ...(queue.hands_in && queue.due ? [" It is late after ", timeElement(queue.due), "."] : []),
    ...(queue.cutoff ? [" None is taken after ", timeElement(queue.cutoff), "."] : []),
  );
}

/** @param {(job: Job) => void} taken is called with each job that the server takes */
export function startForm(taken) {
  picker.addEventListener("change", () => stage(picker.files ?? []));
  code.addEventListener("input", () => stage([]));
  // A file that misses the box would otherwise be opened in place of the page.
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") stage(event.dataTransfer.files);
    });
  byId("submit").addEventListener("submit", async (event) => {
    event.preventDefault();
    send.disabled = true;
    const answer = await deliver();
    if ("error" in answer) {
      send.disabled = false;
      byId("refusal").textContent = answer.error[0].toUpperCase() + answer.error.slice(1);
      return;
    }
    stage([]);
    if (!answer.charged)
      byId("unchanged").textContent =
        "You have sent this before, so it uses none of your allowance.";
    taken(answer);
  });
  stage([]);
}
