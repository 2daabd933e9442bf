export const LINE_HEIGHT = 15;
export const FONT = "12px system-ui, sans-serif";

export interface Text {
  lines: string[];
  width: number;
  height: number;
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });
const letters = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const canvas = document.createElement("canvas").getContext("2d")!;
canvas.font = FONT;

function widthOf(text: string): number {
  return canvas.measureText(text.trimEnd()).width;
}

/** Splits text into pieces that each fit a line: at spaces, or else between words, or else between letters. */
function piecesOf(text: string, width: number): string[] {
  const split = (piece: string, by: Intl.Segmenter) =>
    widthOf(piece) <= width ? [piece] : Array.from(by.segment(piece), ({ segment }) => segment);
  return text
    .split(/(?<= )/)
    .flatMap((piece) => split(piece, words))
    .flatMap((piece) => split(piece, letters));
}

/** Breaks text into lines as this browser's fonts will draw it. */
export function wrap(text: string, width: number, maxLines = Infinity): Text {
  const lines = [""];
  for (const piece of piecesOf(text, width)) {
    if (lines.at(-1) === "" || widthOf(lines.at(-1) + piece) <= width) lines[lines.length - 1] += piece;
    else if (lines.length < maxLines) lines.push(piece);
    else {
      lines[lines.length - 1] += "…";
      break;
    }
  }
  return { lines, width: Math.ceil(Math.max(...lines.map(widthOf))), height: lines.length * LINE_HEIGHT };
}
