"""Finds credentials in text from checked files, so that reports and the cache can leave them out.

A secret is known by its form, as a token with a well-known prefix is, or by the name that it is
given, as in `password => 'x'`. One file may hold Jinja inside SQL inside YAML, and may not parse.
So no lexer reads it from the start: each name is found first, and its value is read from there.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

Range = tuple[int, int]

# Matched against a name's letters alone, so that `api_key`, `apiKey` and `api.key` are one.
_SECRET_NAME = (
    r"(?:passw(?:or)?ds?|pwd|passphrase|secrets?|token|credentials?|authorization|cookie|signature"
    r"|headers|salt|pepper|keyset"
    r"|(?:db|pg|sql|postgres|redshift|snowflake|database|user|admin|root|smtp|ftp|key|store)pass"
    r"|(?:api|app|access|account|secret|private|shared|master|service|subscription|ssh|license"
    r"|signing|crypt(?:ion|o)?|cipher|aes|hmac|pgp|gpg|pii|auth|storage|masking|hashing|salt"
    r"|piihash)"
    r"key(?:id)?)(?:value|json|string|str|bytes|hex|base|b|v|prod|dev|test|staging|old|new)?$"
    r"|^(?:pass|auth|sig|sas|pat|enckey)$|^dbtenvsecret"
)
# The engines' functions that take a key: Snowflake's `decrypt_raw`, BigQuery's `aead.encrypt` and
# `keys.keyset_from_json`, pgcrypto's `pgp_sym_encrypt` and `crypt`, Trino's `hmac_sha256`, ...
_KEYED_FUNCTION = (
    r"(?:en|de)crypt|hmac|(?:^|\.)crypt$|keyset_(?:from_json|chain)|add_key_from_raw_bytes"
    r"|^(?:signby|verifysignedby)|siphash\w*keyed"
)
# Each secret name and each keyed function has one of these.
_HINTS = (
    *"pass pwd secret token credential auth cookie sig headers salt pepper key crypt hmac".split(),  # noqa: SIM905
    "sas",
    "pat",
    "identified by",
)
# The last three count only at the end of a word.
_FROM_HINT = re.compile(rf"(?:{'|'.join(_HINTS[:-3])}|(?:{'|'.join(_HINTS[-3:])})\b)[\w.-]*").match
_NAME_CHARACTERS = re.compile(r"[\w.-]*").match
_LONGEST_NAME = 80
_LONGEST_ALIASED = 4000  # Characters of the expression before `as password`.
_MOST_OVERLAPPING = 4  # Values that are read over one place. This keeps the time linear.

_TAG = r"\{\{(?:[^{}]|\}(?!\})){0,500}\}\}"
# Quoted text in any of the languages: '' is a quote inside YAML's, and \" one inside JSON's.
_LITERAL = (
    r"""(?:(?<![\w)'"])|(?<=\b[bBrReExXnN])|(?<=\b[rb][rb]))"""
    r"""(?:(?P<fence>\$\w{0,20}\$|'{3}(?!')|"{3}|''(?=[^\s',)|;"}\]])|\\")"""
    r"""(?P<fenced>(?s:.*?))(?:(?P=fence)|\Z)"""
    rf"""|(?P<quote>['"])(?P<quoted>(?:{_TAG}|(?P=quote){{2}}|\\(?!'\s*[,)]).|"""
    r"""(?!(?P=quote))(?s:.))*)(?P=quote)?)"""
)
_CODE = rf"{_LITERAL}|--[ ][^\n]*|%\}}|\|\||\w+|\S|\n"
_ENDS_EXPRESSION = frozenset(
    """, ; %} and or as from where then when else end select union join group order limit
    having""".split()  # noqa: SIM905
)
# Quoted text that is no secret, though it stands with one: an algorithm, an encoding or a format.
_HARMLESS = (
    r"(?i)(?:(?:aes|sha3?|md5|bf|gcm|cbc|ecb|ctr|ofb|cfb|siv|pkcs|none|default|hex|base64|utf|escape|pad)"
    r"[-/:_ \d]{0,5}){1,6}|\$[.\[].*|(?:%[a-z]\W{0,2}){2,8}|\W?"
)
# What stands between a name and its value.
_CLOSING_QUOTE = r"""(?:\\?["'`]\]?)?"""
_ASSIGNS = (
    _CLOSING_QUOTE + r"(?i:(?:(?: +|::)(?:n?varchar|string|text|bytes|varbinary)(?:\(\w+\))?)?\)*"
    r"(?:\s*(?:=>|:=|[=!]=|<>|=)|\s+(?:default|i?like|(?:not\s+)?in(?=\s*\())\b)\s*)"
)
# The second form is that of `{key: password, value: x}`.
_COLON = _CLOSING_QUOTE + r"""(?: ?:(?![:=]|[\w.]{1,80}::)|[,\s]+["']?value["']?:)[ \t]*"""
# As in `env_var('PASSWORD', 'x')` and `var('password', none) or 'x'`.
_DEFAULT = (
    r"""\\?["']{1,2}\s*"""
    r"""(?:(?:,\s*(?:[Nn]one|''|"")\s*)?\)\s*(?:or\b|\|\s*d(?:efault)?\b)|,)\s*"""
)
# An `=` that code follows. Any other is that of a connection string: `password=x`.
_BEFORE_CODE = (
    r"""=(?:[=>\s]|(?i:true|false|none)\b[,)\s]|(?:[bBrReExXnN]|[a-z_.]*\()?\\?["']|\$\$)"""
)
_FIRST_ARGUMENT = r"""(?i)(?<!\bin)(?<=\w)\(\s*(?:(?:name|var|key) *= *)?\\?["']{1,2}\Z"""
_BEFORE_ALIAS = r"""(?i)(?:\bas\s+|(?<=\w') +)["`\[]?\Z"""
_FALLS_BACK = r"(?i)\b(?:coalesce|ifnull|isnull|nvl)\(\s*\Z"
_NAMES_A_VARIABLE = r"(?:var|ref|source)\s*\(\s*\Z"
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?s:.*?))(?:-----END|\Z)"

