/* What a tab keeps through a reload. A browser may refuse all storage, and the page then starts afresh each time. */

type Key = "name" | "seat" | `character:${string}`;

export function recall(key: Key): string | undefined {
  try {
    return sessionStorage.getItem(`tickstate-${key}`) || undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: Key, value = ""): void {
  try {
    sessionStorage.setItem(`tickstate-${key}`, value);
  } catch {
    // Nothing is remembered.
  }
}
