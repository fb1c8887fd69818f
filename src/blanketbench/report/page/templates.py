"""The pages' templates, in which every value is escaped."""

from functools import cache

import jinja2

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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(name)
