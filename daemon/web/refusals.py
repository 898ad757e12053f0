"""Every failure as one JSON reply with its cause and cure."""

from http import HTTPStatus

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from versecue.engine.problems import Problem, Unavailable


class Refusal(Problem):
    """A problem with an HTTP status of its own."""

    def __init__(self, status: HTTPStatus, cause: str, cure: str) -> None:
        super().__init__(cause, cure)
        self.status = status


@web.middleware
async def explain_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPNotFound:
        cure = "The pages are /, /overlay, /stage and /captions, and the API is under /api/v1/."
        return _reply(request, HTTPStatus.NOT_FOUND, Problem("There is nothing at this address.", cure))
    except web.HTTPMethodNotAllowed as error:
        cure = f"Use {' or '.join(sorted(error.allowed_methods))}."
        problem = Problem(f"This address does not take {request.method}.", cure)
        reply = _reply(request, HTTPStatus.METHOD_NOT_ALLOWED, problem)
        reply.headers[hdrs.ALLOW] = error.headers[hdrs.ALLOW]
        return reply
    except Refusal as refusal:
        return _reply(request, refusal.status, refusal)
    except Unavailable as problem:
        return _reply(request, HTTPStatus.SERVICE_UNAVAILABLE, problem)
    except Problem as problem:
        return _reply(request, HTTPStatus.UNPROCESSABLE_ENTITY, problem)


def _reply(request: web.Request, status: HTTPStatus, problem: Problem) -> web.Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if request.headers.get(hdrs.ACCEPT, "").startswith("text/html"):  # a person, in a browser
        return web.Response(
            body=str(problem).encode(errors="replace"),
            content_type="text/plain",
            charset="utf-8",
            status=status,
            headers=headers,
        )
    return web.json_response({"success": False, "error": str(problem)}, status=status, headers=headers)
