import { type AuthContext, ServerError } from "@colyseus/core";
import { jwtVerify } from "jose/jwt/verify";
import { log, withinLogBudget } from "../log.js";
import { refusal } from "../metrics.js";
import { withinJoinTime } from "./time-limit.js";

/** Decides who may join. Returns what becomes `client.auth`, or anything falsy to refuse. */
export type AuthHook = (token: string | undefined, context: AuthContext) => unknown;

export interface AuthOptions {
  /** Joining needs a JWT signed with this (HS256, HS384 or HS512). Its claims become `client.auth`. */
  jwtSecret?: string;
  /** The JWT's `aud` must name this. Without it, a JWT that has an `aud` is refused. */
  jwtAudience?: string;
  /** The JWT's `iss` must be this. */
  jwtIssuer?: string;
  /** Decides who may join, after any JWT has been verified. */
  auth?: AuthHook;
}

const UNAUTHORIZED = 401;
/** The least that RFC 7518, section 3.2, allows for HS256. */
const SECRET_BYTES = 32;

/** Combines the JWT check and the `auth` hook into one hook. Undefined if the options have neither. */
export function authOf({ jwtSecret, jwtAudience: audience, jwtIssuer: issuer, auth }: AuthOptions) {
  for (const [name, value] of Object.entries({ secret: jwtSecret, audience, issuer })) {
    if (value === "") throw new Error(`The JWT ${name} is empty.`);
    if (value !== undefined && jwtSecret === undefined)
      throw new Error(`A JWT ${name} needs a secret to check tokens with: jwtSecret, or TICKSTATE_JWT_SECRET.`);
  }
  if (jwtSecret === undefined) return auth;
  const key = new TextEncoder().encode(jwtSecret);
  if (key.length < SECRET_BYTES)
    log.warn("The JWT secret is under 256 bits, so it can be guessed from a token. Use 32 random bytes or more.");
  const checks = { algorithms: ["HS256", "HS384", "HS512"], audience, issuer };
  return async (token: string | undefined, context: AuthContext) => {
    const { payload } = await jwtVerify(token ?? "", key, checks);
    // RFC 7519, section 4.1.3: a token that names its audience is for nobody else.
    if (audience === undefined && payload.aud !== undefined) {
      if (withinLogBudget()) log.warn("A JWT has an aud, and this server has no jwtAudience (--jwt-audience).");
      return false;
    }
    return auth ? auth(token, context) : payload;
  };
}

/** Returns the client's identity, or true if there is no hook. Throws to refuse. */
export async function identify(auth: AuthHook | undefined, token: string | undefined, context: AuthContext) {
  if (!auth) return true;
  try {
    const identity = await withinJoinTime("The auth hook", auth(token, context));
    if (identity) return identity;
  } catch {
    // A hook that throws or hangs refuses the client. Its message is not for the client to read.
  }
  throw new ServerError(UNAUTHORIZED, refusal("auth", "Joining needs a valid token."));
}
