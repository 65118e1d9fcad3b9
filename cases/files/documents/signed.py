# mypy: disable-error-code="import-untyped"
"""What an S/MIME signature wraps. The signature is not checked: it proves nothing of a refund."""

from asn1crypto.cms import ContentInfo

from cases.files.errors import Unreadable

ENCRYPTED_REFUSAL = (
    "The mail is encrypted, so only its recipient's mail program can open it. "
    "Open it there, print it to PDF and upload that."
)


def is_whole_mail(mime_type: str, name: str) -> bool:
    """Whether a part wraps its mail's content, and is not a signed file such as "a.pdf.p7m"."""
    return name.lower() in ("smime.p7m", "smime.p7z") or (
        mime_type.endswith("pkcs7-mime") and name.count(".") < 2
    )


def unwrap(wrapped: bytes) -> bytes:
    envelope = ContentInfo.load(wrapped)
    kind = envelope["content_type"].native
    if kind == "compressed_data":
        return bytes(envelope["content"].decompressed)
    if kind != "signed_data":
        raise Unreadable(ENCRYPTED_REFUSAL)
    return bytes(envelope["content"]["encap_content_info"]["content"].native or b"")
