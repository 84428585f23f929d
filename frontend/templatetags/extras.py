from django import template

from annotation.extras import advice, can_serve, has_extra

register = template.Library()


@register.simple_tag
def missing_extra(extra: str) -> str:
    """What to install, or nothing if it is there."""
    return "" if has_extra(extra) else advice(extra)


@register.inclusion_tag("parts/no_worker.html")
def no_worker(unserved: str | list[str]) -> dict[str, object]:
    """Starting a worker helps only with the queues that this installation can serve."""
    queues = [unserved] if isinstance(unserved, str) else unserved
    startable = [queue for queue in queues if can_serve(queue)]
    advised = "" if len(startable) == len(queues) else advice("models")
    return {"queues": queues, "startable": startable, "advice": advised}
