import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evidesk.settings import load_settings
from evidesk_cli.options import DataDir

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from evidesk.storage.tables import Membership

app = typer.Typer(help="Manage accounts, straight in the database.", no_args_is_help=True)


@app.command()
def add(name: str, admin: Annotated[bool, typer.Option("--admin")] = False, data: DataDir = None) -> None:
    """Create an account and print its API token."""
    from evidesk_gateway.core.tokens import issue_token
    from evidesk_gateway.people.accounts.admin_actions import record_admin_action
    from evidesk_gateway.people.accounts.service import add_user

    with _transaction(data) as session:
        user = add_user(session, name, admin=admin)
        record_admin_action(session, user, None, "account")
        _, secret = issue_token(session, user.id, "api", "first token")
    print(secret)


@app.command()
def token(name: str, data: DataDir = None) -> None:
    """Print a new API token for an account."""
    from evidesk_gateway.core.tokens import issue_token
    from evidesk_gateway.people.accounts.admin_actions import record_admin_action
    from evidesk_gateway.people.accounts.service import user_named

    with _transaction(data) as session:
        user = user_named(session, name)
        record_admin_action(session, user, None, "token")
        _, secret = issue_token(session, user.id, "api", "from the command line")
    print(secret)


@app.command()
def link(name: str, data: DataDir = None) -> None:
    """Print a link that signs an account in once."""
    from evidesk_gateway.core.tokens import sign_in_link
    from evidesk_gateway.people.accounts.admin_actions import record_admin_action
    from evidesk_gateway.people.accounts.service import user_named

    base_url = load_settings(data).public_url or "http://127.0.0.1:8000"
    with _transaction(data) as session:
        user = user_named(session, name)
        record_admin_action(session, user, None, "sign_in_link")
        url = sign_in_link(session, user.id, base_url)
    print(url)


@app.command()
def password(name: str, data: DataDir = None) -> None:
    """Set an account's password, and end its logins. Without a terminal, it is read from standard input."""
    from evidesk_gateway.people.accounts.admin_actions import record_admin_action
    from evidesk_gateway.people.accounts.passwords import hash_password
    from evidesk_gateway.people.accounts.service import set_password, user_named

    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    else:
        chosen = sys.stdin.readline().rstrip("\r\n")
    password_hash = hash_password(chosen)
    with _transaction(data) as session:
        user = user_named(session, name)
        record_admin_action(session, user, None, "password")
        set_password(session, user, password_hash)
    print(f"The password of {name} is set.")


@app.command()
def disable(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing, and make nobody an owner.")] = False,
    data: DataDir = None,
) -> None:
    """Disable an account, and revoke its tokens. Asks who takes over each team that only it owns."""
    from evidesk_gateway.people.accounts import disabling
    from evidesk_gateway.people.accounts.service import user_named

    with _transaction(data) as session:
        teams = disabling.solely_owned_teams(session, user_named(session, name))
    new_owners = {}
    if not yes:
        typer.confirm(f"Disable {name}? Their tokens and logins end for good.", abort=True)
        new_owners = {story_id: heir for story_id, team in teams.items() if (heir := _ask_for_owner(team))}
    with _transaction(data) as session:
        disabling.disable(session, user_named(session, name), None, new_owners)
    print(f"{name} is disabled.")


@app.command()
def enable(name: str, data: DataDir = None) -> None:
    """Enable a disabled account. Its password works again, and its old tokens don't."""
    from evidesk_gateway.people.accounts import disabling
    from evidesk_gateway.people.accounts.service import user_named

    with _transaction(data) as session:
        disabling.enable(session, user_named(session, name))
    print(f"{name} is enabled.")


def _ask_for_owner(team: list["Membership"]) -> int | None:
    print("They are the only owner of a team. Who takes over?\n  0  Nobody")
    for number, place in enumerate(team, 1):
        print(f"  {number}  {place.user.name} ({place.role})")
    answers = {"0": None} | {str(number): place.user_id for number, place in enumerate(team, 1)}
    while (answer := typer.prompt("Number", default="0")) not in answers:
        print(f"Give a number from 0 to {len(team)}.")
    return answers[answer]


@contextmanager
def _transaction(data: Path | None) -> Iterator["Session"]:
    from evidesk.storage.database import Database
    from evidesk.storage.migrate import migrate, needs_migration

    database = Database(load_settings(data))
    if needs_migration(database):
        migrate(database)
    with database.write() as session:
        yield session
    database.close()
