import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { Code } from "../fsm/index.js";
import { ReplayInspector, ReplaySubject, Tape } from "../game/index.js";
import { Viewers, withInspectorRoutes } from "../inspect/index.js";
import { cannotListen, under } from "../server/internal.js";

const ROOM = "recording";

/** Shows a recording in the inspector's page, until the process is stopped. */
export async function serveReplay(
  file: string,
  code: Code | undefined,
  { port, host }: { port: number; host: string },
) {
  const token = process.env.TICKSTATE_ADMIN_TOKEN || randomBytes(18).toString("base64url");
  const tape = new Tape(file, { code });
  const subject = new ReplaySubject(tape);
  const viewers = new Viewers(new ReplayInspector(subject), () => true);
  const rooms = {
    list: async () => [{ id: ROOM, name: subject.head.header.game.name, clients: 0 }],
    viewersOf: (room: string) => (room === ROOM ? viewers : undefined),
  };
  const page = `inspector/?room=${ROOM}`;
  const rest: RequestListener = ({ url }, response) => {
    if (url === "/") response.writeHead(302, { Location: `./${page}` }).end();
    else response.writeHead(404).end();
  };
  const server = createServer(under("/inspector", (next) => withInspectorRoutes(next, rooms, () => token), rest));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw cannotListen(host, port, error);
  });

  const shown = ["0.0.0.0", "::"].includes(host) ? "localhost" : host.replace(/.*:.*/, "[$&]");
  const url = `http://${shown}:${(server.address() as AddressInfo).port}/${page}#token=${encodeURIComponent(token)}`;
  console.log(`Open the recording at ${url}`);
  await tape.indexed;
  const { first, last, differsAt, cutShort } = tape;
  const verdict = differsAt === undefined ? "Every hash matches." : `The replay differs from it at tick ${differsAt}.`;
  console.log(`Indexed ticks ${first} to ${last}. ${verdict}`);
  if (cutShort) console.log(cutShort);
  await once(server, "close");
}
