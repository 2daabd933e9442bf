import type * as Phaser from "phaser";
import type { TypesOf } from "tickstate/client";
import type rules from "../game/game.js";

type Entity = TypesOf<typeof rules>["sprite"];

const LABEL_STYLE = { fontFamily: "sans-serif", fontSize: 13, stroke: "#14121c", strokeThickness: 3 };
const LABEL_DEPTH = 1_000_000;
const HIT_MS = 150;

/** The Phaser objects that show one player or NPC, from the sheet that has its kind's name. */
export class EntityView {
  private readonly sprite: Phaser.GameObjects.Sprite;
  private readonly label?: Phaser.GameObjects.Text;
  private hp: number;
  private hitUntil = 0;

  constructor(scene: Phaser.Scene, entity: Entity) {
    // An entity's position is the middle of its feet.
    this.sprite = scene.add.sprite(0, 0, entity.kind).setOrigin(0.5, 1);
    this.sprite.anims.createFromAseprite(entity.kind);
    // Phaser does not read a tag's repeat count. In Aseprite a tag with none loops.
    for (const { name, repeat } of scene.cache.json.get(entity.kind)?.meta.frameTags ?? [])
      this.sprite.anims.get(name).repeat = repeat ? Number(repeat) - 1 : -1;
    if (entity.kind === "hero")
      this.label = scene.add.text(0, 0, entity.name, LABEL_STYLE).setOrigin(0.5, 1).setDepth(LABEL_DEPTH);
    this.hp = entity.hp;
  }

  update({ x, y, facing, hp, states }: Entity): void {
    const { sprite } = this;
    const { now } = sprite.scene.time;
    // Those lower on the screen are in front.
    sprite.setPosition(Math.round(x), Math.round(y)).setDepth(y);
    sprite.setFlipX(facing < 0);
    this.label?.setPosition(sprite.x, sprite.y - 38);

    // A state plays the animation with its name, or else `idle`.
    const animation = states.findLast(({ name }) => sprite.anims.exists(name))?.name ?? "idle";
    if (sprite.anims.getName() !== animation && sprite.anims.exists(animation)) sprite.play(animation);

    if (hp < this.hp) this.hitUntil = now + HIT_MS;
    this.hp = hp;
    sprite.setTint(now < this.hitUntil ? 0xff5050 : 0xffffff);
  }

  destroy(): void {
    this.sprite.destroy();
    this.label?.destroy();
  }
}