_JSON_ENTRY = r'("(?:[^"\\]|\\.)*"?)(?:\s*:\s*"((?:[^"\\]|\\.)*)"?)?'
_STRUCTURAL_KEYS = ('"name"', '"type"', '"id"', '"componentId"')
_LONGEST_COPIED_LINE = 20_000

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
    rf"|\b((?:{_PREFIXES})[\w.-]{{16,}})"
    rf"|\b((?:{_SHORT_PREFIXES})(?=[\w.-]{{0,40}}?(?=[a-z]{{0,19}}[A-Z\d])[A-Za-z\d]{{20}})[\w.-]+)"
)
# Each form of `_TOKENS` has one of these, which are far quicker to look for.
_TOKEN_MARKS = ("Bearer", "Basic", "@", "curl", "--password", "--token", "--secret", "--api-key")
_CONNECTION_MARK = r";\s?[pP]"
_ANY_PREFIX = rf"\b(?:{_PREFIXES}|{_SHORT_PREFIXES})"
_SHORTEST_PREFIXED = 19  # The characters of a token, with its prefix.
_LONG_RUN = r"[A-Za-z\d+/]{20,}"
_WORD_OR_NUMBER = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"


def is_secret_name(name: object) -> bool:
    return _is_secret_subject(str(name).lower().partition("_for_")[0])


@lru_cache(maxsize=4096)
def _is_secret_subject(subject: str) -> bool:
    return bool(re.search(_SECRET_NAME, re.sub("[^a-z]", "", subject)))


def masked(text: str) -> str:
    """A message or a name, with `***` for each secret."""
    # A table's name may be an id, such as a spreadsheet's, so random text stays.
    hidden = chain(_known_forms(text), _named_values(text, is_prose=True))
    return "***".join(text[start:end] for start, end in _around(text, hidden))


def masked_line(line: str) -> str:
    """Code, of one line or many, with a star for each character of a secret, so columns hold."""
    return _starred(line, chain(_known_forms(line), _named_values(line), _keys(line)))


def masked_value(expression: str) -> str:
    """An expression that is known to give a secret, with stars for its quoted text."""
    return _starred(expression, _literals(expression, 0)[0])


def may_hold_secret(text: str) -> bool:
    """A quick test. If it is False, no line of the text holds a secret."""
    has_hint = any(map(_lowered(text).__contains__, _HINTS))
    return has_hint or _may_hold_url(text) or _may_hold_token(text)


