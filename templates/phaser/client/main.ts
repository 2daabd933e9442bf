import * as Phaser from "phaser";
import { playWithKeyboard } from "tickstate/client";
import { showHud, showJoinForm, showStatus } from "./hud.js";
import { join } from "./join.js";
import { WorldScene } from "./world-scene.js";

async function play(name: string): Promise<void> {
  showStatus("Joining…");
  const client = await join(name);
  // Sends the keys of game/room.yaml each tick. The own player moves at once, since the client predicts it.
  playWithKeyboard(client);
  showHud(client);
  const phaser = new Phaser.Game({
    type: Phaser.AUTO,
    parent: "stage",
    pixelArt: true,
    scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: 854, height: 480 },
    scene: new WorldScene(client),
  });
  // For the browser's console, as in `client.me`.
  Object.assign(window, { client, phaser });
}

const name = new URLSearchParams(location.search).get("name");
if (name) play(name).catch((error: Error) => showStatus(`Could not join: ${error.message}`));
else showJoinForm();
