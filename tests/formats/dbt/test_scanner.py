"""The scanner gives the tokens and the faults that jinja2's lexer gives."""

import random

from jinja2 import Environment, TemplateSyntaxError

from lakelint.formats.dbt.templates.scanner import Scanner
from tests.formats.dbt.random_templates import random_template

LEXER = Environment().lexer
PIECES = [
    *"{{ }} {% %} {# #} {{- -}} {%- -%} {#- -#} {{+ {%+ +%} +#} { } ( ) [ ] - + % # raw".split(),  # noqa: SIM905
    *"a é ² 1 0x1F 1.5e3 1_0 007 . , ** // >= ? ' \" \\ 'a}}b' '\\x' \"\\n\"".split(),  # noqa: SIM905
    *("{% raw %}", "{%- raw -%}", "{% endraw %}", "{%- endraw -%}", "{{ ", "{% ", " ", " ", "\n"),
]


def read(tokens):
    found = []
    try:
        for token in tokens:
            found.append((token.type, token.value))
    except TemplateSyntaxError as error:
        found.append(error.message)
    return found


def test_the_tokens_and_faults_are_jinja2s():
    draw = random.Random(0)
    soups = ["".join(draw.choices(PIECES, k=draw.randint(1, 12))) for _ in range(5000)]
    templates = [random_template(seed).replace("\r", "") for seed in range(100)]
    for source in (*soups, *templates):
        assert read(Scanner(source, LEXER)) == read(LEXER.wrap(LEXER.tokeniter(source, None)))


def test_each_token_has_its_offset():
    source = "a {# b #} c {{- d( 1, 'e' ) }} f {% raw %} {{ {% endraw %}"
    texts = ("a", " c", "{{-", "d", "(", "1", ",", "'e'", ")", "}}", " f", " {{ ")
    assert [token.lineno for token in Scanner(source, LEXER)] == list(map(source.index, texts))
