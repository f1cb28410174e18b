"""Requests that the gateway turns down. Each protocol words them in its own way."""

from typing import ClassVar

MAX_MESSAGE_BYTES = 2 * 2**20


class Refusal(Exception):
    """`code` is OpenEnv's, `status` HTTP's and `rpc_code` JSON-RPC's."""

    code: ClassVar[str] = "EXECUTION_ERROR"
    status: ClassVar[int] = 409
    rpc_code: ClassVar[int] = -32603


class UnknownUrl(Refusal):
    code, status, rpc_code = "SESSION_ERROR", 404, -32600

    def __init__(self) -> None:
        super().__init__("This gateway URL is unknown, or was revoked.")


class UnknownSession(Refusal):
    code, status, rpc_code = "SESSION_ERROR", 404, -32602

    def __init__(self) -> None:
        super().__init__("There is no such session. It was closed, or forgotten after a day without use.")


class AtCapacity(Refusal):
    code, status, rpc_code = "CAPACITY_REACHED", 429, -32000


class NothingToPlay(Refusal):
    code = "NOTHING_TO_PLAY"


class UnknownMethod(Refusal):
    code, status, rpc_code = "UNKNOWN_TYPE", 404, -32601


class NotJson(Refusal):
    code, status, rpc_code = "INVALID_JSON", 422, -32700


class TooLarge(Refusal):
    code, status, rpc_code = "VALIDATION_ERROR", 413, -32600

    def __init__(self) -> None:
        super().__init__(f"A message may have at most {MAX_MESSAGE_BYTES // 2**20} MB.")


class Unavailable(Refusal):
    status = 503

    def __init__(self) -> None:
        super().__init__("The database does not answer. The session is safe: read its state, then go on.")
