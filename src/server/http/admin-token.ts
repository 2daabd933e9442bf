import { randomBytes } from "node:crypto";

/** TICKSTATE_ADMIN_TOKEN, or else a random token for this run. */
export function chooseAdminToken(): string {
  return process.env.TICKSTATE_ADMIN_TOKEN || randomBytes(18).toString("base64url");
}

/** The end of a printed link that opens the inspector. Output ends up in logs, so a token that we were given is left out. */
export function tokenFragment(token: string): string {
  return `#token=${token === process.env.TICKSTATE_ADMIN_TOKEN ? "<TICKSTATE_ADMIN_TOKEN>" : token}`;
}
