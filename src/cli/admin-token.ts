import { randomBytes } from "node:crypto";

/** The environment's, or else one for this run. */
export function chooseAdminToken(): string {
  return process.env.TICKSTATE_ADMIN_TOKEN || randomBytes(18).toString("base64url");
}
