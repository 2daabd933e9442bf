import type { KindLook, Scene, Sprite } from "../../../client/index.js";
import { Terrain } from "../../../world/internal.js";
import { ArtLoader } from "../art/loader.js";
import { type FreeCamera, PlayerCamera } from "./camera.js";
import { drawFloor } from "./floor.js";
import { Intents } from "./intents.js";
import { Labels } from "./labels.js";
import { type Activity, trackActivity } from "./activity.js";
import { drawGround, Sky } from "./scenery.js";
import { Screen } from "./screen.js";
import type { StageSource } from "./stage-source.js";
import { Sprites } from "./sprites.js";

export type { FreeCamera };

const BACKGROUND = "#0c1120";
const OFF_SCREEN = 220;
const CLICK_MARGIN = 14;
const SHOT_TRAIL = 22;
/** How long the stage waits for the art before it draws without it. */
const ART_WAIT_MS = 600;

/** The canvas: a camera, and everything it sees. */
export class Stage {
  selected: string | undefined;
  /** What the camera follows for a spectator. */
  focus: { x: number; y: number } | undefined;
  /** Whether the last frame was left blank. */
  isWaitingForArt = false;
  readonly art = new ArtLoader();
  readonly screen: Screen;
  readonly intents: Intents;
  private camera: PlayerCamera;
  private readonly sky = new Sky();
  private game!: StageSource;
  private kinds!: Map<string, KindLook>;
  private sprites!: Sprites;
  private labels!: Labels;
  private terrain!: Terrain;
  private readonly activity = new Map<string, Activity>();
  private drawn: Sprite[] = [];
  private isForAdmin = false;
  private startedAt: number | undefined;

  constructor(canvas: HTMLCanvasElement, game: StageSource) {
    this.screen = new Screen(canvas);
    this.intents = new Intents(this.screen, (sprite) => this.kindOf(sprite));
    this.camera = new PlayerCamera(canvas);
    this.use(game);
  }

  /** Call again when the map may have changed. */
  use(game: StageSource): void {
    this.game = game;
    this.kinds = new Map(game.info.kinds.map((kind) => [kind.name, kind]));
    this.sprites = new Sprites(this.screen, game);
    this.labels = new Labels(this.screen, game);
    this.terrain = new Terrain(game.info.map, game.info.copies);
  }

  /** Call when the player has come to another room, whose entities and map have nothing to do with the last one's. */
  arrive(): void {
    this.camera = new PlayerCamera(this.screen.canvas);
    this.activity.clear();
    this.art.dropMap();
    this.startedAt = undefined;
  }

  /** With no camera, it follows the own player. */
  draw({ entities, shots }: Scene, now: number, camera?: FreeCamera): void {
    const { screen, art, game, terrain } = this;
    const { info } = game;
    const myId = game.me?.id;
    const me = entities.find(({ id }) => id === myId);
    screen.frame(camera ?? this.camera.follow(this.focus ?? me!, now, info, terrain));
    art.update(info, game.page);
    trackActivity(this.activity, entities, now, info.world === "top");
    this.drawn = this.inDrawOrder(entities, me);
    this.startedAt ??= now;
    this.isWaitingForArt = !art.isReady && now - this.startedAt < ART_WAIT_MS;
    if (this.isWaitingForArt) return screen.fill(BACKGROUND);

    const drawWalls = () => (info.world === "top" ? drawFloor : drawGround)(screen, terrain);
    if (art.map?.background || info.world === "top") screen.fill(art.map?.background ?? BACKGROUND);
    else this.sky.draw(screen);
    if (art.map) art.map.draw(screen, terrain, now, false, drawWalls);
    else drawWalls();
    this.intents.draw(entities, terrain);
    this.drawEntities(now);
    for (const { x, y, vx, vy, opacity = 1 } of shots) {
      screen.at(x, y, (pen) => {
        pen.context.globalAlpha = opacity;
        pen.context.rotate(Math.atan2(vy, vx));
        pen.line("#ffd16660", 3, -SHOT_TRAIL, 0, 0, 0);
        pen.oval("#fff3c4", 0, 0, 4.5, 3);
      });
    }
    art.map?.draw(screen, terrain, now, true, drawWalls);
    this.drawLabels(now);
  }

