from pydantic import Field

from evidesk.storage.tables import Role
from evidesk.storage.tables.stories import StoryRole
from evidesk_gateway.core.schemas import Body, Line, View


class NewStoryMember(Body):
    name: Line
    role: StoryRole = "editor"
    change_role: bool = Field(
        default=True, description="If false, someone who is on the team in another role is a 409."
    )


class NewMember(NewStoryMember):
    role: Role = "editor"


class StoryRoleChange(Body):
    role: StoryRole


class RoleChange(Body):
    role: Role


class MemberView(View):
    user_id: int
    name: str
    role: StoryRole
    disabled: bool
