export function npcName(kind: string, id: number): string {
  return `${kind}-${id}`;
}