  /** The middle of an entity on the canvas, in CSS pixels. */
  positionOf(id: string): { x: number; y: number } | undefined {
    const sprite = this.drawn.find((candidate) => candidate.id === id);
    return sprite && this.middleOf(sprite);
  }

  /**
   * Lets clicks select entities, and calls `listener` with each. This is for admins, so it also turns on state labels.
   */
  onSelect(listener: (id: string) => void): void {
    const { canvas } = this.screen;
    this.isForAdmin = true;
    canvas.onmousemove = ({ offsetX, offsetY }) => {
      canvas.style.cursor = this.entityAt(offsetX, offsetY) ? "pointer" : "";
    };
    canvas.onclick = ({ offsetX, offsetY }) => {
      const id = this.entityAt(offsetX, offsetY);
      if (id) listener(id);
    };
  }

  /** The entities near the view, from back to front. */
  private inDrawOrder(entities: Sprite[], me: Sprite | undefined): Sprite[] {
    const near = entities.filter((sprite) => sprite === me || this.isNearView(sprite));
    // Art that is seen from above stands up from the floor, so what is lower on the screen is nearer.
    if (this.game.info.world === "top" && this.art.sheets.size > 0) return near.sort((a, b) => a.y - b.y);
    const npcs: Sprite[] = [];
    const others: Sprite[] = [];
    for (const sprite of near) if (sprite !== me) (this.kindOf(sprite).role === "player" ? others : npcs).push(sprite);
    return npcs.concat(others, me ?? []);
  }

  private drawEntities(now: number): void {
    const { sprites, art, activity } = this;
    sprites.begin();
    for (const sprite of this.drawn)
      sprites.draw(sprite, this.kindOf(sprite), art.sheets.get(sprite.kind), activity.get(sprite.id)!, now);
  }

  private drawLabels(now: number): void {
    const { labels, art, activity } = this;
    labels.begin({ player: this.isForAdmin, npc: this.isForAdmin || art.showsStates });
    // Earlier labels get the lower positions. Sorting by ref keeps names from swapping as players pass each other.
    const myId = this.game.me?.id;
    const rankOf = ({ id, name }: Sprite) => (id === myId ? 1 : id === name ? 0 : 2);
    const labelled = this.drawn.filter(
      (sprite) => sprite.id === this.selected || labels.hasAny(sprite, this.kindOf(sprite)),
    );
    labelled.sort((a, b) => rankOf(a) - rankOf(b) || a.ref - b.ref);
    for (const sprite of labelled) labels.drawBar(sprite, this.kindOf(sprite), activity.get(sprite.id)!, now);
    for (const sprite of labelled) labels.draw(sprite, this.kindOf(sprite), sprite.id === this.selected);
    for (const sprite of this.drawn) labels.drawChange(sprite, this.kindOf(sprite), activity.get(sprite.id)!, now);
  }

  private isNearView({ x, y, kind }: Sprite): boolean {
    const { left, top, right, bottom } = this.screen.view;
    const reach = Math.max(OFF_SCREEN, this.art.sheets.get(kind)?.reach ?? 0);
    return x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
  }

  private middleOf(sprite: Sprite): { x: number; y: number } {
    const { view, scale } = this.screen;
    return { x: (sprite.x - view.left) * scale, y: (sprite.y - this.kindOf(sprite).height / 2 - view.top) * scale };
  }

  private entityAt(x: number, y: number): string | undefined {
    const hits = this.drawn.map((sprite) => {
      const { width, height } = this.kindOf(sprite);
      const middle = this.middleOf(sprite);
      const distance = Math.hypot(middle.x - x, middle.y - y);
      const reach = (Math.max(width, height) / 2 + CLICK_MARGIN) * this.screen.scale;
      return { id: sprite.id, distance, hit: distance < reach };
    });
    return hits.filter(({ hit }) => hit).sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  private kindOf({ kind }: Sprite): KindLook {
    return this.kinds.get(kind)!;
  }
}
