import { type Client, ServerError } from "@colyseus/core";
import { pastLimit } from "../limits.js";
import { refusal } from "../metrics.js";
import { TokenBucket } from "./token-bucket.js";
import { TOO_MANY_REQUESTS } from "../statuses.js";
import { termsByClient } from "./address-terms.js";

const HOUR_SECONDS = 3600;
/** The oldest first. */
const buckets = new Map<string, { bucket: TokenBucket; usedAt: number }>();

/** Counts a new guest, who will be stored for good, against its client's address. Throws if that has had too many. */
export function admitGuest(client: Client): void {
  const terms = termsByClient.get(client);
  if (!terms) return;
  const { address, maxGuests } = terms;
  const now = performance.now();
  for (const [old, { usedAt }] of buckets) {
    if (now - usedAt < HOUR_SECONDS * 1000) break;
    buckets.delete(old);
  }
  const bucket = buckets.get(address)?.bucket ?? new TokenBucket(maxGuests / HOUR_SECONDS, maxGuests);
  buckets.delete(address);
  buckets.set(address, { bucket, usedAt: now });
  if (bucket.take()) return;
  const message = `Too many new characters have been made from this address. ${pastLimit("maxGuestsPerAddress", maxGuests)}`;
  throw new ServerError(TOO_MANY_REQUESTS, refusal("maxGuestsPerAddress", message));
}
