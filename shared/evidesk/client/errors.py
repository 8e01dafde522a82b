from evidesk.errors import EvideskError


class ClientError(EvideskError):
    """The base of the client's errors. The message names the cause."""


class ApiError(ClientError):
    """The gateway refused the call, or went on failing until the retries ran out."""

    def __init__(self, detail: str, status: int, request_id: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status
        self.request_id = request_id


class UnreachableError(ClientError):
    """No answer came. A write may or may not have happened."""


class ProcessingError(ClientError):
    """A document could not be read, or a model could not be trained."""


class WaitTimeoutError(ClientError):
    """The wait ran out. `notice` says what is in the way, and is None if the work is only slow."""

    def __init__(self, message: str, notice: str | None = None) -> None:
        super().__init__(f"{message} {notice}" if notice else message)
        self.notice = notice
