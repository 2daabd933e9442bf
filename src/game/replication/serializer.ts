import { type Client, ClientState, type Serializer } from "@colyseus/core";
import { Encoder, Reflection } from "@colyseus/schema";
import type { GameState } from "../../protocol/index.js";
import {
  encodeWellFormed,
  nextRefId,
  refCountSweeper,
  skipRefIds,
  stateFrame,
  takeRefId,
  type Timing,
} from "../../server/internal.js";
import { Ids, Patch, type Recipient, SHORT_IDS_END } from "../../sync/internal.js";
import { VIEWED } from "./projection.js";

const NOTHING = new Uint8Array(0);

/** The part of each message that differs by client. */
export interface Part {
  recipient: Recipient;
  inputs: { readonly used?: number };
}

/**
 * Sends a game's state. What all clients get is encoded by Colyseus, and each client's own part is added to that. Colyseus's
 * views are not used, because they walk every change once for each client.
 */
export class GameSerializer implements Serializer<GameState> {
  readonly id = "schema";
  readonly ids: Ids;
  readonly patch = new Patch();
  /** They get patches too, though they are not among the room's clients. */
  readonly spectators = new Set<Client>();
  /** `@colyseus/monitor` reads the field of this name. */
  private readonly encoder: Encoder<GameState>;
  private readonly sweepRefCounts: () => void;
  private readonly parts = new WeakMap<Client, Part>();
  private reflection: Uint8Array | undefined;
  private hasSentState = false;

  constructor(
    /** A new state. Its viewed maps stay empty, since `ViewedMap` encodes them. */
    state: GameState,
    /** Gives a client's own part, as it connects. */
    private readonly connect: (sessionId: string) => Part | undefined,
    maxPlayers: number,
    /** For a restored room: the ids below it may be known to its clients. */
    firstId = 0,
  ) {
    encodeWellFormed(state);
    this.encoder = new Encoder(state);
    this.sweepRefCounts = refCountSweeper(state);
    skipRefIds(state, firstId);
    const short: number[] = [];
    while (nextRefId(state) < SHORT_IDS_END) short.push(takeRefId(state));
    // A viewed map is selected in most patches, so it is as busy as a player.
    this.ids = new Ids(() => takeRefId(state), short, maxPlayers + VIEWED.length);
  }

  reset(): void {}

  handshake(): Uint8Array {
    return (this.reflection ??= Reflection.encode(this.encoder));
  }

  /** Colyseus's monitor gives no arguments, and measures the result. It gets the part that all clients share. */
  getFullState(client?: Client, timing?: Timing): Uint8Array {
    if (!client || !timing) return this.encoder.encodeAll();
    const part = this.connect(client.sessionId);
    if (part) this.parts.set(client, part);
    // Otherwise the first patch repeats the full state, and the C# SDK may then append each array element twice.
    if (!this.hasSentState) this.encoder.discardChanges();
    this.hasSentState = true;
    return this.frame(true, client, timing, this.encoder.encodeAll());
  }

  applyPatches(clients: Client[], _state: GameState, timing: Timing): boolean {
    const shared = this.encoder.encode();
    const send = (client: Client) => {
      if (client.state === ClientState.JOINED) client.raw(this.frame(false, client, timing, shared));
    };
    clients.forEach(send);
    this.spectators.forEach(send);
    this.patch.clear();
    this.encoder.discardChanges();
    this.sweepRefCounts();
    return true;
  }

  private frame(isFull: boolean, client: Client, timing: Timing, shared: Uint8Array): Uint8Array {
    const part = this.parts.get(client);
    return stateFrame(isFull, timing, part?.inputs.used ?? 0, shared, part?.recipient.take() ?? NOTHING);
  }
}
