"""Errors whose message is written for the person who will read it."""


class EvideskError(Exception):
    """The message names the cause, and is safe to show to a checker."""


class BadInputError(EvideskError):
    """The input is at fault, so trying again with the same input won't help."""


class TooLargeError(BadInputError):
    """The input is past a stated limit."""


class NotFoundError(EvideskError):
    """It doesn't exist, or this checker may not know that it does."""


class NotSignedInError(EvideskError):
    """The token, login or password is missing or wrong."""


class ForbiddenError(EvideskError):
    """The checker can see it, but their role doesn't allow this."""


class ConflictError(EvideskError):
    """The request doesn't fit the present state."""


class UnavailableError(EvideskError):
    """Something else is down. Worth trying again, and not counted against a job."""


class TooManyRequestsError(EvideskError):
    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
