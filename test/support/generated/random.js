import { fraction, mix } from "../../../dist/src/fsm/store/random.js";

export function seeded(seed) {
  let draws = 0;
  const random = () => fraction(mix(seed, draws++));
  random.below = (count) => Math.floor(random() * count);
  random.chance = (share) => random() < share;
  random.pick = (items) => items[random.below(items.length)];
  return random;
}

/** A player who changes what it holds every few frames. */
export function randomFrames(seed) {
  const random = seeded(seed);
  let frame = { moveX: 0, moveY: 0, buttons: 0 };
  return () => {
    if (random.chance(0.03)) frame = { ...frame, moveX: random.pick([-1, 0, 1]) };
    if (random.chance(0.08)) frame = { ...frame, buttons: frame.buttons ^ random.pick([2, 4, 8]) };
    return frame;
  };
}
