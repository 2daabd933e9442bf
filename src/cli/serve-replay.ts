import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { type Game, loadGame } from "../content/index.js";
import { findRoomFile } from "../content/internal.js";
import type { Code } from "../fsm/index.js";
import { ReplayInspector, ReplaySubject, SeekableRecording, withGameRoutes } from "../game/index.js";
import { Viewers, withInspectorRoutes } from "../inspect/index.js";
import { cannotListen, under, chooseAdminToken, ownHost, tokenFragment } from "../server/internal.js";

const ROOM = "recording";

interface Options {
  module?: string;
  port: number;
  host: string;
}

/** Shows a recording in the inspector's page, until the process is stopped. */
export async function serveReplay(file: string, code: Code | undefined, { module, port, host }: Options) {
  const token = chooseAdminToken();
  const game = await gameIn(module);
  const recording = new SeekableRecording(file, { code });
  const subject = new ReplaySubject(recording);
  const viewers = new Viewers(new ReplayInspector(subject), () => true);
  const { name } = subject.head.header.game;
  const rooms = {
    list: async () => [{ id: ROOM, name, clients: 0 }],
    viewersOf: (room: string) => (room === ROOM ? viewers : undefined),
  };
  const page = `inspector/?room=${ROOM}`;
  const rest: RequestListener = ({ url }, response) => {
    if (url === "/") response.writeHead(302, { Location: `./${page}` }).end();
    else response.writeHead(404).end();
  };
  const art = withGameRoutes(rest, new Map(game && [[encodeURIComponent(name), { rules: game }]]));
  const server = createServer(under("/inspector", (next) => withInspectorRoutes(next, rooms, () => token), art));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw cannotListen(host, port, error);
  });

  const url = `http://${ownHost(host)}:${(server.address() as AddressInfo).port}/${page}${tokenFragment(token)}`;
  console.log(`Open the recording at ${url}`);
  await recording.indexed;
  const { first, last, differsAt, cutShort } = recording;
  const verdict = differsAt === undefined ? "Every hash matches." : `The replay differs from it at tick ${differsAt}.`;
  console.log(`Indexed ticks ${first} to ${last}. ${verdict}`);
  if (cutShort) console.log(cutShort);
  await once(server, "close");
}

/** The game whose art is drawn. A recording holds none, and plays without it. */
async function gameIn(module: string | undefined): Promise<Game | undefined> {
  if (module === undefined || !findRoomFile(module)) return undefined;
  return loadGame(module).catch((error: Error) => {
    console.warn(`No art is drawn, because the game does not load:\n${error.message}`);
    return undefined;
  });
}