@lru_cache(maxsize=256)
def holds_secret(code: str) -> bool:
    """Whether a text names a secret's value, or has one of a known form. Quick on long SQL."""
    lines = code.split("\n")
    quoting = [line for line in lines if "'" in line or '"' in line] if len(lines) > 1 else lines
    hidden = chain(_named_values(code), _known_forms("\n".join(quoting)))
    return any(start < end for start, end in hidden)


def shown_line(text: str, number: int, column: int, *, is_json: bool) -> str:
    """A line of a file as a finding at `column` may show it. A value may start on another line."""
    line = _lines_without_values(text)[number - 1].removesuffix("\r")
    if not is_json:
        return _without_forms(line)
    # A pipeline may be one line, with its connections' settings under any name at all.
    line, hidden, entries = _json_line(line)
    index = bisect_right(entries, (column - 1, len(line)))
    start, end = entries[index - 1] if index else (0, 0)
    if column > end or len(line) > _LONGEST_COPIED_LINE:
        return hidden
    return hidden[:start] + line[start:end] + hidden[end:]


@lru_cache(maxsize=32)
def _lines_without_values(text: str) -> list[str]:
    return _starred(text, _named_values(text)).split("\n")


@lru_cache(maxsize=1024)
def _without_forms(line: str) -> str:
    return _starred(line, chain(_known_forms(line), _keys(line)))


@lru_cache(maxsize=1)
def _json_line(source: str) -> tuple[str, str, list[Range]]:
    """The line, the line with its text values starred too, and where those entries are."""
    line = _without_forms(source)
    entries = [
        entry
        for entry in re.finditer(_JSON_ENTRY, source)
        if entry[2] and entry[1] not in _STRUCTURAL_KEYS
    ]
    return line, _starred(line, (e.span(2) for e in entries)), [e.span() for e in entries]


def _starred(text: str, hidden: Iterable[Range]) -> str:
    if not (hidden := list(hidden)):
        return text
    pieces, position = [], 0
    for start, end in _around(text, hidden):
        pieces += [re.sub(r"[^\r\n]", "*", text[position:start]), text[start:end]]
        position = end
    return "".join(pieces)


def _around(text: str, hidden: Iterable[Range]) -> Iterator[Range]:
    """What is left of the text before, between and after ranges that may overlap."""
    position = -1
    for start, end in sorted(hidden):
        if start < end:
            if start > position:
                yield max(position, 0), start
            position = max(position, end)
    yield max(position, 0), len(text)


def _known_forms(text: str) -> Iterator[Range]:
    for token in re.finditer(_TOKENS, text) if _may_hold_token(text) else ():
        yield token.span(token.lastindex or 0)
    for url in re.finditer(_URL, text) if _may_hold_url(text) else ():
        yield from _in_url(url)


def _may_hold_token(text: str) -> bool:
    if any(map(text.__contains__, _TOKEN_MARKS)) or re.search(_CONNECTION_MARK, text):
        return True
    long_words = [word for word in set(text.split()) if len(word) >= _SHORTEST_PREFIXED]
    return bool(long_words and re.search(_ANY_PREFIX, " ".join(long_words)))


def _may_hold_url(text: str) -> bool:
    return ":/" in text or ":\\/" in text


def _lowered(text: str) -> str:
    return text.replace("\u0130", "i").lower()  # That capital alone changes its length.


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


def _named_values(text: str, *, is_prose: bool = False) -> Iterator[Range]:
    if "PRIVATE KEY" in text:
        yield from (key.span(1) for key in re.finditer(_PRIVATE_KEY, text))
    read_up_to: list[int] = []
    last_alias = 0
    for name, start, end in _hinted_names(text):
        read_up_to = [each for each in read_up_to if each > start]
        if len(read_up_to) >= _MOST_OVERLAPPING:
            continue
        if text.startswith("(", _end_of(" ?", text, end)) and re.search(_KEYED_FUNCTION, name):
            found, reached = _literals(text, text.index("(", end), one_group=True)
            # A macro's first argument names a column, as does a word in double quotes.
            is_macro = text[max(start - 4, 0) : start].rstrip("- ").endswith("{{")
            column = r""" ?\(["']\w+["']""" if is_macro else r' ?\("\w+"'
            yield from found[_looking_at(column, text, end) :]
        elif is_secret_name(name) or " " in name:
            found, reached = _value_after(text, start, end, is_prose)
            yield from found
            if alias := re.search(_BEFORE_ALIAS, text[max(start - _LONGEST_NAME, 0) : start]):
                earliest = max(last_alias, start - _LONGEST_ALIASED)
                yield from _aliased(text, earliest, start - len(alias[0]), name)
                last_alias = end
        else:
            continue
        read_up_to.append(reached)


