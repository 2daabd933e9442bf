const ROUNDS = 27;

/**
 * Speck64/128, a block cipher on 32-bit words. Without its key, no number that it gives can be worked out from others.
 * The ciphers of Node and of browsers are not used, since a draw must be synchronous and must not allocate.
 */
export class Cipher {
  /** The other half of the block that `encrypt` gave last. */
  second = 0;
  private readonly roundKeys = new Int32Array(ROUNDS);

  /** `key` is four 32-bit words. */
  constructor(readonly key: readonly number[]) {
    const rest = key.slice(1);
    for (let round = 0, word = key[0]; round < ROUNDS; round++) {
      this.roundKeys[round] = word;
      const next = (word + rotateLeft(rest[round], 24)) ^ round;
      rest.push(next);
      word = rotateLeft(word, 3) ^ next;
    }
  }

  /** Returns the first half of the block. */
  encrypt(a: number, b: number): number {
    const { roundKeys } = this;
    let x = a | 0;
    let y = b | 0;
    for (let round = 0; round < ROUNDS; round++) {
      x = (rotateLeft(x, 24) + y) ^ roundKeys[round];
      y = rotateLeft(y, 3) ^ x;
    }
    this.second = y;
    return x;
  }

  /** A cipher for one purpose, whose key says nothing of this one's. `a` is not negative. */
  derive(a: number, b: number): Cipher {
    return new Cipher([this.encrypt(a, b), this.second, this.encrypt(~a, b), this.second]);
  }
}

/** What a population draws from in place of its seed. Timers have a key apart, since each is drawn again as it runs. */
export interface RandomKeys {
  draws: Cipher;
  timers: Cipher;
}

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
