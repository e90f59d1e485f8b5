"""What the server knows about the machine that it runs on."""

import ipaddress
import socket

import psutil
from tornado.process import task_id

# Containers, virtual machines and VPNs have addresses too, which a classroom cannot reach.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg")


def several_processes() -> bool:
    """Whether `--num-procs` has forked this server, so that its memory is not the only one."""
    return task_id() is not None


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses on its networks, the likeliest for a classroom first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]
