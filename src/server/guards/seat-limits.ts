import { setTimeout as delay } from "node:timers/promises";
import { type Client, ClientState, CloseCode } from "@colyseus/core";
import { refusal } from "../metrics.js";
import { TokenBucket } from "./token-bucket.js";

const COMMANDS_PER_SECOND = 20;
const DESCRIPTIONS_PER_SECOND = 10;
const DESCRIPTION_BYTES_PER_SECOND = 256 * 1024;
/** A larger description counts as this much, so that its client waits 4 s at most. */
const MAX_COUNTED_BYTES = 4 * DESCRIPTION_BYTES_PER_SECOND;
const POLL_MS = 50;

/** What one player of a game may ask for. It belongs to the seat, so a reconnection does not start it afresh. */
export class SeatLimits {
  private readonly commands = new TokenBucket(COMMANDS_PER_SECOND);
  private readonly descriptions = new TokenBucket(DESCRIPTIONS_PER_SECOND);
  private readonly descriptionBytes = new TokenBucket(DESCRIPTION_BYTES_PER_SECOND, 2 * MAX_COUNTED_BYTES);
  private readonly waiting = new WeakSet<Client>();

  /** Counts a command. Returns why it is refused, if it is. */
  refuseCommand(): string | undefined {
    if (this.commands.take()) return undefined;
    return refusal("maxMessageRate", `A client may fire at most ${COMMANDS_PER_SECOND} commands a second.`);
  }

  /**
   * Calls `answer` once the client may be sent the game's description, unless it has gone by then. One that asks too
   * often, or again while it waits, is closed.
   */
  async describe<T>(client: Client, description: string, answer: () => T): Promise<T | undefined> {
    if (this.waiting.has(client) || !this.descriptions.take()) {
      client.leave(CloseCode.WITH_ERROR, refusal("maxMessageRate", "Too many game requests."));
      return undefined;
    }
    const bytes = Math.min(Buffer.byteLength(description), MAX_COUNTED_BYTES);
    this.waiting.add(client);
    // Colyseus would pile up the answers to a client that has not acknowledged its join.
    while (client.state !== ClientState.JOINED || !this.descriptionBytes.take(bytes)) {
      if (client.state !== ClientState.JOINED && client.state !== ClientState.JOINING) return undefined;
      await delay(POLL_MS);
    }
    this.waiting.delete(client);
    return answer();
  }
}
