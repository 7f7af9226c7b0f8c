// Grants and revokes waivers.

import { call } from "./api.js";
import { onSubmit, reloadAndTell } from "./changes.js";

onSubmit("form[data-grants]", async (waiver) => {
  await call("POST", "waivers", waiver);
  reloadAndTell("The waiver is granted. It counts from the next scan.");
});

onSubmit("form[data-revokes]", async (_, form) => {
  await call("DELETE", `waivers/${form.dataset.revokes}`);
  reloadAndTell("The waiver is revoked.");
});
