import re
from pathlib import Path

_ROOT = Path(__file__).parents[1]
# A group that ends in |(?!) is repeated correctly.
_POSSESSIVE_GROUP = re.compile(r"(?<!\|\(\?!\))(?<!\\)\)[*+?]\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches (?:...)*+ wrongly or raises. Write (?>(?:...)*)."""
    found = [
        f"{path.relative_to(_ROOT)}:{number}"
        for folder in ("shared", "services", "cli")
        for path in (_ROOT / folder).rglob("*.py")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if _POSSESSIVE_GROUP.search(line) and not line.lstrip().startswith("#")
    ]
    assert found == []
