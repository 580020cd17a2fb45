// Under `gatecade play --web`: reloads the page when the source is saved, or shows its errors.

import { byId, setText } from "./dom.js";

/** The milliseconds between two questions to the server. */
const POLLING_TIME = 200;

/** @param {number} edition That of this page. */
export async function followSource(edition) {
  /** @param {string} text */
  const show = (text) => {
    setText(byId("stale"), text);
    byId("stale").hidden = !text;
  };
  for (;;) {
    try {
      /** @type {{edition: number, error: string | null}} */
      const latest = await (await fetch("latest")).json();
      if (latest.edition !== edition) return location.reload();
      show(latest.error ? `${latest.error}\n\nThe design below is the last that loaded.` : "");
    } catch {
      show("The command that served this page has ended, so the page does not follow the source.");
    }
    await new Promise((resolve) => setTimeout(resolve, POLLING_TIME));
  }
}
