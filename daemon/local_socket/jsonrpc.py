"""JSON-RPC 2.0: a line in, a line out."""

import asyncio
import json
import logging
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from versecue.engine.problems import Problem

MAX_BATCH = 100
SHAPE = 'Send one line such as {"jsonrpc": "2.0", "id": 1, "method": "status"}.'

log = logging.getLogger(__name__)


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603


class Params(BaseModel):
    """A method's parameters, in the order that a list gives them."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


P = TypeVar("P", bound=Params)
Reply = dict[str, object]


@dataclass(frozen=True)
class Method(Generic[P]):
    params: type[P]
    call: Callable[[P], Awaitable[object]]  # raises `Problem` to refuse


Methods = Mapping[str, Method[Any]]


async def answer(line: bytes, methods: Methods) -> bytes:
    """The reply to a request or a batch. Notifications get none."""
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return as_line(refusal(Code.PARSE_ERROR, "The line is not JSON in UTF-8.", SHAPE))
    if not isinstance(message, list):
        reply = await _answer_one(message, methods)
        return as_line(reply) if reply else b""
    if not 1 <= len(message) <= MAX_BATCH:
        return as_line(refusal(Code.INVALID_REQUEST, f"A batch holds from 1 to {MAX_BATCH} requests.", SHAPE))
    replies = []
    for request in message:
        await asyncio.sleep(0)  # the verse path gets its turn between requests
        if reply := await _answer_one(request, methods):
            replies.append(json.dumps(reply))
    return f"[{', '.join(replies)}]\n".encode() if replies else b""


def refusal(code: Code, cause: str, cure: str, request_id: object = None) -> Reply:
    error = {"code": code, "message": f"{cause} {cure}", "data": {"cause": cause, "cure": cure}}
    return {"jsonrpc": "2.0", "id": request_id, "error": error}


def as_line(reply: Reply) -> bytes:
    return json.dumps(reply).encode() + b"\n"


async def _answer_one(request: object, methods: Methods) -> Reply | None:
    if not isinstance(request, dict) or not _is_id(request_id := request.get("id")):
        return refusal(Code.INVALID_REQUEST, "That is not a request with a text or number as its id.", SHAPE)
    name, params = request.get("method"), request.get("params")
    if request.get("jsonrpc") != "2.0" or not isinstance(name, str):
        return refusal(Code.INVALID_REQUEST, "That is not a JSON-RPC 2.0 request.", SHAPE, request_id)
    if name in methods:
        reply = await _call(methods[name], params, request_id)
    else:
        cure = f"The methods are {', '.join(methods)}."
        reply = refusal(Code.METHOD_NOT_FOUND, f"{name[:40]!r} is not a method.", cure, request_id)
    return reply if "id" in request else None


def _is_id(value: object) -> bool:
    return value is None or type(value) in (str, int) or (isinstance(value, float) and math.isfinite(value))


async def _call(method: Method[Any], params: object, request_id: object) -> Reply:
    try:
        return {
            "jsonrpc": "2.0",
            "id": request_id,
            "result": await method.call(_parse(method.params, params)),
        }
    except Problem as problem:
        return refusal(Code.INVALID_PARAMS, problem.cause, problem.cure, request_id)
    except Exception:  # our bug must not cost the other clients their socket
        log.exception("a socket request failed")
        return refusal(Code.INTERNAL_ERROR, "Internal error.", "Report it with the log attached.", request_id)


def _parse(model: type[P], params: object) -> P:
    """A null is a parameter left out, which is how many clients write one."""
    names = list(model.model_fields)
    cure = f"The parameters are {', '.join(names)}." if names else "It takes no parameters."
    if isinstance(params, list) and len(params) <= len(names):
        params = dict(zip(names, params, strict=False))
    if not isinstance(params, dict | None):
        raise Problem(f"params is neither an object nor a list of at most {len(names)}.", cure)
    given = {name: value for name, value in (params or {}).items() if value is not None}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])[:40] if first["loc"] else "params"
        raise Problem(f"{name}: {first['msg']}.", cure) from None
