/**
 * Colyseus leaves some promises unhandled, such as its writes to a Redis that has gone away, and Node ends the process
 * on an unhandled rejection. Returns a function that undoes this.
 */
export function catchUnhandledRejections(onRejection: (error: unknown) => void): () => void {
  const listener = (error: unknown) => {
    // Colyseus loads @pm2/io if it can, which prints the whole error. One from Redis may hold AUTH with its password.
    if (error instanceof Error) Reflect.deleteProperty(error, "command");
    onRejection(error);
  };
  process.prependListener("unhandledRejection", listener);
  return () => {
    process.off("unhandledRejection", listener);
  };
}
