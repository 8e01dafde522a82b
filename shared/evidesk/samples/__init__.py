"""Small fictional examples to try things on."""

import json
from pathlib import Path

TOPIC = Path(__file__).with_name("topic.jsonl")
STORY_TITLE = "Sample: the Orlen Bay ferry (fictional)"
STORY_DRAFT = Path(__file__).with_name("story") / "draft.txt"


def story_sources() -> list[Path]:
    return sorted(STORY_DRAFT.with_name("sources").iterdir())


def topic_texts() -> tuple[str, list[tuple[str, str]]]:
    """The sample topic's claim, and the title and text of each of its documents."""
    topic = json.loads(TOPIC.read_bytes())
    return topic["claim"], [(document["title"], document["text"]) for document in topic["documents"]]
