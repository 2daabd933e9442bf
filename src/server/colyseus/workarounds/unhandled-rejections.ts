/**
 * Colyseus leaves some promises unhandled, such as its writes to a Redis that has gone away, and Node ends the process
 * on an unhandled rejection. Returns a function that undoes this.
 */
export function catchUnhandledRejections(onRejection: (error: unknown) => void): () => void {
  process.on("unhandledRejection", onRejection);
  return () => {
    process.off("unhandledRejection", onRejection);
  };
}
