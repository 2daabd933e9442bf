import { parseSeconds } from "../../fsm/internal.js";
import type { Cell } from "./grid.js";

export type DecimalMark = "." | ",";

/** A number as it is shown. Its value may depend on which mark is the decimal one. */
export interface Shown {
  type: "number";
  /** Undefined under a mark with which it is no number. */
  values: Record<DecimalMark, number | undefined>;
  unit?: string;
}

export type Reading = Shown | { type: "boolean"; value: boolean } | { type: "text" | "error" };

/** As spreadsheets write them in each language. Only the English may be in small letters, since `sand` is also text. */
const TRUE = `true True TRUE WAHR VRAI VERDADERO VERO VERDADEIRO WAAR SANT SANN SAND TOSI PRAWDA PRAVDA IGAZ DOĞRU
  ADEVĂRAT ИСТИНА ІСТИНА ΑΛΗΘΕΣ ΣΩΣΤΌ 참`;
const FALSE = `false False FALSE FALSCH FAUX FALSO ONWAAR FALSKT USANN FALSK EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ
  FALS ЛОЖЬ ХИБНІСТЬ БРЕХНЯ ΨΕΥΔΕΣ ΛΆΘΟΣ 거짓`;
const BOOLEANS = new Map([TRUE, FALSE].flatMap((words) => words.split(/\s+/).map((word) => [word, words === TRUE])));

/** #DIV/0!, #NAME? and #N/A in any language, a column too narrow for its number, and LibreOffice's Err:502. */
const ERROR =
  /^(#[¡¿]?[\p{Lu}\d/_.]+[!?]|#\p{Lu}{1,2}[/.]\p{Lu}\.?|#(NV|YOK|ND|NB)|#{3,}|(Err|Fehler|Errore?|Fout) ?: ?5\d\d)$/u;
const NUMBER = /^([-+−–]?)(?:\p{Sc}\s?)?([-−]?)([\d.,][\d.,'’\s]*?)(e[-+]?\d{1,3})?\s?(%|ms|s|\p{Sc})?$/iu;
const UNIT_POWERS: Record<string, number> = { "%": -2, ms: -3 };
const DIGITS = { ".": digitsWith("\\.", ","), ",": digitsWith(",", ".") };
const TEXT: Reading = { type: "text" };

/** Thousands may be set off by the other mark, an apostrophe or a space; in India, so may lakhs. */
function digitsWith(mark: string, other: string): RegExp {
  const group = `[${other}'’\\s]`;
  return new RegExp(`^(\\d*|[1-9]\\d{0,2}(?:${group}\\d{3})+|[1-9]\\d?(?:,\\d\\d)+${group}\\d{3})(?:${mark}(\\d+))?$`);
}

function exactly(value: number, unit?: string): Shown {
  return { type: "number", values: { ".": value, ",": value }, unit };
}

/** What a cell of YAML or JSON is. A time is a number, and so is one in quotes, as converters from CSV write it. */
export function readValue(cell: NonNullable<Cell>): Reading {
  if (typeof cell === "boolean") return { type: "boolean", value: cell };
  if (typeof cell === "number") return Number.isFinite(cell) ? exactly(cell) : TEXT;
  if (/^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(cell)) return exactly(Number(cell));
  const seconds = parseSeconds(cell);
  if (seconds !== undefined) return exactly(seconds, cell.includes("ms") ? "ms" : "s");
  return ERROR.test(cell) ? { type: "error" } : TEXT;
}

/** What a cell that a spreadsheet saved is. */
export function readShown(cell: string): Reading {
  const boolean = BOOLEANS.get(cell);
  if (boolean !== undefined) return { type: "boolean", value: boolean };
  // Seconds that are typed as a machine has them mean the same in any language.
  if (!cell.endsWith("ms") && parseSeconds(cell) !== undefined) return readValue(cell);
  const [, sign, innerSign, digits, exponent = "e0", written] = (cell.length <= 64 && NUMBER.exec(cell)) || [];
  if (!digits) return ERROR.test(cell) ? { type: "error" } : TEXT;

  const unit = written?.toLowerCase();
  const valueWith = (mark: DecimalMark) => {
    const [, whole, fraction = "0"] = DIGITS[mark].exec(digits) ?? [];
    if (whole === undefined) return undefined;
    // Moving the point in the text is exact, where 1.1 / 100 is not.
    const power = Number(exponent.slice(1)) + (UNIT_POWERS[unit] ?? 0);
    const size = Number(`${whole.replace(/\D/g, "")}.${fraction}e${power}`);
    if (!Number.isFinite(size)) return undefined;
    return (sign && sign !== "+") || innerSign ? 0 - size : size;
  };
  const values = { ".": valueWith("."), ",": valueWith(",") };
  return values["."] === undefined && values[","] === undefined ? TEXT : { type: "number", values, unit };
}