def _hinted_names(text: str) -> Iterator[tuple[str, int, int]]:
    """Each lower-cased word that may be a secret's name or a keyed function, and where it is."""
    lowered = _lowered(text)
    for hint, end in _hints_in(lowered):
        if end - hint <= _LONGEST_NAME:
            backwards = lowered[max(hint - _LONGEST_NAME, 0) : hint][::-1]
            start = hint - _NAME_CHARACTERS(backwards).end()  # type: ignore[union-attr]
            if _may_bring_secret(name := lowered[start:end]):
                yield name, start, end


@lru_cache(maxsize=4096)
def _may_bring_secret(name: str) -> bool:
    return is_secret_name(name) or " " in name or bool(re.search(_KEYED_FUNCTION, name))


def _hints_in(lowered: str) -> Iterator[Range]:
    """Each match of `_FROM_HINT`. A search for one word at a time is several times as quick."""
    starts = []
    for hint in filter(lowered.__contains__, _HINTS):
        start = -1
        while (start := lowered.find(hint, start + 1)) >= 0:
            starts.append(start)
    done = 0
    for start in sorted(starts):
        if start >= done and (found := _FROM_HINT(lowered, start)):
            done = found.end()
            yield start, done


def _value_after(text: str, start: int, end: int, is_prose: bool) -> tuple[list[Range], int]:
    """The secret that follows the name at `text[start:end]`, and how far that was read."""
    before = text[max(start - _LONGEST_NAME, 0) : start]
    if (at := _end_of(r"\s*-?%\}", text, end)) > end and re.search(r"\bset\s+\Z", before):
        stop = _end_of(r"(?s:.*?)(?=\{%-?\s*endset|\Z)", text, at)
        return list(_outside_tags(text, at, stop)), stop
    if (at := _end_of(_DEFAULT, text, end)) > end and re.search(_FIRST_ARGUMENT, before):
        return _literals(text, at)
    if re.search(_FALLS_BACK, before) and text.startswith(",", end):
        return _literals(text, end + 1)
    if compared := re.search(r"'([^']+)'\s*(?:=|!=|<>)\s*\Z", before):
        shift = start - len(before)
        return [(shift + compared.start(1), shift + compared.end(1))], end
    if (at := _end_of(_COLON, text, end)) > end:
        if _looking_at(r"""\\?["']""", text, at):
            return _literals(text, at, one_group=True)
        if text.startswith(("[", "{"), at) and not _looking_at(_TAG, text, at):
            stop = _literals(text, at, one_group=True)[1]
            return [(at, stop)], stop
        # In prose, a colon brings no value.
        return ([], at) if is_prose else _yaml_value(text, start, at)
    if text.startswith("=", end) and not _looking_at(_BEFORE_CODE, text, end):
        is_group = text.startswith(("[", "{"), end + 1) and not _looking_at(_TAG, text, end + 1)
        stop = _end_of(rf"""(?:{_TAG}|[^\s;&"'`])*""", text, end + 1)
        stop = _literals(text, end + 1, one_group=True)[1] if is_group else stop
        arguments = _literals(text, end + 1)[0] if "(" in text[end:stop] else []
        return [*_outside_tags(text, end + 1, stop), *arguments], stop
    if (at := _end_of(_ASSIGNS, text, end)) > end:
        found, stop = _literals(text, at)
        return [(at, _end_of(r"\d{4,}\b|0x\w+", text, at)), *found], stop
    # SQL's `PASSWORD 'x'`. In prose, it is a parser's "expected token ','".
    if not is_prose and (at := _end_of(r" +(?=[eEnN]?'[^\s,)]|\$\$)", text, end)) > end:
        return _literals(text, at + text[at].isalpha(), one_group=True)
    return [], end


