"""Parts two facing pages that are saved as one."""

from dataclasses import replace

from evidesk_ingest.readers.pdf.lines import Page, into_lines, usual_size

_FOLD_EMS, _PROSE_EMS = 2, 15


def halves(page: Page) -> list[Page]:
    """A wide table has a channel down its middle too, but rules cross it, or one side has no long lines."""
    if not page.lines or page.width < 1.25 * page.height:
        return [page]
    size = usual_size(page.lines)
    fold = page.width / 2 * (1 if page.lines[0].right > 0 else -1)  # A right-to-left page is mirrored.
    fragments = [fragment for line in page.lines for fragment in line.fragments]
    spans = [(f.left, f.right) for f in fragments] + [(r.left, r.right) for r in page.rules if r.width > 3]
    if any(left < fold + _FOLD_EMS * size and right > fold - _FOLD_EMS * size for left, right in spans):
        return [page]
    first, second = [f for f in fragments if f.left < fold], [f for f in fragments if f.left > fold]
    if not all(any(f.right - f.left > _PROSE_EMS * size for f in side) for side in (first, second)):
        return [page]
    return [replace(page, lines=into_lines(first), asides=[]), replace(page, lines=into_lines(second))]
