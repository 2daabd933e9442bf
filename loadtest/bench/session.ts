import { type Client, ClientState } from "@colyseus/core";
import { Session } from "../../src/game/index.js";
import type { Rules } from "../../src/world/index.js";

type Options = Partial<ConstructorParameters<typeof Session>[1]>;

/** A room with no sockets, whose players send no frames. */
export async function openSession(rules: Rules, options: Options = {}): Promise<Session> {
  const session = new Session(rules, {
    seed: 1,
    maxInView: 512,
    queueOf: () => ({ size: 0, next: () => undefined, peek: () => [] }),
    onFault: (_entity, { error }) => {
      throw error;
    },
    ...options,
  });
  await session.ready;
  return session;
}

/** Seats a player, and gives its client and the state that it is sent first. `receive` gets its patches. */
export function joinSession(session: Session, player: string, receive: (bytes: Uint8Array) => void = () => {}) {
  session.join(player);
  const client = { sessionId: player, state: ClientState.JOINED, raw: receive } as Client;
  return { client, state: session.serializer.getFullState(client, { sNow: 0 }) };
}
