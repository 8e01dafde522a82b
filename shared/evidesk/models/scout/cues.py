"""Lists of telling words. Each only makes a signal, and the fit decides what that is worth."""

import re


def _any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """`unspaced` is for scripts in which a word has no boundary that `re` knows."""
    return re.compile(rf"\b(?:{words})\b" + (f"|{unspaced}" if unspaced else ""), re.IGNORECASE)


# In a claim.
PROPOSAL = _any_of(
    r"^this house|should(?:n['’]t)?|ought|must be|sollten?|deber[ií]a(?:n|mos)?|devrai(?:t|ent)|devrions"
    r"|dever[ií]a(?:m|mos)?|dovre(?:bbe(?:ro)?|mmo)|zouden moeten|zou moeten|powin(?:ien|n[aoy]|niśmy)|bör"
    r"|seharusnya|следует|يجب|ينبغي",
    "应该|應該|べき|चाहिए",
)
JUDGEMENT = _any_of(
    r"harm(?:ful)?|good|bad|better|worse|beneficial|(?:un)?justified|immoral|unethical|unfair|wrong"
)
PAST = _any_of(r"was|were|had|did|fell|rose|won|lost|made|became|began|took|left|grew|said|\w{3,}ed")
PRESENT = _any_of(r"is|are|has|have|does|do|can|will|causes?|makes?|kills?|cures?|prevents?")
SPEECH = _any_of(
    r"says?|said|tells?|told|wrote|writes?|tweet(?:ed)?|claim(?:s|ed)?|stated|announced?|admit(?:s|ted)?"
    r"|warn(?:s|ed)?|argue[sd]|promise[sd]?|declare[sd]?|insist(?:s|ed)?|suggested|acknowledged|denied"
    r"|according to|sagte?|erklärte|laut|dijo|dice|afirmó|según|a dit|déclaré|selon|disse|ha detto"
    r"|сказала?|заявила?|قالت?",
    "表示|声称",
)
QUESTION_WORD = _any_of(
    r"who|whom|whose|what|when|where|which|why|how|wer|wen|wem|wessen|wann|wo(?:her|hin|für|mit|von|zu|durch)?"
    r"|welche[mnrs]?|warum|wie|wieviele?|^was|qué|quién(?:es)?|cuándo|dónde|cuál(?:es)?|cómo|cuánt[oa]s?"
    r"|qui|quand|où|quel(?:le)?s?|pourquoi|comment|combien|quem|quando|onde|qual|quant[oaie]s?|chi|perché"
    r"|кто|что|когда|где|как\w*|почему|сколько|^من|^ما|ماذا|متى|أين|كيف|كم|لماذا|أي",
    "什么|什麼|谁|誰|哪|多少|何|几|怎",
)

# In a source.
_SUSPICION = (
    r"purport\w*|supposed\w*|rumou?rs?|hoax\w*|myths?|viral|memes?|debunk\w*|fact[- ]?check\w*"
    r"|false(?:ly|hoods?)?|fake|misinformation|fabricat\w+|fals[oa]s?|bulos?|boatos?|bufala|supuest\w+"
    r"|desm[ie]+nt\w+|faux|fausses?|rumeurs?|prétend\w*|falsch\w*|angeblich\w*|gerücht\w*|фейк\w*|якобы"
)
SUSPICION = _any_of(_SUSPICION)
"""That something was made up. The other words of `DOUBT` are common in any report of what people said."""
DOUBT = _any_of(
    rf"{_SUSPICION}|claim(?:s|ed|ing)?|alleg\w+|assert\w+|(?:un)?true|truth|(?:in)?accura\w+|(?:in)?correct"
    r"|wrong|mislead\w+|evidence|proof|statements?|exaggerat\w+|baseless|unfounded|experts?|spokes\w+|behaupt\w+"
)
CAVEAT = _any_of(
    r"(?:not|cannot|n['’]t) (?:\w+ ){0,2}(?:represent\w*|reflect|include|mean|imply|measure|count|cover|apply"
    r"|establish|comparable|compared|interpreted|taken as|read as|used to|ruled out|peer[- ]reviewed)"
    r"|caution\w*|caveats?|provisional|preliminary|subject to (?:revision|change)|unverified|incomplete"
    r"|self-reported|(?:under|over)(?:count|estimate|state)\w*|(?:cover|include|count)s? only|excludes?"
)
REFERS_BACK = _any_of(r"^\W*(?:it|its|they|their|this|that|these|those|such|he|she|but|however)")
QUOTATION = re.compile(r'["“„«「]([^"“”„«»「」]{12,})(?:["”“»」]|$)')
