"""The answer to `config`."""

from collections.abc import Mapping
from typing import TypedDict

from sg_ide.models.readiness import readiness
from sg_ide.models.user_config import Setting, load_settings, settings_path
from sg_ide.reports import Report


class ReadinessData(TypedDict):
    name: str
    is_ready: bool
    detail: str


class ConfigData(TypedDict):
    path: str
    settings: dict[str, Setting]
    readiness: list[ReadinessData]


def config_report(environ: Mapping[str, str]) -> Report[ConfigData]:
    path, settings = str(settings_path()), load_settings(environ)
    rows = [ReadinessData(name=r.name, is_ready=r.is_ready, detail=r.detail) for r in readiness(environ)]
    lines = [
        f"  {name} = {each['value']}" + ("" if each["source"] == "file" else f"  (from {each['source']})")
        for name, each in settings.items()
    ]
    lines += [f"{row['name']}: {row['detail']}" for row in rows]
    return Report({"path": path, "settings": settings, "readiness": rows}, "\n".join([path, *lines]))