def _yaml_value(text: str, key: int, start: int) -> tuple[list[Range], int]:
    """A value with no quotes: the rest of its line, and the lines that are indented below it."""
    before = text[max(key - 1000, 0) : key].rpartition("\n")[2]
    stop = _end_of(rf"(?:{_TAG}|[^,}}\r\n])*" if "{" in before else r"[^\r\n]*", text, start)
    found = list(_outside_tags(text, start, stop))
    if before.strip(""" -"'+"""):
        return found, stop
    indent = len(before.rstrip(""""'+"""))
    below = rf"(?:\r?\n(?: {{{indent + 1}}}[^\r\n]*| {{{indent}}}- [^\r\n]*| *(?=\r?\n)))*"
    end = _end_of(below, text, stop)
    entry = r"""(?m)^[ -]*["']?([\w.-]+)["']?:(?: +|\r?$)([^\r\n]*)"""
    if start < stop or not _looking_at(entry, text, _end_of(r"\s*\n", text, stop)):
        lines = re.compile(r"\S[^\r\n]*").finditer(text, stop, end)
        return [*found, *(line.span() for line in lines)], end
    # A mapping holds secrets under `headers`, but describes a column under `password`.
    is_holder = _looking_at(r"(?i)[\w.-]*(?:s|auth)\b", text, key)
    entries = re.compile(entry).finditer(text, stop, end)
    return [e.span(2) for e in entries if is_holder or e[1] in ("value", "default")], stop


def _literals(text: str, start: int, *, one_group: bool = False) -> tuple[list[Range], int]:
    """The quoted text of the expression at `start`, and where that expression ends.

    With `one_group`, it ends with its first quoted text or pair of brackets.
    """
    found: list[Range] = []
    depth = cases = 0
    last = "="
    for token in re.compile(_CODE).finditer(text, start):
        word = token[0].lower()
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        is_last_line = word == "\n" and last not in ("=", "||", "+", "~")
        is_last_line = is_last_line and not _looking_at(r"\s*(?:\|\||[+~'])", text, token.end())
        if depth < 0 or (not depth and not cases and (word in _ENDS_EXPRESSION or is_last_line)):
            return found, token.start()
        cases = max(cases + (word == "case") - (word == "end"), 0)
        if token["fence"] or token["quote"]:
            found += _secret_in(token)
        if one_group and not depth:
            return found, token.end()
        last = last if word == "\n" else word
    return found, len(text)


def _secret_in(literal: re.Match[str]) -> Iterator[Range]:
    text = literal.string
    start, end = literal.span("fenced" if literal["fence"] else "quoted")
    before = text[max(literal.start() - 20, 0) : literal.start()]
    if not (re.search(_NAMES_A_VARIABLE, before) or re.fullmatch(_HARMLESS, text[start:end])):
        yield from _outside_tags(text, start, end)


def _outside_tags(text: str, start: int, end: int) -> Iterator[Range]:
    """Of a value such as `a{{ var('b', 'c') }}`, all but the code of its template tags."""
    for tag in re.compile(_TAG).finditer(text, start, end):
        yield start, tag.start()
        for literal in re.compile(_LITERAL).finditer(text, tag.start() + 2, tag.end() - 2):
            yield from _secret_in(literal)
        start = tag.end()
    yield start, end


def _aliased(text: str, earliest: int, end: int, name: str) -> Iterator[Range]:
    """The quoted text of the select item that `as password` ends. It is read backwards."""
    tag = r"\}\}[^{}]{0,500}\{\{"
    backwards = rf"""'(?:{tag}|''|'\\|[^'])*'?|"(?:{tag}|[^"])*"?|\$\$(?s:.*?)\$\$|\w+|\S"""
    depth = 0
    for token in re.finditer(backwards, text[earliest:end][::-1]):
        word, start, stop = token[0][::-1].lower(), end - token.end(), end - token.start()
        depth += (word in (")", "]", "}")) - (word in ("(", "[", "{"))
        if depth < 0 or (not depth and word in (",", ";", "select", "from", "%")):
            return
        literal = re.compile(_LITERAL).match(text, start, stop)
        # Not the key in `payload ->> 'password' as password`, nor what CASE compares with.
        is_operand = text[max(start - 6, 0) : start].rstrip().endswith((">", "=", "when", "like"))
        if literal and not is_operand and word[1:-1] != name:
            yield from _secret_in(literal)


def _end_of(pattern: str, text: str, start: int) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start


def _looking_at(pattern: str, text: str, start: int) -> bool:
    return bool(re.compile(pattern).match(text, start))
