"""Where a stranger's file may send us. Otherwise a deck could make this computer call its router, or OBS."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver
from yarl import URL

from overlay_service.errors import InputError

_NUMERIC = re.compile(r"(?:0x[0-9a-f]*|\d+)(?:\.(?:0x[0-9a-f]*|\d+))*")
_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_CARRY_IPV4 = [ipaddress.ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96")]
_LOCAL_TRANSLATION = ipaddress.ip_network("64:ff9b:1::/48")


class UnavailableError(InputError):
    """Asking again would not help."""


def _is_public(number: str) -> bool:
    address = ipaddress.ip_address(number.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if address in _LOCAL_TRANSLATION:
            return False
        carried = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        address = carried if any(address in prefix for prefix in _CARRY_IPV4) else address.sixtofour or address
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


def _may_be_public(host: str) -> bool:
    try:
        return _is_public(host)
    except ValueError:  # A name, unless it is one of the many other spellings of a number, such as 0x7f.1.
        return not (_NUMERIC.fullmatch(host) or f".{host}".endswith(_LOCAL_ENDINGS))


def _local(host: str) -> UnavailableError:
    return UnavailableError(f"{host} is a local or private address. If you trust the file, add --allow-local.")


@dataclass(frozen=True, slots=True)
class AddressRule:
    allows_local: bool = False
    trusted: str | None = None  # The host of a service that the user named.

    def checked(self, address: str) -> URL:
        try:
            url = URL(address)
            host = (url.raw_host or "").rstrip(".") if url.host and url.host.encode("idna") else ""
        except ValueError:
            url, host = URL(), ""
        if url.scheme not in ("http", "https") or not host:
            raise UnavailableError(
                f"{address[:100]} is not an http or https address. Import the picture's file instead."
            )
        if not (self._is_exempt(host) or _may_be_public(host)):
            raise _local(host)
        return url

    def check_resolved(self, host: str, numbers: Iterable[str]) -> None:
        if not (self._is_exempt(host) or all(map(_is_public, numbers))):
            raise _local(host)

    def _is_exempt(self, host: str) -> bool:
        return self.allows_local or host == self.trusted


class CheckingResolver(ThreadedResolver):
    """The numbers that are checked are the ones that are dialled, so a name cannot change its answer in between."""

    def __init__(self, rule: AddressRule) -> None:
        super().__init__()
        self._rule = rule

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        self._rule.check_resolved(host, (one["host"] for one in found))
        return found
