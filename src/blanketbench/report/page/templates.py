"""The pages' templates, in which every value is escaped."""

import re
from functools import cache

import jinja2
from markupsafe import Markup

from blanketbench.core.locations import TEMPLATES
from blanketbench.core.words import rounded
from blanketbench.report.labels import short_names
from blanketbench.report.page.charts import Axis


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "axis_holding": Axis.holding,
        "rounded": rounded,
        "short_names": short_names,
    }
    environment.filters["flags"] = _with_whole_flags
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(name)


def _with_whole_flags(text: str) -> Markup:
    """A browser would break a line after a flag's hyphens."""
    parts = re.split(r"(--[a-z][a-z-]*)", text)
    flag = Markup('<span class="flag">{}</span>')
    return Markup().join(flag.format(part) if n % 2 else part for n, part in enumerate(parts))
