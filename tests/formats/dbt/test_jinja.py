"""The interpreter gives the text that jinja2's sandbox gives, or says that it does not know."""

import re

import pytest
from jinja2.sandbox import SandboxedEnvironment

from lakelint.documents import Place
from lakelint.formats.dbt.templates.statements import Macro, Statements, top_frame
from lakelint.formats.dbt.templates.syntax import parse_template
from lakelint.formats.dbt.templates.text import PastLimit
from lakelint.formats.dbt.templates.values import UNKNOWN_TEXT, TableRef, Unknown
from lakelint.model.sql_text import Sql
from tests.formats.dbt.random_templates import HIDDEN, random_template

SANDBOX = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


class Interpreter(Statements):
    def global_value(self, name):
        return TableRef("placeholder") if name == "table" else Unknown(name)

    def call(self, function, arguments, frame):
        if isinstance(function, Macro):
            return self.expand(function, arguments)
        return self.unknown("call", [function, *arguments.positional])


def interpret(source, in_model=True):
    """The text, or None if it rests on a guess about a condition or a loop."""
    interpreter = Interpreter()
    text = interpreter.body_text(parse_template(source), top_frame("", in_model=in_model))
    return None if interpreter.branches.any_decided or interpreter.unknown_loops else text


def render(source):
    hidden = {name: v.copy() if hasattr(v, "copy") else v for name, v in HIDDEN.items()}
    return SANDBOX.from_string(source).render(hidden)


def fits(text, real):
    """An unresolved piece, with the blanks around it, stands for any text."""
    parts = re.split(rf"\s*{re.escape(UNKNOWN_TEXT)}\s*", text)
    if len(parts) == 1:
        return text == real
    first, *middle, last = parts
    at = len(first)
    for part in middle:
        if (found := real.find(part, at)) < 0:
            return False
        at = found + len(part)
    return real.startswith(first) and real[at:].endswith(last)


def test_random_templates_never_give_a_wrong_text():
    exact = partial = 0
    for seed in range(600):
        source = random_template(seed)
        text = interpret(source, in_model=seed % 3 > 0)
        try:
            real = render(source)
        except Exception:  # dbt would stop, so there is no text to compare with.
            continue
        assert text is None or fits(text, real), (seed, source)
        exact += text == real
        partial += text is not None and text != real
    assert exact > 400
    assert partial > 40


