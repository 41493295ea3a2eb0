"""Finds credentials in text from checked files, so that reports can leave them out."""

import re
from collections.abc import Iterator
from itertools import chain

Range = tuple[int, int]

# Matched against a name's letters alone, so that `api_key`, `apiKey` and `api.key` are one.
_SECRET_NAME = (
    r"(?:passw(?:or)?d|pwd|passphrase|secrets?|token|credentials?|authorization|cookie|signature"
    r"|headers|(?:api|app|access|account|secret|private|shared|master|service|subscription|ssh"
    r"|license|signing|encryption)key(?:id)?)(?:value|json)?$|^(?:pass|auth|sig|sas|pat)$"
)
# `name: `, `"name": `, `name=`, and SQL's `NAME 'text'`.
_NAME = r"""(?<![\w.-])((?i:identified by)|[\w.-]{1,80})\\?["']?(: *|=| += *(?=["'])| +(?='))"""
_QUOTED = r""""(?:[^"\\]|\\.)*"?|'(?:[^']|'')*'?"""
_URL = r"""(?<![\w+.-])([\w+.-]{1,30}):\\?/\\?/([^\s"'`<>]*)"""
_FILE_NAME = r"/[\w*-]+\.(?:csv|tsv|json|jsonl|ndjson|parquet|avro|orc|xlsx|xml)(?:\.gz)?$"
# How the tokens of well-known services start, where no ordinary name does.
_PREFIXES = (
    r"gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[a-z]-|xapp-\d|[sr]k_(?:live|test)_|whsec_"
    r"|AIza|ya29\.|GOCSPX-|AKIA|ASIA(?=[A-Z\d]{16})|dapi(?=[\da-f]{32})|eyJ|pypi-AgE|dckr_pat_"
    r"|do[opr]_v1_|shp(?:at|ca|pa|ss)_|pscale_(?:pw|tkn)_|lin_api_|ATATT|PMAK-|AGE-SECRET-KEY-"
)
# These may start a name too, so a long run that has a digit or a capital must follow.
_SHORT_PREFIXES = r"sk-|hf_|npm_|sbp_|ntn_|dbt[cus]_|hv[sb]\.|SG\."
# What is a credential by its form, whatever it is called. The group that matches is the secret.
_TOKENS = (
    r"\b(?:Bearer|Basic) +((?=[a-zA-Z]*[\d=])[\w.+/=~-]{12,})"
    r"""|(?<![^\s"':=])\w+/([^\s/@"']+)@\w"""  # Oracle's user/password@host.
    r"""|(?<![^\s"'`=])(?!mailto:)[\w.-]{1,80}:([^\s/@"'{]{1,200})@\w"""  # user:password@host.
    r"|(?i:;\s?(?:password|pwd) *= *)([^;\"'\n]+)"  # In a connection string, it may have spaces.
    r"|--(?:password|token|secret|api-key) +(\S+)"
    r"|\bcurl\b.{0,200}? (?:-u|--user) +[^\s:]{1,80}:(\S+)"
    r"|-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?s:.*?))(?:-----END|\Z)"
    rf"|\b((?:{_PREFIXES})[\w.-]{{16,}})"
    rf"|\b((?:{_SHORT_PREFIXES})(?=[\w.-]{{0,40}}?(?=[a-z]{{0,19}}[A-Z\d])[A-Za-z\d]{{20}})[\w.-]+)"
)
_LONG_RUN = r"[A-Za-z\d+/]{20,}"
_WORD_OR_NUMBER = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"


def is_secret_name(name: object) -> bool:
    return bool(re.search(_SECRET_NAME, re.sub("[^a-z]", "", str(name).lower())))


def masked(text: str) -> str:
    """A message or a name, with `***` for each secret."""
    # A message is prose, in which a colon does not bring a value.
    parts = _around(text, _secrets(text, is_source=False))
    return "***".join(text[start:end] for start, end in parts)


def masked_line(line: str) -> str:
    """A line of a file, with a star for each character of a secret, so that columns still hold."""
    return starred(line, _secrets(line, is_source=True))


