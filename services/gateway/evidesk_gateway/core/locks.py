from sqlalchemy.orm import Session

from evidesk.learning.revisions import lock_story
from evidesk.storage.tables import Member, Role, User
from evidesk_gateway.core.access import membership


def locked_topic(session: Session, user: User, topic_id: int, role: Role) -> Member:
    """Locks a topic's story, and gives the user's member as it is then. Call it before any other write.

    While this waits for the lock, the topic may be changed, moved or deleted, so it is read again.
    """
    locked = None
    while (member := membership(session, user, topic_id, role)).topic.story_id != locked:
        locked = member.topic.story_id
        lock_story(session, locked)
        session.expire_all()
    return member
