import fc from "fast-check";

/** Fixed, so that CI gives the same verdict every time. `npm run test:long` sets fresh ones. */
const seed = Number(process.env.PROPERTY_SEED ?? 1);

/** Runs `check` on generated cases. A failure is shrunk, and shown as JSON that can be pasted into a test. */
export async function forAll(arbitrary, numRuns, check) {
  const property = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
  const { failed, counterexample, errorInstance } = await fc.check(property, { seed, numRuns });
  if (!failed) return;
  const message = `With PROPERTY_SEED=${seed}, this case fails:\n${JSON.stringify(counterexample[0])}`;
  throw new Error(message, { cause: errorInstance });
}

/** The cases that CI runs, for a test of what they cover. */
export function sample(arbitrary, numRuns) {
  return fc.sample(arbitrary, { seed: 1, numRuns });
}

/** Gives a value `percent` times in 100, and otherwise undefined, which is also what it shrinks to. */
export function sometimes(percent, arbitrary = fc.constant(true)) {
  return fc.oneof(
    { withCrossShrink: true },
    { weight: 100 - percent, arbitrary: fc.constant(undefined) },
    { weight: percent, arbitrary },
  );
}

export const between = (min, max) => fc.integer({ min, max });

/** A list of any length up to `maxLength`. */
export function upTo(maxLength, arbitrary) {
  return fc.array(arbitrary, { maxLength, size: "max" });
}

/** Stands for one item of a list that is not known yet. It stays valid however that list shrinks. */
export const choice = fc.noBias(fc.nat(999));

export function pick(items, chosen) {
  return items[chosen % items.length];
}
