import { setTimeout } from "node:timers";
import { matchMaker, Room, Server } from "@colyseus/core";
import { $changes, Encoder, Reflection } from "@colyseus/schema";
import { WebSocketTransport as ClientTransport } from "@colyseus/sdk/transport/WebSocketTransport";
import { WebSocketClient, WebSocketTransport } from "@colyseus/ws-transport";

/** The versions that are tested. package.json allows no others. */
export const TESTED_VERSIONS = {
  "@colyseus/core": "0.18.17",
  "@colyseus/schema": "5.0.34",
  "@colyseus/sdk": "0.18.4",
  "@colyseus/ws-transport": "0.18.4",
  "@colyseus/redis-driver": "0.18.3",
  "@colyseus/redis-presence": "0.18.5",
};
const TESTED_NODE = "Node 20.19 or later";

/** Every private or undocumented member that Tickstate uses, by its owner. A method ends in `()`. */
export const PRIVATE_MEMBERS = {
  Room: {
    from: "@colyseus/core",
    members: [
      "__init()",
      "_onJoin()",
      "_onLeave()",
      "_onMessage()",
      "hasReservedSeat()",
      "checkReconnectionToken()",
      "resetAutoDisposeTimeout()",
      "_events",
      "_inputController",
      "_listing",
      "_reservedSeats",
      "_simulationInterval",
    ],
  },
  Server: { from: "@colyseus/core", members: ["_onTransportReady", "current"] },
  matchMaker: {
    from: "@colyseus/core",
    members: ["getAllHandlers()", "handleCreateRoom()", "healthCheckAllProcesses()", "restoreMissingRoomCaches()"],
  },
  ChangeTree: { from: "@colyseus/schema", members: ["root"] },
  EncodeDescriptor: { from: "@colyseus/schema", members: ["encoders"] },
  Root: { from: "@colyseus/schema", members: ["nextUniqueId", "refCount"] },
  WebSocketTransport: { from: "@colyseus/ws-transport", members: ["wss"] },
  WebSocketClient: { from: "@colyseus/ws-transport", members: ["_enqueuedMessages"] },
  RedisPresence: { from: "@colyseus/redis-presence", members: ["pub", "sub"] },
  // Used by src/client, which is bundled from the same installation.
  "connection.transport": { from: "@colyseus/sdk", members: ["ws"] },
  Timeout: { from: "Node", members: ["_onTimeout", "_destroyed"] },
} as const;

type Owner = keyof typeof PRIVATE_MEMBERS;

/** Throws if any of these objects or classes lacks a member that the table lists for it. */
export function checkMembers(owners: Partial<Record<Owner, object>>): void {
  const missing = Object.entries(owners).flatMap(([name, owner]) => {
    const { from, members } = PRIVATE_MEMBERS[name as Owner];
    return members.filter((member) => !has(owner, member)).map((member) => `${name}.${member} of ${from}`);
  });
  if (missing.length === 0) return;
  const packages = Object.entries(TESTED_VERSIONS).map(([name, version]) => `${name}@${version}`);
  throw new Error(
    `Tickstate cannot start, because it needs ${missing.join(", ")}, which the installed version lacks. ` +
      `It works on ${TESTED_NODE} with ${packages.join(" ")}.`,
  );
}

function has(owner: object | undefined, member: string): boolean {
  const isClass = typeof owner === "function";
  if (member.endsWith("()")) return typeof (isClass ? owner.prototype : owner)[member.slice(0, -2)] === "function";
  // Making a server or a transport changes the whole process, so a class's fields are looked for in its source.
  return isClass ? new RegExp(`\\.${member}\\b`).test(String(owner)) : member in Object(owner);
}

// This runs on import, before any patch is applied. Redis is loaded only for a cluster, and is checked then.
const state = new Reflection();
const timer = setTimeout(() => {}).unref();
checkMembers({
  Room,
  Server,
  matchMaker,
  ChangeTree: state[$changes],
  EncodeDescriptor: Object(Reflection)["~__encodeDescriptor"],
  Root: new Encoder(state).root,
  WebSocketTransport,
  WebSocketClient,
  "connection.transport": ClientTransport,
  Timeout: timer,
});
