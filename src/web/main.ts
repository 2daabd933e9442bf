import type { Game } from "../client/index.js";
import { byId } from "./dom.js";
import { inspectGame } from "./inspect-game.js";
import { Scoreboard } from "./play/hud/scoreboard.js";
import { Commands } from "./play/hud/commands.js";
import { showConnection, showStatus } from "./play/hud/connection.js";
import { Hud } from "./play/hud/hud.js";
import { MatchClock } from "./play/hud/match-clock.js";
import { Input } from "./play/input/input.js";
import { Watching } from "./play/input/watching.js";
import { offerInvite } from "./play/hud/invite.js";
import { rememberCharacter } from "./play/join/characters.js";
import { onArrival, updateAddress } from "./play/join/travel.js";
import { enter, watchableRoom } from "./play/join/join.js";
import { offerMenu } from "./play/hud/menu.js";
import { NewRoomOffer } from "./play/hud/new-room.js";
import { explain, recoveryActionsFor } from "./play/join/refusals.js";
import { keepSeatThroughReload } from "./play/join/seat.js";
import { stageSourceOf } from "./play/render/stage-source.js";
import { findSite, tokens, type Site } from "./play/join/site.js";
import { Stage } from "./play/render/stage.js";

addEventListener("hashchange", () => location.reload());
// A page that comes back from the browser's history has lost its connection.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

function play(site: Site, game: Game): void {
  const { isSpectator } = game;
  if (!isSpectator) {
    rememberCharacter(game);
    keepSeatThroughReload(game);
  }
  updateAddress(game);

  document.body.dataset.world = game.info.world ?? "side";
  const canvas = byId<HTMLCanvasElement>("stage");
  const stage = game.info.world === "none" ? undefined : new Stage(canvas, stageSourceOf(game));
  // A deploy may change the map.
  game.onStatus((status) => status === "playing" && stage?.use(stageSourceOf(game)));
  onArrival(game, () => {
    stage?.arrive();
    updateAddress(game);
  });
  const input = stage && !isSpectator ? new Input(game, canvas, stage) : undefined;
  const watching = isSpectator ? new Watching(game, stage) : undefined;
  showConnection(game);
  offerMenu(site, game);
  offerInvite(site, game);

  const token = isSpectator ? null : tokens.get("token");
  const matchClock = new MatchClock(game);
  const hud = new Hud(game, token !== null, matchClock);
  const scoreboard = new Scoreboard(game, matchClock);
  const commands = isSpectator ? undefined : new Commands(game);
  const newRoomOffer = new NewRoomOffer(game);
  const inspector = token === null ? undefined : inspectGame(game, token, stage);
  if (watching) scoreboard.onSelect = (id) => watching.follow(id);
  if (inspector) {
    scoreboard.onSelect = (id) => void inspector.select(id);
    stage?.onSelect(scoreboard.onSelect);
  }
  // For the browser's console.
  Object.assign(window, { tickstate: { game, stage, inspector } });
  requestAnimationFrame(function draw() {
    requestAnimationFrame(draw);
    const now = performance.now();
    const scene = game.scene(now);
    input?.update();
    watching?.update(scene, now);
    stage?.draw(scene, now);
    canvas.classList.toggle("faded", game.status === "travelling" || Boolean(stage?.isWaitingForArt));
    hud.update(scene);
    scoreboard.update();
    commands?.update();
    newRoomOffer.update();
  });
}

async function start(): Promise<void> {
  const site = await findSite();
  play(site, await enter(site));
}

start().catch((error: Error) => showStatus(explain(error), recoveryActionsFor(error, watchableRoom())));
