import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Server } from "@colyseus/core";

const tokens = new WeakMap<Server, string>();

export function setAdminToken(server: Server, token: string): void {
  if (token !== (tokens.get(server) ?? token))
    throw new Error("This server already has a different adminToken. Give the same one everywhere, or give it once.");
  tokens.set(server, token);
}

/** The token that the server was given, or else the environment's. */
export function adminTokenOf(server: Server | undefined): string | undefined {
  return (server && tokens.get(server)) || process.env.TICKSTATE_ADMIN_TOKEN || undefined;
}

/** Takes the same time however much of the token is right. */
export function isToken(given: unknown, token: string | undefined): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return typeof given === "string" && !!token && timingSafeEqual(digest(given), digest(token));
}

/** A header holds only ASCII, so a token with other letters may come percent-encoded. */
export function isAdmin({ headers }: IncomingMessage, token: string | undefined): boolean {
  const given = headers.authorization?.replace(/^Bearer /i, "");
  return isToken(given, token) || isToken(given, token && encodeURI(token));
}
