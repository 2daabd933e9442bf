/**
 * The schema decoder reports malformed bytes only on the console, and carries on.
 * This replaces the console's `warn` and `error` while `decode` runs, and throws if either was called.
 */
export function decodeStrictly(decode: () => void): void {
  const { warn, error } = console;
  let reports = 0;
  console.warn = console.error = () => reports++;
  try {
    decode();
  } finally {
    console.warn = warn;
    console.error = error;
  }
  if (reports > 0) throw new Error("malformed input");
}
