"""Who is asking, and the ways in which a directive can name them."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from crawlproj.docroot.syntax import Directive

# For rules that read the address as text. It is reserved, so no site has a reason to name it.
_OUTSIDER = "250.251.252.253"


@dataclass(frozen=True, slots=True)
class Subnet:
    """Not an ipaddress network, because Apache allows masks with gaps."""

    version: int
    address: int
    mask: int


@dataclass(frozen=True, slots=True)
class Client:
    address: IPv4Address | IPv6Address | None
    host: str | None

    @classmethod
    def at(cls, ip: str | None, host: str | None) -> "Client":
        address = ip_address(ip) if ip else None
        return cls(getattr(address, "ipv4_mapped", None) or address, host and host.lower())

    @property
    def address_text(self) -> str:
        return str(self.address or _OUTSIDER)

    @property
    def is_local(self) -> bool:
        return self.address is not None and self.address.is_loopback

    def in_subnet(self, subnet: Subnet) -> bool:
        return (
            self.address is not None
            and self.address.version == subnet.version
            and (int(self.address) ^ subnet.address) & subnet.mask == 0
        )

    def in_domain(self, domain: str) -> bool:
        domain = domain.lower()
        suffix = domain if domain.startswith(".") else "." + domain
        return self.host is not None and (self.host == domain or self.host.endswith(suffix))


def parse_subnet(word: str, line: Directive) -> Subnet | None:
    """None if the word does not even look like an address."""
    address, slash, mask = word.partition("/")
    if not slash and ":" not in address and not re.fullmatch(r"[0-9.]+", address):
        return None
    try:
        if ":" in address:
            return _ipv6_subnet(address, mask if slash else "128")
        return _ipv4_subnet(address, mask if slash else None)
    except ValueError:
        raise line.invalid("bad IP address") from None


def _ipv6_subnet(address: str, bits: str) -> Subnet:
    parsed = IPv6Address(address)
    if parsed.ipv4_mapped or parsed.scope_id or int(bits) == 0:
        raise ValueError(address)
    return Subnet(6, int(parsed), int(IPv6Network((0, int(bits))).netmask))


def _ipv4_subnet(address: str, mask: str | None) -> Subnet:
    octets = [int(octet) for octet in address.removesuffix(".").split(".")]
    if len(octets) > 4 or (mask is not None and len(octets) < 4):
        raise ValueError(address)
    number = int.from_bytes(bytes(octets).ljust(4, b"\0"))
    if mask and "." in mask:
        return Subnet(4, number, int(IPv4Address(mask)))
    bits = 8 * len(octets) if mask is None else int(mask)
    if bits == 0:
        raise ValueError(mask)
    return Subnet(4, number, int(IPv4Network((0, bits)).netmask))
