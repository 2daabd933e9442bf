import { Client, CloseCode } from "@colyseus/sdk";
import { attach, playWithKeyboard } from "../client/index.js";
import { byId, html } from "./dom.js";
import { inspectGame } from "./inspect/game.js";
import { Hud, showStatus } from "./play/hud.js";
import { Stage } from "./play/stage.js";

/** Tokens are in the fragment, which a browser sends to no server and no proxy's log. */
const secrets = new URLSearchParams(location.hash.slice(1));
const query = new URLSearchParams(location.search);
addEventListener("hashchange", () => location.reload());

async function start(): Promise<void> {
  const listing = await fetch("games");
  const games: string[] = await listing.json();
  // A page that is mounted under a path is told the way from there to the server's root.
  const root = new URL(listing.headers.get("Tickstate-Root") ?? ".", location.href);
  const name = query.get("game") ?? games[0];
  document.title = `${name} · Tickstate`;
  const link = (game: string) =>
    html("a", { href: `?game=${game}${location.hash}`, ariaCurrent: game === name ? "page" : null }, game);
  byId("games").append(...games.map(link));

  if (!games.includes(name)) throw new Error(`there is no game "${name}" here, only ${games.join(", ")}.`);

  const client = new Client(root.href.replace(/\/$/, ""));
  if (secrets.has("auth")) client.auth.token = secrets.get("auth")!;
  const room = await (query.has("room") ? client.joinById(query.get("room")!) : client.joinOrCreate(name));
  const game = await attach(room);
  showStatus();

  const stopPlaying = playWithKeyboard(game);
  room.onDrop(() => showStatus("Connection lost. Reconnecting…"));
  room.onReconnect(() => showStatus());
  room.onMessage("shutdown", ({ seconds }) => showStatus(`The server is shutting down in ${seconds} s.`));
  room.onLeave((code, reason) => {
    stopPlaying();
    showStatus(
      code === CloseCode.SERVER_SHUTDOWN ? "Disconnected: the server has shut down." : `Disconnected. ${reason ?? ""}`,
      true,
    );
  });
  // Otherwise the player would stand there until its time to reconnect is up.
  addEventListener("pagehide", () => void room.leave());

  const stage = new Stage(byId("stage"), game);
  const hud = new Hud(game);
  const inspector = secrets.has("token") ? inspectGame(room, secrets.get("token")!) : undefined;
  if (inspector) stage.onSelect((id) => void inspector.select(id));
  // For the browser's console.
  Object.assign(window, { tickstate: { game, stage, inspector } });
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    const now = performance.now();
    const scene = game.scene(now);
    stage.draw(scene, now);
    hud.update(scene);
  });
}

start().catch((error: Error) => showStatus(`Cannot join: ${error.message}`, true));
