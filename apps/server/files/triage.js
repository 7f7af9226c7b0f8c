// Changes anomalies, and offers to take the change back.

import { ApiError, call } from "./api.js";
import { reloadAndTell } from "./changes.js";

/** @typedef {{status?: string, assignee?: string, comment?: string}} Triage What is not set stays as it is. */

/**
 * @param {Triage} wanted
 * @param {{status: string, assignee: string | null}} anomaly
 */
function wouldChange(wanted, anomaly) {
  const setsStatus = wanted.status !== undefined && wanted.status !== anomaly.status;
  const setsAssignee = wanted.assignee !== undefined && wanted.assignee !== (anomaly.assignee ?? "");
  return setsStatus || setsAssignee || Boolean(wanted.comment);
}

/**
 * @param {number[]} chosen
 * @param {Triage} wanted
 */
export async function triage(chosen, wanted) {
  // Undoing takes back an anomaly's last change, whoever made it, so it must spare those that this leaves as they are.
  const anomalies = await Promise.all(chosen.map((id) => call("GET", `anomalies/${id}`)));
  const ids = anomalies.filter((anomaly) => wouldChange(wanted, anomaly)).map((anomaly) => anomaly.id);
  if (ids.length === 0) throw new ApiError("That would change nothing.", 400, null);
  await call("PATCH", "anomalies", { ids, ...wanted });
  reloadAndTell(ids.length === 1 ? `Anomaly #${ids[0]} was updated.` : `${ids.length} anomalies were updated.`, ids);
}
