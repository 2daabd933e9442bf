import type { Room } from "@colyseus/sdk";
import { attach, type Game } from "tickstate/client";

export const joinOptions = ({ index }: { index: number }) => ({ name: `Bot ${index + 1}` });

/** A client for the load test. It gets ready, and in its turn raises a likely bid or calls an unlikely one. */
export default async function bot(room: Room, { random }: { random: () => number }) {
  const game = await attach(room);
  let isWaiting = false;
  return async () => {
    if (isWaiting) return;
    isWaiting = true;
    try {
      if (game.me.states.includes("watching")) await game.fire("ready");
      else if (game.me.states.includes("thinking")) await move(game, random);
    } finally {
      isWaiting = false;
    }
  };
}

function move(game: Game, random: () => number): Promise<boolean> {
  const { bidDice: quantity, bidFace: face, diceInPlay } = game.match!.params as Record<string, number>;
  const cup = game.me.params.cup as number[];
  const expected = (wanted: number) =>
    cup.filter((die) => die === wanted || die === 1).length + (diceInPlay - cup.length) / 3;
  if (quantity > expected(face) + random() / 2 || quantity === diceInPlay) return game.fire("liar");
  const [best] = [6, 5, 4, 3, 2].sort((one, other) => expected(other) - expected(one));
  return game.fire("bid", { face: best, quantity: best > face ? Math.max(1, quantity) : quantity + 1 });
}
