import { angleOf, signAcross, signDown, vectorOf } from "../../spatial/angles.js";
import type { Body } from "../../entities/body.js";
import { FreeMovement } from "../free-movement.js";
import { FlowFields } from "./flow-field.js";

/** Long enough that every whole angle keeps both its parts. */
const UNIT = 1000;

/** Ahead is the way that it last moved. */
export class TopMovement extends FreeMovement {
  readonly turnsFreely = true;
  private readonly flowFields = new FlowFields(this.collider);

  override reset(body: Body): void {
    this.setVelocity(body, 0, 0);
    if (signAcross(body.heading) * body.facing < 0) body.heading = body.facing > 0 ? 0 : 180;
  }

  override setVelocity(body: Body, vx?: number, vy?: number): void {
    super.setVelocity(body, vx, vy);
    body.following = 0;
    this.face(body, body.vx, body.vy);
  }

  override walk(body: Body, speed: number): void {
    const { heading } = body;
    const { x, y } = vectorOf(heading, speed);
    this.setVelocity(body, x, y);
    // A slow speed in whole pixels is only roughly that way.
    if (speed > 0) body.heading = heading;
  }

  follow(body: Body, x: number, y: number, speed: number): void {
    const next = this.flowFields.next(body, { x, y });
    if (!next) return this.setVelocity(body, 0, 0);
    this.goTo(body, next.x, next.y, speed);
    body.following = next.x === x && next.y === y ? 0 : 1;
  }

  override face(body: Body, dx: number, dy: number): void {
    super.face(body, dx, dy);
    if (dx !== 0 || dy !== 0) body.heading = angleOf(dx, dy);
  }

  override turn(body: Body): void {
    const { heading } = body;
    super.turn(body);
    body.heading = (heading + 180) % 360;
  }

  override isAhead({ heading }: Body, dx: number, dy: number): boolean {
    const ahead = vectorOf(heading, UNIT);
    return ahead.x * dx + ahead.y * dy >= 0;
  }

  override heading({ heading }: Body): number {
    return heading;
  }

  override step(body: Body): void {
    const { vx, vy } = body;
    super.step(body);
    const slides = body.vx !== vx || body.vy !== vy;
    if (slides) this.face(body, body.vx, body.vy);
  }

  override wallAhead({ x, y, heading }: Body): boolean {
    const { collider } = this;
    const across = signAcross(heading);
    if (across !== 0 && collider.toWall(x, y, across, 1) === 0) return true;
    const down = signDown(heading);
    if (down === 0) return false;
    return (down > 0 ? collider.toFloor(x, y, 1, false) : collider.toCeiling(x, y, 1)) === 0;
  }

  protected override sensesAlongItsWay({ vx, vy, heading }: Body): boolean {
    const across = signAcross(heading);
    const down = signDown(heading);
    return (across === 0 || across * vx > 0) && (down === 0 || down * vy > 0);
  }
}
