// An anomaly's page: its status, its assignee and its comments.

import { onSubmit } from "./changes.js";
import { triage } from "./triage.js";

const { id, status: shownStatus, assignee: shownAssignee } = document.getElementById("anomaly")?.dataset ?? {};

// What the user left alone is not sent, so that it cannot overwrite what someone else has set meanwhile.
onSubmit("#triage-form", ({ status, assignee }) =>
  triage([Number(id)], {
    status: status === shownStatus ? undefined : status,
    assignee: assignee === shownAssignee ? undefined : assignee.trim(),
  }),
);

onSubmit("#comment-form", ({ comment }) => triage([Number(id)], { comment: comment.trim() }));

// On a narrow screen, the cell at fault may lie beyond the edge of its table.
const fault = document.querySelector(".records .fault");
const frame = fault?.closest(".scroll");
if (fault && frame) frame.scrollLeft = fault.getBoundingClientRect().right - frame.getBoundingClientRect().right + 16;
