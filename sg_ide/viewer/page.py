"""Join the page's sources and its data into one file."""

import base64
import hashlib
import json
from collections.abc import Mapping
from string import Template

from sg_ide.assets import read_asset

STYLES = ("base", "map", "links", "panel")
SCRIPTS = (
    "dom",
    "model",
    "address",
    "calls",
    "treemap",
    "map",
    "links",
    "overlays",
    "panel",
    "search",
    "app",
)


def render_page(data: Mapping[str, object]) -> str:
    style = "".join(read_asset(f"templates/view/{name}.css") for name in STYLES)
    script = '"use strict";\n' + "".join(read_asset(f"templates/view/{name}.js") for name in SCRIPTS)
    policy = (
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # Only `<` can end the element that holds the data.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(read_asset("templates/view/page.html"))
    return page.substitute(policy=policy, style=style, script=script, data=text)


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
