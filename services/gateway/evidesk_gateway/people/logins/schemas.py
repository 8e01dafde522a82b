from pydantic import Field

from evidesk_gateway.core.schemas import Body, Line
from evidesk_gateway.people.accounts.schemas import Account, Password


class PasswordLogin(Body):
    name: Line
    password: Password


class LinkLogin(Body):
    code: Line


class PasswordChange(Body):
    password: Password
    current_password: Password = ""


class OwnAccount(Account):
    needs_current_password: bool = Field(
        description="To set a new one. False without a password, and for an hour after signing in by link."
    )
