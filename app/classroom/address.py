"""Where students find a room: a short address to type, and a QR code."""

import ipaddress
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import psutil
import segno

from regression_geometry.app.classroom.key import invitation
from regression_geometry.app.server.machine import lan_addresses


def directions(code: str, site: str) -> dict[str, Any]:
    """`site` is the folder of the instructor's page, which knows of any proxy or prefix."""
    address = reachable(site, _listening_at(), lan_addresses())
    join = f"{address or site}join"
    link = f"{join}#{code}.{invitation(code)}"
    qr = segno.make(link, error="m", micro=False).svg_data_uri(light="#fff", omitsize=True)
    return {"code": code, "address": join, "link": link, "qr": qr, "reachable": bool(address)}


def reachable(site: str, listening_at: Sequence[str], on_network: Sequence[str]) -> str | None:
    """`site` as another device must write it, or None if no other device can reach the server."""
    parts = urlsplit(site)
    if not _is_this_machine(parts.hostname or ""):
        return site
    everywhere = any(ipaddress.ip_address(host).is_unspecified for host in listening_at)
    for host in on_network:
        if everywhere or host in listening_at:
            return parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl()
    return None


def _is_this_machine(host: str) -> bool:
    return host in ("localhost", "::1", "::", "0.0.0.0") or host.startswith("127.")


def _listening_at() -> list[str]:
    sockets = psutil.Process().net_connections("tcp")
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
