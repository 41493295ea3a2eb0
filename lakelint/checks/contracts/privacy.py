"""Personal and sensitive data."""

from collections.abc import Iterator

from lakelint.checks.contracts.personal_names import personal_kind
from lakelint.checks.contracts.rule_sets import TableUnderSettings, settings_rule, table_rule
from lakelint.checks.rules import Problem
from lakelint.findings import Severity
from lakelint.formats.governance import Governed


@settings_rule("PII-001", "A field that looks like personal data is not tagged", Severity.WARNING)
def personal_data_is_tagged(subject: TableUnderSettings) -> Iterator[Problem]:
    """Masking, erasure and access control all start from the tag, so a field without one is
    copied downstream in the clear. The rule judges the words of the name and the type:
    `buyer_email` is personal, while `email_sent_count` and `has_email` are not. `pii: false`
    records that a field was looked at and is not personal; in ODCS, any `classification` does.

    Fails:
        model:
          fields:
            - {name: buyer_phone, type: string}

    Fixed:
        model:
          fields:
            - {name: buyer_phone, type: string, pii: true, masking: partial}
    """
    table, options = subject
    extra, exempt = options.extra_pii_words, options.exempt_pii_words
    for field in table.fields:
        if field.personal is None and (
            kind := personal_kind(field.name, field.type, extra, exempt)
        ):
            message = f"`{field.name}` looks like {kind} but {table.wording.untagged}"
            yield Problem(field.at, message, table.advice.tag)


@table_rule("PII-002", "Personal data with no masking", Severity.WARNING)
def personal_data_is_protected(table: Governed) -> Iterator[Problem]:
    """The tag alone hides nothing: whoever can read the table sees the value. `masking: none`
    counts as no masking. This is an error where the registry lists `pii` in
    `compliance.risk_triggers` or says that the GDPR applies. In ODCS, an `encryptedName`, a
    masking label or the contract's `roles` protect a property.

    Fails:
        model:
          fields:
            - {name: buyer_phone, type: string, pii: true}

    Fixed:
        model:
          fields:
            - {name: buyer_phone, type: string, pii: true, masking: hash}
    """
    mandate = table.protection_mandate
    for field in table.fields:
        if field.personal and not field.protected:
            yield Problem(
                field.at,
                f"`{field.name}` is personal data, but it {table.wording.unprotected}",
                table.advice.protect,
                Severity.ERROR if mandate else None,
                ((mandate, "this policy makes it an error"),) if mandate else (),
            )


@table_rule("SENS-001", "Sensitive data with no masking", Severity.WARNING)
def sensitive_data_is_protected(table: Governed) -> Iterator[Problem]:
    """A field marked confidential, such as a margin or a negotiated price, is still open to every
    reader until it is masked or kept to some groups.

    Fails:
        model:
          fields:
            - {name: margin, type: double, sensitive: true}

    Fixed:
        model:
          fields:
            - {name: margin, type: double, sensitive: true, masking: nullify}
    """
    for field in table.fields:
        if field.sensitive and not field.protected:
            message = f"`{field.name}` is sensitive, but it {table.wording.unprotected}"
            yield Problem(field.at, message, table.advice.protect)
