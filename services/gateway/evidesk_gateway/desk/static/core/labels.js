// What a label is. A label is a `Desk.Label`, or null where there is none.

/** What accepting and rejecting change in a label. */
export const ACCEPTED = { evidence: true, repeats: false };
export const REJECTED = { evidence: false, repeats: false, context: false };

/**
 * What each decision changes in a label, by the name of its key. Null clears it.
 * @satisfies {Record<string, Partial<Desk.Label> | null>}
 */
export const DECISIONS = {
  accept: ACCEPTED,
  reject: REJECTED,
  supports: { ...ACCEPTED, stance: "supports" },
  contradicts: { ...ACCEPTED, stance: "contradicts" },
  context: { ...REJECTED, context: true },
  repeats: { ...REJECTED, repeats: true },
  clear: null,
};

/**
 * What the checker decided, in full: labels from release 0.1.0 lack the later fields.
 * @param {Desk.Label} label
 */
export const contentOf = ({
  evidence,
  stance = null,
  note = null,
  quote = null,
  repeats = false,
  context = false,
}) => ({ evidence, stance, note, quote: quote && { start: quote.start, end: quote.end }, repeats, context });

/** @type {(one?: Desk.Label | null, other?: Desk.Label | null) => boolean} */
export const sameLabel = (one, other) =>
  JSON.stringify(one ? contentOf(one) : null) === JSON.stringify(other ? contentOf(other) : null);

/**
 * The label with `fields` changed, less what no longer fits: only evidence has a stance, and only what is kept a quote.
 * @param {Desk.Label | null | undefined} label
 * @param {Partial<Desk.Label>} fields
 * @returns {Desk.Label}
 */
export function changedLabel(label, fields) {
  const next = contentOf({ evidence: true, stance: null, note: null, ...label, ...fields });
  if (!next.evidence) next.stance = null;
  if (next.evidence || next.repeats) next.context = false;
  if (!isKept(next)) next.quote = null;
  return next;
}

/** @param {Pick<Desk.Label, "evidence" | "repeats" | "context">} label */
export const isKept = ({ evidence, repeats, context }) => Boolean(evidence || repeats || context);

/** @param {string} state */
export const isClosed = (state) => state === "finished" || state === "set_aside";

/**
 * @template {Desk.Change} Given
 * @param {Given} change
 * @returns {change is Given & Desk.LabelChange}
 */
export const isLabel = (change) => change.index !== undefined;
