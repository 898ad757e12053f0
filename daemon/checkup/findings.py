"""What a check found: a `Health`, as the daemon's own parts report."""

from versecue.engine.problems import Problem
from versecue.integrations.link import Health

Finding = tuple[str, Health]

MARKS = {"ready": "ok", "off": "-", "starting": "wait", "warning": "WARN"}


def failure(problem: Problem) -> Health:
    return Health("blocked", problem.cause, problem.cure)


def has_failed(health: Health) -> bool:
    return health.state not in MARKS


def as_text(name: str, health: Health) -> str:
    head = f"{MARKS.get(health.state, 'FAIL'):<5}{name:<13}"
    cure = f"\n{'':<{len(head)}}{health.cure}" if health.cure else ""
    return f"{head}{health.cause}".rstrip() + cure
