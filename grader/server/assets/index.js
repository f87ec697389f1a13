// @ts-check
// The front page: a link to each board.

import { fetchJson, keepFresh, root } from "./api.js";
import { byId, element, timeElement } from "./page.js";

/** @param {{boards: import("./api.js").BoardSummary[]}} answer */
function draw({ boards }) {
  const items = boards.map(({ name, title, device, measured, frozen }) => {
    const results = measured ? [`${device} · `, timeElement(measured)] : ["no results yet"];
    const link = element(
      "a",
      { class: "card", href: `boards/${name}` },
      element("h2", {}, title || name),
      element("p", {}, `${name} · `, ...results, frozen ? " · frozen" : ""),
    );
    return element("li", {}, link);
  });
  byId("boards").replaceChildren(...items);
  byId("empty").hidden = boards.length > 0;
  const address = root.href.replace(/\/$/, "");
  byId("upload").textContent = `gemm-grader upload RUN --server ${address} --token-file ta.token`;
}

keepFresh(() => fetchJson(""), draw);
