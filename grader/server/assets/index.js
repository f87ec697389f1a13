// @ts-check
// The front page: a link to each board.

import { fetchJson, keepFresh, root } from "./api.js";
import { byId, element, showUploadHelp, timeElement } from "./page.js";

/** @param {{boards: import("./api.js").BoardSummary[]}} answer */
function draw({ boards }) {
  const items = boards.map(({ name, title, device, measured, frozen }) => {
    const link = element(
      "a",
      { class: "card", href: `boards/${name}` },
      element("h2", {}, title || name),
      element("p", {}, `${name} · ${device} · `, timeElement(measured), frozen ? " · frozen" : ""),
    );
    return element("li", {}, link);
  });
  byId("boards").replaceChildren(...items);
  showUploadHelp(boards.length === 0, root, "");
}

keepFresh(() => fetchJson(""), draw);
