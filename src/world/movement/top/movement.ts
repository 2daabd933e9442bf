import { signAcross, signDown } from "../../spatial/angles.js";
import type { Body } from "../../entities/body.js";
import { FreeMovement } from "../free-movement.js";
import { Style } from "../movement.js";
import { face } from "../steering.js";
import { Navigator } from "../../navigation/navigator.js";

/** Ahead is the way that it last moved. */
export class TopMovement extends FreeMovement {
  override readonly style = Style.TopDown;
  readonly navigator = new Navigator(this.collider);

  override step(body: Body): void {
    const { vx, vy } = body;
    super.step(body);
    const slides = body.vx !== vx || body.vy !== vy;
    if (slides) face(this, body, body.vx, body.vy);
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
