// Follows a scan that has not ended, and shows its report when it has.

import { ApiError, call } from "./api.js";
import { onClick } from "./changes.js";

const POLL_MILLISECONDS = 500;

const { scan, status } = document.getElementById("progress")?.dataset ?? {};

/** @param {string} text */
function say(text) {
  document.getElementById("progress-words")?.replaceChildren(text);
}

/** @param {{table: string | null, rows: number, seconds: number}} progress */
function wordsFor({ table, rows, seconds }) {
  const time = `${Math.floor(seconds)} s so far`;
  return table ? `Reading ${table}: ${rows.toLocaleString("en")} rows, ${time}` : `Starting, ${time}`;
}

async function follow() {
  try {
    const now = await call("GET", `scans/${scan}`);
    if (now.status !== status) return location.reload();
    if (now.progress) say(wordsFor(now.progress));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    say(error.message);
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

if (scan) follow();

onClick("#cancel", async () => {
  await call("DELETE", `scans/${scan}`);
  location.reload();
});
