/** @type {(number: number, one: string, many?: string) => string} */
export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {string | null} iso */
export const moment = (iso) =>
  iso && new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {Record<string, string>} */
export const STATES = { unread: "Unread", reading: "Started", finished: "Finished", set_aside: "Set aside" };

/** @param {Omit<Desk.Label, "note"> | null | undefined} label */
export function labelName(label) {
  if (!label) return "No label";
  if (label.evidence) return capital(label.stance ?? "accepted");
  return label.context ? "Kept as context" : label.repeats ? "Kept as a repeat" : "Rejected";
}

/**
 * The CSS class of a label.
 * @param {Omit<Desk.Label, "note">} label
 */
export const labelClass = ({ evidence, stance, context, repeats }) =>
  evidence ? (stance ?? "accepted") : context ? "context" : repeats ? "repeat" : "rejected";

/** @param {string} text */
export const opening = (text) => ([...text].length > 60 ? `${[...text].slice(0, 60).join("")}…` : text);

export const LONGEST_NOTE = 10_000;

/**
 * A place in a recording, as 1:02 or 1:00:02.
 * @param {number} seconds
 */
export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  /** @param {number} number */
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(rest)}`;
}

/** @param {string} code */
export function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code;
  }
}

/**
 * A sentence as one line. A table row's cells get their headers.
 * @param {{text: string, columns?: string[] | null}} sentence
 */
export function withHeaders({ text, columns }) {
  if (!columns) return text;
  const cells = text.split("\t").map((cell, at) => cell.trim() && (columns[at] ? `${columns[at]}: ${cell}` : cell));
  return cells.filter(Boolean).join("; ");
}
