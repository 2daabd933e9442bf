import type { KindLook, Sprite } from "../../../client/index.js";
import type { InspectedEntity, Sight, Way } from "../../../protocol/internal.js";
import { type Box, rayToWall, type Terrain } from "../../../world/internal.js";
import { DEGREE } from "./pen.js";
import type { Screen } from "./screen.js";

const CONE = "#ffd16622";
const SELECTED_CONE = "#ffd16644";
const RANGE = "#ffd166a0";
const WAY = "#8fdcff";
const DASHES = [6, 6];
const DEGREES_PER_RAY = 2;
/** Of a crowd, only so many cones are drawn beside that of the selected entity. */
const MAX_CONES = 200;

function isNear({ left, top, right, bottom }: Box, { x, y }: Sprite, range: number): boolean {
  return x > left - range && x < right + range && y > top - range && y < bottom + range;
}

/** Draws for an admin what entities can notice, and where the selected one means to go. */
export class Intents {
  /** The selected entity, as of the last inspection. */
  inspected: InspectedEntity | undefined;
  private sights = new Map<string, Sight>();

  constructor(
    private readonly screen: Screen,
    private readonly kindOf: (sprite: Sprite) => KindLook,
  ) {}

  useSights(sights: Sight[] = []): void {
    this.sights = new Map(sights.map((sight) => [sight.kind, sight]));
  }

  draw(sprites: Sprite[], terrain: Terrain): void {
    const { inspected, sights, screen } = this;
    if (sights.size === 0 && !inspected) return;
    const watchers = sprites.filter((sprite) => {
      const sight = sights.get(sprite.kind);
      const isDead = sprite.maxHp > 0 && sprite.hp <= 0;
      return sight?.fieldOfView !== undefined && !isDead && isNear(screen.view, sprite, sight.range);
    });
    this.drawCones(watchers.slice(0, MAX_CONES), terrain, CONE);
    const selected = sprites.find(({ ref }) => ref === inspected?.ref);
    if (!selected) return;
    if (watchers.includes(selected)) this.drawCones([selected], terrain, SELECTED_CONE);
    if (inspected?.watches) this.drawRange(selected);
    if (inspected?.way) this.drawWay(selected, inspected.way);
  }

  /** They are filled as one shape, so that those of a crowd do not add up and cover the map. */
  private drawCones(sprites: Sprite[], terrain: Terrain, color: string): void {
    const { screen } = this;
    const { context } = screen;
    context.beginPath();
    for (const sprite of sprites) {
      const { range, fieldOfView = 0 } = this.sights.get(sprite.kind)!;
      const { x, heading = sprite.facing > 0 ? 0 : 180 } = sprite;
      const y = this.middleOf(sprite);
      const rays = Math.ceil(fieldOfView / DEGREES_PER_RAY);
      context.moveTo(screen.x(x), screen.y(y));
      for (let ray = 0; ray <= rays; ray++) {
        const angle = (heading + fieldOfView * (ray / rays - 0.5)) * DEGREE;
        const [dx, dy] = [range * Math.cos(angle), range * Math.sin(angle)];
        const share = Math.min(1, rayToWall(terrain, Math.floor(x), Math.floor(y), dx, dy, 1));
        context.lineTo(screen.x(x + share * dx), screen.y(y + share * dy));
      }
    }
    context.fillStyle = color;
    context.fill();
  }

  private drawRange(sprite: Sprite): void {
    const sight = this.sights.get(sprite.kind);
    if (!sight) return;
    this.screen.at(sprite.x, this.middleOf(sprite), (pen) => {
      pen.context.setLineDash(DASHES);
      pen.arc(RANGE, 1.5, 0, 0, sight.range);
    });
  }

  /** The way is of the feet, and is drawn from the middle. */
  private drawWay(sprite: Sprite, { turns, beyond }: Way): void {
    const offsetOf = ({ x, y }: { x: number; y: number }) => [x - sprite.x, y - sprite.y] as const;
    this.screen.at(sprite.x, this.middleOf(sprite), (pen) => {
      pen.line(WAY, 2, 0, 0, ...turns.flatMap(offsetOf));
      for (const turn of turns) pen.oval(WAY, ...offsetOf(turn), 3);
      const last = turns.at(-1) ?? sprite;
      pen.arc(WAY, 2, ...offsetOf(beyond ?? last), 7);
      pen.context.setLineDash(DASHES);
      if (beyond) pen.line(WAY, 1.5, ...offsetOf(last), ...offsetOf(beyond));
    });
  }

  private middleOf(sprite: Sprite): number {
    return sprite.y - this.kindOf(sprite).height / 2;
  }
}
