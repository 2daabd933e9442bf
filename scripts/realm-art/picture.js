import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

const INK = "#1c1626";

const channels = (color) => [1, 3, 5, 7].map((at) => parseInt(color.slice(at, at + 2) || "ff", 16));

/** The colour, lighter for a factor above 1 and darker below. */
export function shade(color, factor) {
  const scaled = (value) => Math.min(255, Math.round(value * factor));
  return `#${Buffer.from(channels(color).slice(0, 3).map(scaled)).toString("hex")}`;
}

/** A grid of colours such as "#ff8800", with an optional alpha. What is drawn outside it is dropped. */
export class Picture {
  constructor(width, height = width) {
    Object.assign(this, { width, height, pixels: Array(width * height).fill(undefined) });
  }

  at(x, y) {
    return x >= 0 && x < this.width ? this.pixels[y * this.width + x] : undefined;
  }

  /** Sets each pixel for which `colorAt` gives a colour. */
  paint(colorAt) {
    this.pixels = this.pixels.map((old, at) => colorAt(at % this.width, Math.floor(at / this.width)) || old);
    return this;
  }

  box(color, left, top, width = 1, height = 1) {
    return this.paint((x, y) => x >= left && x < left + width && y >= top && y < top + height && color);
  }

  oval(color, middleX, middleY, radiusX, radiusY = radiusX) {
    return this.paint((x, y) => Math.hypot((x + 0.5 - middleX) / radiusX, (y + 0.5 - middleY) / radiusY) <= 1 && color);
  }

  line(color, fromX, fromY, toX, toY) {
    const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1);
    const along = (from, to, step) => Math.round(from + ((to - from) * step) / steps);
    for (let step = 0; step <= steps; step++) this.box(color, along(fromX, toX, step), along(fromY, toY, step));
    return this;
  }

  stamp(other, left = 0, top = 0, scale = 1) {
    return this.paint((x, y) => other.at(Math.floor((x - left) / scale), Math.floor((y - top) / scale)));
  }

  /** Lights the top of the shape, shades its underside, and inks its outline. */
  finish() {
    return this.paint((x, y) => {
      const color = this.at(x, y);
      if (!color) return (this.at(x - 1, y) || this.at(x + 1, y) || this.at(x, y - 1) || this.at(x, y + 1)) && INK;
      if (!this.at(x, y - 1)) return shade(color, 1.2);
      return (!this.at(x, y + 1) || !this.at(x - 1, y)) && shade(color, 0.78);
    });
  }

  save(file) {
    const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]); // 8 bits each of RGBA
    header.writeUInt32BE(this.width, 0);
    header.writeUInt32BE(this.height, 4);
    // Each row starts with the number of its filter, which is none.
    const rows = Array.from(this.pixels, (color = "#00000000", at) => [at % this.width ? [] : 0, channels(color)]);
    const chunks = { IHDR: header, IDAT: deflateSync(Buffer.from(rows.flat(2)), { level: 9 }), IEND: Buffer.alloc(0) };
    writeFileSync(
      file,
      Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...Object.entries(chunks).map(chunk)]),
    );
  }
}

function chunk([type, data]) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length, 0);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Frames of one size, row by row. */
export function sheet(frames, columns = frames.length, scale = 1) {
  const size = frames[0].width * scale;
  const all = new Picture(columns * size, Math.ceil(frames.length / columns) * size);
  frames.forEach((frame, at) => all.stamp(frame, (at % columns) * size, Math.floor(at / columns) * size, scale));
  return all;
}
