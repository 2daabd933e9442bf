/** How the decoder's reports begin. */
const REPORT = /^(@colyseus\/schema|"refId" not found|Please report this issue|decode\.)/;

/**
 * The schema decoder reports malformed bytes only on the console, and carries on. This watches the console's `warn` and
 * `error` while `decode` runs, and throws if there was a report. What a room's `sanitize` prints gets through.
 */
export function decodeStrictly(decode: () => void): void {
  const { warn, error } = console;
  let reports = 0;
  const watched =
    (print: typeof warn) =>
    (...parts: unknown[]) =>
      typeof parts[0] === "string" && REPORT.test(parts[0]) ? reports++ : print(...parts);
  console.warn = watched(warn);
  console.error = watched(error);
  try {
    decode();
  } finally {
    console.warn = warn;
    console.error = error;
  }
  if (reports > 0) throw new Error("malformed input");
}