@pytest.mark.parametrize("in_model", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        "{% for x in 'abc' %}{{ loop.previtem }}<{{ x }}>{{ loop.nextitem }} {% endfor %}",
        "{% for x in 'aab' %}{{ loop.cycle(1, 2) }}{{ loop.changed(x) }}{% endfor %}",
        "{% for x in [1, 2, 3] if x != 3 %}{{ loop.last }}{{ loop.length }}{% endfor %}",
        "{% for x in [1] %}{% break %}{% else %}else{% endfor %}",
        "{% set x = 1 %}{% for _ in [] %}{% else %}{% set x = 2 %}{% endfor %}{{ x }}",
        "{% set x = 0 %}{% for i in [1, 2] %}{% set x = x + i %}{{ x }}{% endfor %}{{ x }}",
        "{% set n = namespace(go=true) %}"
        "{% for x in 'ab' if n.go %}{{ x }}{% set n.go = false %}{% endfor %}",
        "{% set n = namespace(items=1) %}{{ n.items }}{{ n is mapping }}{{ n.other is defined }}",
        "{% set l = [1] %}{% for x in l %}{% do l.append(2) if x == 1 %}{{ x }}{% endfor %}",
        "{% for x in 'ab' %}{% set t %}{% continue %}{% endset %}{{ x }}{% endfor %}.",
        "{% for a, (b, c) in [(1, (2, 3))] %}{{ a }}{{ b }}{{ c }}{% endfor %}",
        "{% set a = 9 %}{% macro m(a, b=a + 1) %}{{ b }}{% endmacro %}{{ m(1) }}",
        "{% macro m(a=b, b=2) %}[{{ a }}]{% endmacro %}{{ m() }}{{ m(b=3) }}",
        "{% set l = [] %}{% macro m(a=l.append(1)) %}{% endmacro %}{{ m(0) }}{{ l }}",
        "{% set z = 1 %}{% macro m() %}{{ z, kwargs, varargs }}{% endmacro %}{{ m(3, z=2) }}",
        "{% macro m(a, b) %}{{ a }}{{ b }}{% endmacro %}{{ m(*[1], **{'b': 2}) }}",
        "{% macro m() %}{{ caller(1) }}{% endmacro %}{% call(a, b=2) m() %}{{ a+b }}{% endcall %}",
        "{% macro m() %}{{ caller() if caller else 'alone' }}{% endmacro %}{{ m() }}",
        "{% set d = {} %}{% do d.update(a=1) %}{% do d.update({'b': 2}) %}{{ d }}",
        "{% set l = [] %}{% set add = l.append %}{% do add(1) %}{{ l }}",
        "{% filter trim | upper %} a {% endfilter %}{% set x|trim|count %} a {% endset %}{{ x }}",
        "{% set a = 1 %}{% with a = 2, b = a %}{{ a }}{{ b }}{% endwith %}{{ a }}",
        "{{ ('a', 'b') }} {{ ('a',) }} {{ (1, 2) == [1, 2] }} {{ (1,) + (2,) }}",
        "{{ {(1, 2): 'a', none: 'b'}[(1, 2)] }}{{ {'items': 1}['items'] }}",
        "{{ range(3) }} {{ {'a': 1}.keys() }} {{ {'a': 1}.items() | list }}",
        "{{ 'always' if [] | select else 'never' }}",
        "{{ '%s=%03d' % ('a', 7) }} {{ '%s' | format([1]) }} {{ '{0}{k:>3}'.format(1, k='b') }}",
        "{{ '-' * 3 }}{{ 2 * [0] }} {{ 2 ** 5 }} {{ 7 // 2 }} {{ 7 / 2 }} {{ +1 }}",
        "{{ 'a\nb\n\nc' | indent(2) }}{{ 'a' | indent(first=true) }}",
        "{{ {'b': [1, none], 'a': \"it's\"} | tojson }} {{ ('a' | safe) + '<' }}",
        "{{ [1, 2, 3] | batch(2, 0) | list }} {{ [{'n': 1}, {'n': 2}] | sum(attribute='n') }}",
        "{% for g in [{'k': 1}, {'k': 1}] | groupby('k') %}{{ g.grouper }}{{ g.list }}{% endfor %}",
        "{{ [{'n': 'a'}, {'n': 'b'}] | join(', ', 'n') }} {{ 'aaa' | replace('a', 'b', count=2) }}",
        "{{ 3 is odd }} {{ 4 is divisibleby 2 }} {{ 1 > 2 > 1 / 0 }}",
        "a  {%- if true -%}  b  {%+ endif %} {#- c #} {% raw -%} {{ d }} {%- endraw %}\n",
        "a\r\nb\rc{{ 'd\r\ne' | length }}\r\n{%- set x %}\r\n{% endset %}{{ x | length }}\r\n",
        "{{ [hs, 1] | length }} {{ {'a': hs, 'b': 1}.b }} {{ 'a' in {'a': hs} }}",
        "{{ ('a' ~ hs) is string }} {{ 'yes' if 'a' ~ hs }} {{ 'a' ~ hs != '' }}",
    ],
)
def test_the_text_is_jinja2s(source, in_model):
    assert interpret(source, in_model) == render(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ (' A' ~ hs ~ 'b ') | trim | lower }}", "a?b"),
        ("{{ ('a' ~ hs).upper() }}", "A?"),
        ("{{ '{} as {}'.format(hs, 'x') }}, {{ '%s + 1' % hn }}", "? as x, ? + 1"),
        ("{{ ['A', hs] | map('lower') | join(', ') }}", "a, ?"),
        ("{{ ('a' ~ hs) | length }}", "?"),
        ("{{ ('a' ~ hs) | replace('e', 'x') }}", "?"),
        ("{{ ('a,' ~ hs).split(',')[-1] }}", "?"),
        ("{{ ('a' ~ hs)[:3] }}", "?"),
        ("{{ '%20s' % ('a' ~ hs) }}", "?"),
        ("{{ ['b', 'a' ~ hs] | sort | first }}", "?"),
        ("{{ (['a'] + hl) | length }} {{ (hl + ['a'])[1] }}", "? ?"),
        ("{% set l = ['p', 'q'] %}{% do l.remove(hl[0]) %}{{ l[0] }}", "?"),
        ("{% set d = {'a': 1} %}{% do d.update(hd) %}{{ d.a }}", "?"),
        ("{% macro m(a=1, k=2) %}{{ a }}{% endmacro %}{{ m(**hd) }}", "?"),
        ("{% set g = 'ab' | map('upper') %}{{ g | join }} {{ g | join }}", "AB ?"),
        ("{% for x in [[]] recursive %}{{ loop(x) }}{% endfor %}", "?"),
        ("{{ 'a' | wordwrap }} {{ [1] | random }}", "? ?"),
        ("{{ 1 if 'a' ~ hs == 'ab' }}", None),
        ("{{ 1 if hs ~ '' }}", None),
        ("{% set l = [1] %}{% set g = l | select %}{% do l.append(2) %}{{ g | join }}", "?"),
        ("{% set l = [1, 2] %}{% for x in l | select %}{{ l.pop() }}{% endfor %}", None),
        ("{% for x in hl %}a{% endfor %}", None),
        ("{{ (['a'] + hl) | join(',') }}", None),
    ],
)
def test_what_depends_on_an_unknown_is_unknown(source, expected):
    assert interpret(source) == (expected and expected.replace("?", UNKNOWN_TEXT))
    assert expected is None or fits(interpret(source), render(source))


