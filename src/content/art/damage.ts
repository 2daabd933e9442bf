import { crc32 } from "node:zlib";

/** For each type of image, whether a file is whole, as far as the format tells without decoding its pixels. */
export const IS_WHOLE: Record<string, (bytes: Buffer) => boolean> = {
  png: isWholePng,
  // The last scan is followed by the end marker.
  jpg: (bytes) => bytes.lastIndexOf("ffd9", -1, "hex") > Math.max(0, bytes.lastIndexOf("ffda", -1, "hex")),
  gif: (bytes) => bytes.subarray(-16).includes("003b", 0, "hex"),
  webp: (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length,
  bmp: (bytes) => bytes.readUInt32LE(2) <= bytes.length,
};

/** Each chunk is a length, a type, data and a checksum. Browsers skip a damaged one whose type starts in lower case. */
function isWholePng(bytes: Buffer): boolean {
  let hasPixels = false;
  for (let start = 8; start + 12 <= bytes.length;) {
    const end = start + 8 + bytes.readUInt32BE(start);
    if (end + 4 > bytes.length) return false;
    const type = bytes.toString("latin1", start + 4, start + 8);
    if (!/^[a-z]/.test(type) && crc32(bytes.subarray(start + 4, end)) !== bytes.readUInt32BE(end)) return false;
    if (type === "IEND") return hasPixels;
    hasPixels ||= type === "IDAT";
    start = end + 4;
  }
  return false;
}
