"""Fill an HTML template. Users' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from admit_cli.support.notices import Notice
from admit_cli.views.text import inert


def page(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("admit_cli.views"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: inert(value) if type(value) in (str, Notice) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(values)
