import { connect, playWithKeyboard } from "../client/index.js";
import { byId, html } from "./dom.js";
import { inspectGame } from "./inspect-game.js";
import { Board } from "./play/board.js";
import { Commands } from "./play/commands.js";
import { Hud, showStatus } from "./play/hud.js";
import { join, type Listing } from "./play/join.js";
import { aimWithMouse } from "./play/mouse.js";
import { showingOf } from "./play/showing.js";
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

  const urlOf = (game: string, rest: string) => new URL(`games/${encodeURIComponent(game)}${rest}`, listing.url).href;
  const described: Listing = await (await fetch(urlOf(name, ".json"))).json();
  const game = await join(name, described, (options) =>
    connect(root.href, name, {
      ...options,
      roomId: query.get("room") ?? undefined,
      authToken: secrets.get("auth") ?? undefined,
      code: (version, game) => import(/* @vite-ignore */ urlOf(game, `/shared.js?version=${version}`)),
    }),
  );
  // Otherwise the player would stand there until its time to reconnect is up.
  addEventListener("pagehide", () => void game.leave());

  document.body.dataset.world = game.info.world ?? "side";
  const canvas = byId<HTMLCanvasElement>("stage");
  const stage = game.info.world === "none" ? undefined : new Stage(canvas, showingOf(game));
  const stopPlaying = stage && playWithKeyboard(game, window, { aim: aimWithMouse(canvas, stage, game) });
  const onConnection = () => {
    showStatus();
    // A deploy may change the map.
    stage?.use(showingOf(game));
    game.room.onMessage("shutdown", ({ seconds }) => showStatus(`The server is shutting down in ${seconds} s.`));
  };
  onConnection();
  game.onStatus((status, reason) => {
    if (status === "playing") return onConnection();
    if (status === "reconnecting") return showStatus("Connection lost. Reconnecting…");
    stopPlaying?.();
    showStatus(`Disconnected. ${reason}`, true);
  });

  const [hud, board, commands] = [new Hud(game), new Board(game), new Commands(game)];
  const markSelected = (id: string | undefined) => stage && (stage.selected = id);
  const inspector = secrets.has("token") ? inspectGame(game, secrets.get("token")!, markSelected) : undefined;
  if (inspector) {
    board.onSelect = (id) => void inspector.select(id);
    stage?.onSelect(board.onSelect);
  }
  // For the browser's console.
  Object.assign(window, { tickstate: { game, stage, inspector } });
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    const now = performance.now();
    const scene = game.scene(now);
    stage?.draw(scene, now);
    hud.update(scene);
    board.update();
    commands.update();
  });
}

start().catch((error: Error) => showStatus(`Cannot join: ${error.message}`, true));