def starred(line: str, hidden: Iterator[Range]) -> str:
    pieces, position = [], 0
    for start, end in _around(line, hidden):
        pieces += ["*" * (start - position), line[start:end]]
        position = end
    return "".join(pieces)


def _around(text: str, hidden: Iterator[Range]) -> Iterator[Range]:
    """What is left of the text before, between and after ranges that may overlap."""
    position = -1
    for start, end in sorted(hidden):
        if start < end:
            if start > position:
                yield max(position, 0), start
            position = max(position, end)
    yield max(position, 0), len(text)


def _secrets(text: str, *, is_source: bool) -> Iterator[Range]:
    tokens = (token.span(token.lastindex or 0) for token in re.finditer(_TOKENS, text))
    urls = (found for url in re.finditer(_URL, text) for found in _in_url(url))
    # A table's name may be an id, such as a spreadsheet's, and messages need it.
    return chain(tokens, urls, _named_values(text, is_source), _keys(text) if is_source else ())


def _keys(text: str) -> Iterator[Range]:
    """Each word that holds a long run of random characters, as a key of no known form does."""
    for word in re.finditer(r"[\w+/~-]{20,}", text):
        letters = re.sub("[_~-]", "", word[0])
        if _is_random(letters) or any(map(_is_random, re.findall(_LONG_RUN, word[0]))):
            yield word.span()


def _is_random(run: str) -> bool:
    if re.fullmatch(r"(?i)[\da-f]{32,}", run):
        return not run.isdigit() and len(set(run)) > 8
    # A name is made of words, and in base64 the kind of character changes all the time.
    capitals = sum(map(str.isupper, run)) / max(len(run), 1)
    return 0.2 < capitals < 0.7 and len(run) < 3 * len(re.findall(_WORD_OR_NUMBER, run))


def _named_values(text: str, is_source: bool) -> Iterator[Range]:
    first_brace = text.find("{")
    end = 0
    for name in re.finditer(_NAME, text):
        start = name.end()
        if start < end or not (is_secret_name(name[1]) or " " in name[1]):
            continue
        if name[2].isspace() and not is_source:
            continue  # A parser's "expected token ','".
        if quoted := re.compile(_QUOTED).match(text, start):
            end = quoted.end()
            yield start + 1, end - (text[end - 1] == text[start])
            continue
        if text.startswith(("[", "{"), start):
            end = _collection_end(text, start)
        elif name[2] == "=":
            end = _end_of(r"""[^\s;&"'`]*""", text, start)
        elif is_source:
            end = _end_of("[^,}]*" if 0 <= first_brace < start else ".*", text, start)
        yield start, end


def _end_of(pattern: str, text: str, start: int) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start


def _collection_end(text: str, start: int) -> int:
    depth = 0
    for piece in re.compile(rf"{_QUOTED}|[\[\]{{}}]").finditer(text, start):
        depth += (piece[0] in ("[", "{")) - (piece[0] in ("]", "}"))
        if not depth:
            return piece.end()
    return len(text)


def _in_url(url: re.Match[str]) -> Iterator[Range]:
    """Any part of a web address's path may be a token, as in a webhook. A bucket's is a name."""
    is_web = url[1].lower() in ("http", "https", "ws", "wss")
    start, rest = url.start(2), url[2].rstrip(",.;:)]}\\")
    address, _, query = rest.partition("?")
    login = address.rpartition("@")[0]
    if not login and "/" not in address:  # The password may hold a question mark.
        login = rest.rpartition("@")[0]
    if ":" in login or (is_web and "/" not in login):
        yield start, start + len(login)
    if is_web and (slash := address.find("/")) >= 0:
        file = re.search(_FILE_NAME, address)
        yield start + slash + 1, start + (file.start() if file else len(address))
    start += len(address) + 1
    for value in re.finditer(r"(?<==)[^&]+|^[^=]+$" if is_web else r"(?<==)[^&]+", query):
        yield start + value.start(), start + value.end()
