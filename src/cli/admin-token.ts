import { randomBytes } from "node:crypto";

/** TICKSTATE_ADMIN_TOKEN, or else a random token for this run. */
export function chooseAdminToken(): string {
  return process.env.TICKSTATE_ADMIN_TOKEN || randomBytes(18).toString("base64url");
}
