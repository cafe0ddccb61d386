"""The certificate without which no browser lends its camera to a page from another computer."""

import ipaddress
import ssl
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from platformdirs import user_config_path

from kiebitz.storage.safe_writing import replace_file

# The number is the format's version.
_NAME = "certificate-1.pem"
# Apple refuses one that is valid for much longer, or that names no purpose.
_VALID = timedelta(days=365)
_MARGIN = timedelta(days=2)


def _made(addresses: Collection[str]) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Kiebitz")])
    hosts = [x509.IPAddress(ipaddress.ip_address(address)) for address in addresses]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _MARGIN)
        .not_valid_after(now + _VALID)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


def _serves(path: Path, addresses: Collection[str]) -> bool:
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        hosts = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        is_ours = set(addresses) <= set(map(str, hosts.get_values_for_type(x509.IPAddress)))
        return is_ours and certificate.not_valid_after_utc > datetime.now(UTC) + _MARGIN
    return False


def certificate_for(addresses: Collection[str]) -> Path:
    """A file with certificate and key. It is kept, so that a phone need not warn every evening."""
    path = user_config_path("kiebitz", appauthor=False) / _NAME
    if not _serves(path, addresses):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, _made(addresses), private=True)
    return path
