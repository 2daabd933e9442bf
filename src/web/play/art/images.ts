import type { Art, Color } from "../../../protocol/internal.js";
import { newCanvas } from "../render/screen.js";

type Picture = ImageBitmap | HTMLCanvasElement;

/** A game's images, and the coloured copies that are made of them. */
export class Images {
  private readonly copies = new Map<string, Picture>();

  private constructor(private readonly pictures: (Picture | undefined)[]) {}

  /** Rejects if one cannot be fetched. One that the browser cannot decode is left out. */
  static async load(listed: Art["images"], base: URL): Promise<Images> {
    const pictures = listed.map(async ({ path, transparent }) => {
      const response = await fetch(new URL(path, base));
      if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
      const bitmap = await createImageBitmap(await response.blob()).catch(() =>
        console.warn(`${response.url} is not an image that this browser can decode.`),
      );
      return bitmap ? (transparent ? without(bitmap, transparent) : bitmap) : undefined;
    });
    return new Images(await Promise.all(pictures));
  }

  /** An image, with each channel multiplied by that of `tint`. */
  get(index: number, tint?: Color): Picture | undefined {
    if (!tint || tint.every((part) => part === 1)) return this.pictures[index];
    return this.copy(index, String(tint), (value, channel) => value * tint[channel]);
  }

  /** A nearly white copy of an image, for the flash of a hit. */
  flashed(index: number): Picture | undefined {
    return this.copy(index, "flash", (value, channel) => (channel === 3 ? value : 204 + value / 5));
  }

  private copy(index: number, name: string, change: (value: number, channel: number) => number): Picture | undefined {
    const [picture, key] = [this.pictures[index], `${index} ${name}`];
    if (picture && !this.copies.has(key))
      this.copies.set(
        key,
        edited(picture, (data) => data.forEach((value, at) => (data[at] = change(value, at % 4)))),
      );
    return this.copies.get(key);
  }
}

function without(picture: Picture, color: Color): Picture {
  const [red, green, blue] = color.map((part) => Math.round(part * 255));
  return edited(picture, (data) => {
    for (let at = 0; at < data.length; at += 4)
      if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
  });
}

function edited(picture: Picture, edit: (data: Uint8ClampedArray) => void): Picture {
  const context = newCanvas(picture.width, picture.height);
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, picture.width, picture.height);
  edit(pixels.data);
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}