def test_dbts_conversions_leave_a_text_as_it_is():
    assert interpret("{{ 'yes' if 'False' | as_bool }} {{ ('1' | as_number) * 2 }}") == "yes 11"


def test_a_loop_of_unknown_length_has_no_index():
    body = parse_template(
        "{% for x in hl %}c{{ loop.index }}{{ ',' if not loop.last }}{% endfor %}"
    )
    assert Interpreter().body_text(body, top_frame("")) == f"c{UNKNOWN_TEXT}"


def test_the_placeholder_of_a_table_is_copied_but_not_inspected():
    text = interpret("{{ table | string }} {{ table | length }} {{ [table] | length }}")
    assert text == f"placeholder {UNKNOWN_TEXT} 1"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_word_keeps_its_offset(newline):
    source = "one\n\ntwo {#\n#}\n{{ 'three\nfour' }}\n{%- if true %}\n five{% endif %}"
    source = source.replace("\n", newline)
    text = interpret(source)
    for word in ("one", "two", "three", "four", "five"):
        start = text.index(word)
        sql = Sql(text, Place("model.sql"), text.pieces)
        assert sql.place_of(start, start + len(word)).offset == source.index(word)


@pytest.mark.parametrize(
    "expression",
    [
        "'a' * 10 ** 10",
        "9 ** (9 ** 9)",
        "'%9999999999s' % 'a'",
        "'%*s' % (9999999999, 'a')",
        "'{:9999999999}'.format(1)",
        "'a' | center(9999999999)",
        "'a'.ljust(9999999999)",
        "'a\nb' | indent(9999999999)",
        "[1] | batch(9999999999, 0) | list",
        "[1] | tojson(9999999999)",
        "range(9999999999)",
        "('f' * 9999) | int(base=16)",
        "'{0.__class__}'.format(1)",
        "''.__class__",
        "[''] | map(attribute='__class__') | list",
    ],
)
def test_a_huge_result_or_a_python_attribute_is_unknown(expression):
    assert interpret(f"{{{{ {expression} }}}}") == UNKNOWN_TEXT


@pytest.mark.parametrize(
    "source",
    [
        "{% set l = [1] %}{% for x in l %}{% do l.append(x) %}{% endfor %}",
        "{% set l = [] %}{% do l.append(l) %}{{ l }}",
        "{% set n = namespace(s='a') %}{% for _ in range(99) %}{% set n.s=n.s~n.s %}{% endfor %}",
    ],
)
def test_endless_work_is_stopped(source):
    with pytest.raises(PastLimit):
        interpret(source, in_model=False)
