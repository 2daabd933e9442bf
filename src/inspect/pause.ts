/** Whether a room is paused, and how many single steps it has been asked for. */
export class Pause {
  isPaused = false;
  private stepsWanted = 0;

  pause(): void {
    this.isPaused = true;
    this.stepsWanted = 0;
  }

  resume(): void {
    this.isPaused = false;
    this.stepsWanted = 0;
  }

  step(): void {
    this.isPaused = true;
    this.stepsWanted++;
  }

  /** Call once in each tick. Returns whether that tick may run. */
  takeTick(): boolean {
    if (!this.isPaused) return true;
    if (this.stepsWanted === 0) return false;
    this.stepsWanted--;
    return true;
  }
}
