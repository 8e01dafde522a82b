"""Earlier checks of what a draft says."""

from collections import Counter, defaultdict

from fastapi import APIRouter

from evidesk.stories.findings import current_draft
from evidesk.text.search_terms import search_terms
from evidesk_gateway.core.access import story_access
from evidesk_gateway.core.callers import SignedIn
from evidesk_gateway.core.context import Gateway
from evidesk_gateway.core.schemas import Id, Page
from evidesk_gateway.stories.schemas import EarlierCheck
from evidesk_gateway.topics.search.claims import SIMILAR, visible_claims, with_states

router = APIRouter()

_MOST_A_SENTENCE = 2


@router.get("/stories/{story_id}/earlier-checks")
def list_earlier_checks(story_id: Id, gateway: Gateway, user: SignedIn) -> Page[EarlierCheck]:
    """Claims from elsewhere, among those that the caller may see, that share most of a sentence's words."""
    with gateway.database.read() as session:
        story_access(session, user, story_id)
        draft = current_draft(session, story_id)
        claims = [each for each in visible_claims(session, user) if each.story_id != story_id]
        terms = [set(search_terms(each.claim)) for each in claims]
        holders = defaultdict(list)
        for at, own in enumerate(terms):
            for term in own:
                holders[term].append(at)
        pairs = []
        for index, sentence in enumerate(draft.sentences if draft else []):
            own = set(search_terms(sentence["text"]))
            # A claim that is alike enough has one of these. Leaving out the commonest words keeps this quick.
            rarest = sorted(own, key=lambda term: len(holders[term]))[: int((1 - SIMILAR) * len(own)) + 1]
            near = sorted({at for term in rarest for at in holders[term]})
            shares = Counter({at: 1000 * len(own & terms[at]) // len(own | terms[at]) for at in near})
            pairs += [
                (index, claims[at])
                for at, share in shares.most_common(_MOST_A_SENTENCE)
                if share >= 1000 * SIMILAR
            ]
        stated = with_states(session, user, [claim for _, claim in pairs])
    return Page(
        items=[
            EarlierCheck.of(claim, sentence=index) for (index, _), claim in zip(pairs, stated, strict=True)
        ]
    )
