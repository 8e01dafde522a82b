const LINK = /(?:https?:\/\/|\bwww\.)[^\s<>"“”]+/gi;
const MOST_WORDS_A_LINE = 10;
// A longer line with no link is a text, unless a colon makes it a list's heading.
const LONGEST_HEADING = { words: 3, characters: 24 };

/**
 * Drops the punctuation of the list around a link, but not a bracket that the link itself opened.
 * @param {string} link
 * @returns {string}
 */
function trimmed(link) {
  const bare = link.replace(/[.,;:!?'’*]+$/, "");
  const [opening, closing] = bare.endsWith(")") ? "()" : "[]";
  const isStray = bare.endsWith(closing) && bare.split(closing).length > bare.split(opening).length;
  return isStray ? trimmed(bare.slice(0, -1)) : bare;
}

/**
 * The links of a pasted list, which may have headings, bullets and short names. None for a text that only mentions some.
 * @param {string} text
 */
export function linksOfList(text) {
  const spaced = text.replace(/([,;]|\]\()(?=https?:\/\/)/gi, "$1 ");
  const links = [...new Set((spaced.match(LINK) ?? []).map((link) => trimmed(link).replace(/^www\./i, "https://$&")))];
  const lines = spaced
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => ({
      line: line.trim(),
      hasLink: line.search(LINK) >= 0,
      words: line.replace(LINK, " ").match(/[\p{L}\p{N}]+/gu)?.length ?? 0,
      isSentence: /\p{L}\s+\p{L}.*[.!?。]/u.test(line.replace(LINK, " ")),
    }));
  const isProse = lines.some(({ words, isSentence }) => words > MOST_WORDS_A_LINE || isSentence);
  const isMention = links.length === 1 && lines.some(({ hasLink, words }) => hasLink && words > 2);
  const hasText = lines.some(
    ({ line, hasLink, words }) =>
      !hasLink &&
      !line.endsWith(":") &&
      (words > LONGEST_HEADING.words || line.length > LONGEST_HEADING.characters || /\p{N}/u.test(line)),
  );
  return isProse || isMention || hasText || lines.filter((line) => !line.hasLink).length > links.length + 1
    ? []
    : links;
}

/**
 * Whether a list has words beside its links.
 * @param {string} text
 */
export const hasWords = (text) => /\p{L}/u.test(text.replace(LINK, ""));
