from pydantic import Field

from evidesk.storage.tables import Role
from evidesk_gateway.core.schemas import Body, Line, View


class NewMember(Body):
    name: Line
    role: Role = "editor"
    change_role: bool = Field(
        default=True, description="If false, someone who is on the team in another role is a 409."
    )


class RoleChange(Body):
    role: Role


class MemberView(View):
    user_id: int
    name: str
    role: Role
    disabled: bool
