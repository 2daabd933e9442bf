import { crc32 } from "node:zlib";

/* Values as lines of a checksum, a space and JSON, so that a write that was cut off is seen as such. */

const CHECKSUM_DIGITS = 8;
const NEWLINE = 10;

export function encodeLine(value: object): Buffer {
  const json = JSON.stringify(value);
  return Buffer.from(`${crc32(json).toString(16).padStart(CHECKSUM_DIGITS, "0")} ${json}\n`);
}

/** The lines up to the first that is cut off or damaged, and how many bytes they take. */
export function decodeLines<Line>(file: Buffer): { lines: Line[]; bytes: number } {
  const lines: Line[] = [];
  let bytes = 0;
  for (let end = file.indexOf(NEWLINE); end >= 0; end = file.indexOf(NEWLINE, bytes)) {
    const json = file.subarray(bytes + CHECKSUM_DIGITS + 1, end);
    if (json.length === 0 || crc32(json) !== parseInt(file.toString("latin1", bytes, bytes + CHECKSUM_DIGITS), 16))
      break;
    lines.push(JSON.parse(json.toString()));
    bytes = end + 1;
  }
  return { lines, bytes };
}
