/** How long a hook may keep a client waiting to join. */
const JOIN_HOOK_SECONDS = 10;

/** Waits for what a hook returned, and rejects with an error that names the hook if that takes too long. */
export async function withinJoinTime<T>(hook: string, result: T | Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    const fail = () => reject(new Error(`${hook} did not answer within ${JOIN_HOOK_SECONDS} s.`));
    timer = setTimeout(fail, JOIN_HOOK_SECONDS * 1000).unref();
  });
  try {
    return await Promise.race([result, timeout]);
  } finally {
    clearTimeout(timer);
  }
}
