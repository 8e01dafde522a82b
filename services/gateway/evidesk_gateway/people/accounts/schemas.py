from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from evidesk.storage.tables import User
from evidesk.storage.tables.accounts import AdminActionKind
from evidesk_gateway.core.schemas import LARGEST_ID, Body, Line, View
from evidesk_gateway.people.members.schemas import MemberView

Password = Annotated[str, StringConstraints(max_length=1_000)]


class Account(View):
    id: int
    name: str
    admin: bool
    disabled: bool
    has_password: bool


def account(user: User) -> Account:
    return Account.of(user, has_password=user.password_hash is not None)


class NewAccount(Body):
    name: Line
    admin: bool = False


class CreatedAccount(Account):
    token: str


class SolelyOwnedTeam(View):
    """An admin learns who is on it, but nothing of its work."""

    story_id: int
    members: list[MemberView] = Field(description="Those who can take over.")


class NewOwner(Body):
    story_id: int = Field(ge=0, le=LARGEST_ID)
    user_id: int = Field(ge=0, le=LARGEST_ID)


class AccountChange(Body):
    admin: bool | None = None
    disabled: bool | None = None
    password: Password | None = None
    new_owners: list[NewOwner] | None = Field(
        None, description="With `disabled: true`. A team that is left out keeps its disabled owner."
    )


class Link(View):
    url: str


class NewToken(Body):
    name: Line = ""


class TokenView(View):
    id: int
    name: str
    created_at: datetime


class CreatedToken(TokenView):
    token: str


class AdminActionView(View):
    id: int
    at: datetime
    by: str | None = Field(description="The admin's name. Null if it was done at the server's command line.")
    kind: AdminActionKind = Field(description="What was made or set. A new account comes with a token.")
