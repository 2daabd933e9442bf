import type { Presence } from "@colyseus/core";

const CHANNEL_PREFIX = "p:";

/** Colyseus's own list keeps a process that was killed. A process's own channel closes with its connection. */
export async function liveProcessIds(presence: Presence): Promise<string[]> {
  const channels = await presence.channels(`${CHANNEL_PREFIX}*`);
  return channels.map((channel) => channel.slice(CHANNEL_PREFIX.length));
}
