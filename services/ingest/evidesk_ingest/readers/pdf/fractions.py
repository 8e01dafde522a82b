"""Writes a stacked or slanted fraction on one line. Otherwise its top half would pass for a note's marker."""

from dataclasses import replace
from itertools import pairwise

from evidesk_ingest.readers.pdf.geometry import Rect
from evidesk_ingest.readers.pdf.text_layer import Run


def join_fractions(runs: list[Run], rules: list[Rect]) -> list[Run]:
    joined = list(runs := _join_slanted(runs))
    # From the end, so that a join doesn't move the runs that are still to come.
    for index, (above, below) in reversed(list(enumerate(pairwise(runs)))):
        if not _are_stacked(above, below, rules):
            continue
        left, right = min(above.left, below.left), max(above.right, below.right)
        # A sum's total is ruled off too, but no words stand level with that rule.
        for word in runs[max(0, index - 1) : index] + runs[index + 2 : index + 3]:
            is_level = above.baseline + 1 < word.baseline < below.baseline - 1
            if is_level and max(word.left - right, left - word.right) < word.size:
                text = f"{above.text}/{below.text}"
                joined[index : index + 2] = [
                    Run(text, left, right, word.baseline, word.size, doubt=above.doubt)
                ]
                break
    return joined


def _join_slanted(runs: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if not last or last.doubt != run.doubt or abs(run.left - last.right) > 0.3 * run.size:
            joined.append(run)
        elif run.text[0] in "⁄/" and _is_numerator(last, run):
            # After a whole number, "2" and "3/8" mustn't make "23/8".
            follows_digit = len(joined) > 1 and joined[-2].text[-1].isdigit()
            if run.text[0] == "/" and not (last.space_before or follows_digit):
                joined.append(run)  # A power, as in "m²/s".
                continue
            space = "typed" if follows_digit else last.space_before
            joined[-1] = replace(run, text=f"{last.text}/{run.text[1:]}", left=last.left, space_before=space)
        elif (
            last.text[-1] == "/"
            and last.text[:-1].isdecimal()
            and run.text[0].isdecimal()
            and run.size < last.size
        ):
            joined[-1] = replace(last, text=last.text + run.text, right=run.right)
        else:
            joined.append(run)
    return joined


def _is_numerator(run: Run, slash: Run) -> bool:
    is_raised = 0.15 < (slash.baseline - run.baseline) / slash.size < 0.7 and run.size < 0.9 * slash.size
    return is_raised and run.text.isdecimal() and not slash.text[1:2].isalpha()


def _are_stacked(above: Run, below: Run, rules: list[Rect]) -> bool:
    if not (above.text.isdecimal() and below.text.isdecimal() and above.doubt == below.doubt):
        return False
    middle = (above.left + above.right) / 2
    if not (below.left < middle < below.right and 0 < below.baseline - above.baseline < 2 * above.size):
        return False
    widest = max(above.right - above.left, below.right - below.left) + above.size
    return any(
        above.baseline < rule.top < below.baseline and rule.left < middle < rule.right and rule.width < widest
        for rule in rules
    )
