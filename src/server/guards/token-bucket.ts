/** A limit on a rate, which allows a burst of `capacity`. It starts full. */
export class TokenBucket {
  private tokens: number;
  private filledAt = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly capacity = perSecond,
  ) {
    this.tokens = capacity;
  }

  /** Takes `count` tokens, or none if there are too few. */
  take(count = 1): boolean {
    const now = performance.now();
    this.tokens = Math.min(this.capacity, this.tokens + ((now - this.filledAt) / 1000) * this.perSecond);
    this.filledAt = now;
    if (this.tokens < count) return false;
    this.tokens -= count;
    return true;
  }
}
