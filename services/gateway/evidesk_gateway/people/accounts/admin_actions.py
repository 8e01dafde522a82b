"""What an admin did that could open someone else's account, kept for its owner to see."""

from sqlalchemy.orm import Session

from evidesk.storage.changes import announce
from evidesk.storage.tables import User
from evidesk.storage.tables.accounts import AdminAction, AdminActionKind


def record_admin_action(session: Session, user: User, by: User | None, kind: AdminActionKind) -> None:
    """Records it, unless the account is the admin's own. `by` is None at the server's command line."""
    if by is None or by.id != user.id:
        session.add(AdminAction(user_id=user.id, by=by.name if by else None, kind=kind))
        announce(session, "admin_action", user_id=user.id)
